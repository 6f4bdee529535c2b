#include "scene/view_json.hpp"

#include "base/limits.hpp"
#include "landscape/levels.hpp"

namespace descent {
namespace {

using Type = Parameter::Type;

constexpr std::array parameters{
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
};

constexpr auto panels =
    std::to_array<std::string_view>({"chart", "table", "scoreboard", "step", "direction", "line", "curvature", "memory",
                                     "data", "batch-contours", "surface", "arrows"});
constexpr auto series = std::to_array<std::string_view>({"loss", "gap", "validation", "gradient", "lr", "beta"});
constexpr auto axes = std::to_array<std::string_view>({"steps", "epochs", "evaluations"});

} // namespace

std::span<const Parameter> viewParameters() { return parameters; }
std::span<const std::string_view> panelNames() { return panels; }
std::span<const std::string_view> chartSeriesNames() { return series; }
std::span<const std::string_view> chartAxisNames() { return axes; }

void checkView(const Field& view) {
  view.allowOnly({"window", "show", "chart", "against", "sliders"}, parameters);
  for (const Parameter& parameter : parameters) {
    if (view[parameter.key].exists()) {
      std::ignore = view[parameter.key].setting(parameter);
    }
  }
  for (const Field& panel : view["show"].exists() ? view["show"].items("a list of views") : std::vector<Field>()) {
    std::ignore = panel.choice(panels);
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
