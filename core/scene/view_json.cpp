#include "scene/view_json.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formula/names.hpp"
#include "landscape/levels.hpp"
#include "methods/method.hpp"
#include "scene/plane_queries.hpp"
#include "steps/schedule.hpp"
#include "steps/search.hpp"

namespace descent {
namespace {

using Type = Parameter::Type;

constexpr std::array viewFields{
    Parameter{.key = "spacing",
              .label = "contour spacing",
              .help = "Even levels, levels logarithmic above the minimum, or levels that share the area equally.",
              .type = Type::Choice,
              .fallback = 0,
              .choices = spacingNames},
    Parameter{.key = "levels",
              .label = "contour levels",
              .help = "About how many levels to draw.",
              .type = Type::Integer,
              .fallback = 20,
              .range = {.low = 2, .high = 200},
              .slider = {4, 60}},
    Parameter{.key = "equalAxes",
              .label = "one scale for both axes",
              .help = "With one scale, the gradient meets the contours at right angles.",
              .type = Type::Flag,
              .fallback = 1},
    Parameter{.key = "step",
              .label = "step",
              .help = "The step that the cursor is on. Without it, the cursor stays at the end.",
              .type = Type::Integer,
              .range = {.low = 0, .high = limits::steps}},
    Parameter{.key = "run",
              .label = "selected run",
              .help = "The index of the run that the table and the explanations are about.",
              .type = Type::Integer,
              .fallback = 0,
              .range = {.low = 0, .high = limits::runs - 1}},
    Parameter{.key = "until",
              .label = "chart ends at",
              .help = "Where the chart's horizontal axis ends, if that is before the runs do.",
              .range = positive},
    Parameter{.key = "autoplay",
              .label = "play when it comes into view",
              .help = "Whether a figure starts to play when the reader reaches it.",
              .type = Type::Flag,
              .fallback = 0},
    Parameter{.key = "speed",
              .label = "playback speed",
              .help = "How fast it plays, as a multiple of the usual pace.",
              .fallback = 1,
              .range = {.low = 0.01, .high = 100}},
    Parameter{.key = "theme",
              .label = "theme",
              .help = "Light or dark colours, or whichever the reader has set.",
              .type = Type::Choice,
              .fallback = 0,
              .choices = {"auto", "light", "dark"}},
    Parameter{.key = "turn",
              .label = "turn",
              .help = "How far the 3-D view is turned, in degrees.",
              .fallback = 26,
              .range = {.low = -180, .high = 180}},
    Parameter{.key = "tilt",
              .label = "tilt",
              .help = "How far the 3-D view is tilted from overhead, in degrees.",
              .fallback = 54,
              .range = {.low = 0, .high = 83}},
    Parameter{.key = "seeds",
              .label = "seeds",
              .help = "How many runs the noise cloud has.",
              .type = Type::Integer,
              .fallback = 1000,
              .range = {.low = 1, .high = 10'000}},
    Parameter{.key = "angle",
              .label = "your direction",
              .help = "The direction that the reader tries, in degrees.",
              .range = {.low = -360, .high = 360}},
};

constexpr auto controls = std::to_array<std::string_view>({"playback", "position", "start", "zoom", "legend", "runs",
                                                           "choices", "constants", "steps", "seed", "open", "share"});

constexpr auto panels = std::to_array<std::string_view>(
    {"chart", "table", "scoreboard", "step", "direction", "line", "curvature", "memory", "data", "batch-contours",
     "surface", "arrows", "timing", "basins", "sweep", "finder", "cloud", "variance"});
constexpr auto series =
    std::to_array<std::string_view>({"loss", "gap", "validation", "both", "gradient", "lr", "beta"});
constexpr auto axes = std::to_array<std::string_view>({"steps", "epochs", "evaluations"});

bool hasNumber(std::span<const Parameter> list, std::string_view key) {
  const auto found = std::ranges::find(list, key, &Parameter::key);
  return found != list.end() && (found->type == Type::Real || found->type == Type::Integer);
}

/// Whether some run could have a number there. It need not be a run of this scene, whose methods may be switched.
bool isSettingOfRuns(std::string_view path) {
  const std::size_t whole = path.size();
  constexpr std::string_view opening = "runs[";
  const std::size_t end = std::min(path.find_first_not_of("0123456789", opening.size()), path.size());
  if (path.starts_with(opening) && end > opening.size() && path.substr(end).starts_with("].")) {
    path.remove_prefix(end + 2);
  } else if (path.starts_with("all.")) {
    path.remove_prefix(4);
  }
  const std::size_t dot = path.find('.');
  const std::string_view owner = dot == std::string_view::npos ? "" : path.substr(0, dot);
  const auto has = [&](const auto& entry) { return hasNumber(entry.parameters, path.substr(dot + 1)); };
  if (owner == "lr" || owner == "beta") {
    return std::ranges::any_of(scheduleKinds(), has) ||
           std::ranges::any_of(searchKinds(), [&](const SearchKind* kind) { return has(*kind); });
  }
  // A typed rule's settings can have any name, so those need their run named.
  return (path.size() < whole && canonicalName(path)) || path == "lr" || path == "batch.size" ||
         (dot == std::string_view::npos && std::ranges::any_of(methods(), has));
}

void checkControl(const Field& control) {
  const std::string name = control.text();
  if (!std::ranges::contains(controls, name) && !isSettingOfRuns(name)) {
    control.expect("one of " + listed(Names(controls.begin(), controls.end()), "or") +
                   R"(, or a number of the runs, such as "lr", "batch.size", "all.beta" or "runs[1].lr")");
  }
}

/// Whether its settings suit a run is not asked, since the reader may pick another.
void checkSweep(const Field& sweep) {
  sweep.allowOnly({"x", "y", "color"});
  std::ignore = sweep["color"].exists() ? sweep["color"].choice(Keys{"steps", "loss"}) : 0;
  for (const Field& axis : {sweep["x"], sweep["y"]}) {
    if (!axis.exists()) {
      continue;
    }
    axis.allowOnly({"key", "from", "to", "scale"});
    const std::string key = axis["key"].text();
    if (!isSettingOfRuns(key) && !key.starts_with("constants.") && !key.starts_with("start.")) {
      axis["key"].expect(R"(a number of the scene, such as "lr", "beta", "batch.size", "constants.a" or "start.x")");
    }
    std::ignore = axis["scale"].exists() ? axis["scale"].choice(scaleNames) : 0;
    const double from = axis["from"].exists() ? axis["from"].number() : -infinity;
    std::ignore = axis["to"].exists() ? axis["to"].number({.low = from, .excludesLow = true}) : 0;
  }
}

} // namespace

std::span<const std::string_view> controlNames() { return controls; }
std::span<const Parameter> viewParameters() { return viewFields; }
std::span<const std::string_view> panelNames() { return panels; }
std::span<const std::string_view> chartSeriesNames() { return series; }
std::span<const std::string_view> chartAxisNames() { return axes; }

void checkView(const Field& view) {
  view.allowOnly(
      {"window", "show", "chart", "against", "sliders", "plane", "axes", "controls", "caption", "alt", "sweep"},
      viewFields);
  if (view["sweep"].exists()) {
    checkSweep(view["sweep"]);
  }
  for (const Parameter& parameter : viewFields) {
    if (view[parameter.key].exists()) {
      std::ignore = view[parameter.key].setting(parameter);
    }
  }
  for (const Field& panel : view["show"].exists() ? view["show"].items("a list of views") : std::vector<Field>()) {
    std::ignore = panel.choice(panels);
  }
  std::ignore = view["plane"].exists() ? view["plane"].choice(planeNames) : 0;
  if (const Field chosen = view["axes"]; chosen.exists()) {
    std::ignore = chosen.numbers({.low = 0, .high = limits::dimension - 1}, true);
    if (const std::vector<double> pair = chosen.numbersOfLength(2, "a variable's index for each axis");
        pair[0] == pair[1]) {
      chosen.refuse("The two must differ.");
    }
  }
  if (view["controls"].exists()) {
    std::ranges::for_each(view["controls"].items("a list of controls"), checkControl);
  }
  for (const Field& words : {view["caption"], view["alt"]}) {
    std::ignore = words.exists() ? words.text() : "";
  }
  std::ignore = view["chart"].exists() ? view["chart"].choice(series) : 0;
  std::ignore = view["against"].exists() ? view["against"].choice(axes) : 0;
  if (view["sliders"].exists()) {
    for (const auto& [name, range] : view["sliders"].entries("an object of constants, each with its [min, max]")) {
      const std::vector<double> ends = range.numbersOfLength(2, "the slider's min and max");
      if (ends[0] >= ends[1]) {
        range.refuse("The min must be below the max.");
      }
    }
  }
}

} // namespace descent
