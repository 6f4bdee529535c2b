#include "base/decimal.hpp"
#include "scene/survey_json.hpp"
#include "survey/sweep.hpp"
#include "survey/theory.hpp"

namespace descent {
namespace {

using Place = Knob::Place;
using Scale = Slider::Scale;

/// A step size replaces a line search, and a constant β its schedule, so neither goes with a field of those.
bool goTogether(const Knob& a, const Knob& b, const RunSpec& spec) {
  const auto replaces = [&](const Knob& whole, const Knob& part) {
    return part.key.starts_with(whole.key + ".") &&
           (whole.key != "lr" || std::holds_alternative<SearchChoice>(spec.lr));
  };
  return a.key != b.key && !replaces(a, b) && !replaces(b, a);
}

bool isNamed(const Field& axis) { return axis.exists() && axis["key"].exists(); }

const Knob& chooseKnob(const Field& axis, const std::vector<Knob>& knobs, const Knob* other, const RunSpec& spec) {
  const auto suits = [&](const Knob& knob) { return other == nullptr || goTogether(knob, *other, spec); };
  if (axis.exists()) {
    axis.allowOnly({"key", "from", "to", "scale", "count"});
  }
  if (!isNamed(axis)) {
    const auto found = std::ranges::find_if(knobs, suits);
    if (found == knobs.end()) {
      axis.refuse("This run has no second number to vary.");
    }
    return *found;
  }
  Keys keys;
  std::ranges::transform(knobs, std::back_inserter(keys),
                         [](const Knob& knob) -> std::string_view { return knob.key; });
  const Knob& knob = knobs[axis["key"].choice(keys)];
  if (!suits(knob)) {
    axis["key"].refuse("This cannot be varied together with " + inQuotes(other->key) + ".");
  }
  return knob;
}

Slider usualRange(const Knob& knob, const Knob& other, const Scene& scene, Setup setup) {
  const double now = knob.get(setup);
  if (knob.place == Place::StepSize) {
    // On a quadratic, the whole stable region and a little more.
    double limit = 0;
    for (const double beta : {0.0, 0.99}) {
      if (other.key == "beta") {
        other.set(setup, beta);
      }
      limit = std::max(limit, stabilityLimit(*scene.stated.problem, setup).value_or(0));
    }
    if (limit > 0 && other.key == "beta") {
      const double most = tidy(1.12 * limit, limit / 10);
      return {tidy(most / 200, most / 2000), most};
    }
    const double centre = std::pow(10, std::round(std::log10(now > 0 ? now : 1)));
    return logSlider(tidy(centre / 100, centre / 500), tidy(centre * 30, centre));
  }
  if (knob.place == Place::Start && scene.window && knob.index < 2) {
    return knob.index == 0 ? Slider{scene.window->xMin, scene.window->xMax}
                           : Slider{scene.window->yMin, scene.window->yMax};
  }
  if (knob.place == Place::Constant || knob.place == Place::Start) {
    const Field view = Field(scene.complete)["view"];
    if (knob.place == Place::Constant && view.exists() && view["sliders"].exists()) {
      if (const Field ends = view["sliders"][scene.stated.constantKeys[knob.index]]; ends.exists()) {
        return {ends.numbers()[0], ends.numbers()[1]};
      }
    }
    const double reach = now == 0 ? 1 : std::abs(now);
    return {now - reach, now + reach};
  }
  const bool isMomentum = knob.label.starts_with("momentum");
  return isMomentum ? Slider{0, 0.99} : knob.parameter.slider;
}

SweepAxis readAxis(const Field& field, const Knob& knob, Slider range) {
  int count = 64;
  if (field.exists()) {
    const auto end = [&](std::string_view key, double usual) {
      return field[key].exists() ? field[key].setting(knob.parameter).number : usual;
    };
    range.min = end("from", range.min);
    range.max = end("to", range.max);
    const auto suits = [&](Scale scale) {
      return scale == Scale::Log ? range.min > 0 : scale == Scale::Linear || range.max < 1;
    };
    const Scale usual = suits(range.scale) ? range.scale : Scale::Linear;
    range.scale = field["scale"].exists() ? static_cast<Scale>(field["scale"].choice(scaleNames)) : usual;
    if (!suits(range.scale)) {
      field["scale"].refuse(range.scale == Scale::Log ? "A log scale must start above 0."
                                                      : "This scale must end below 1.");
    }
    count = field["count"].exists() ? static_cast<int>(field["count"].integer({.low = 2, .high = limits::gridSide}))
                                    : count;
  }
  if (range.min >= range.max || !std::isfinite(range.max - range.min)) {
    field.refuse(R"("from" must be below "to", but they are )" + show(range.min) + " and " + show(range.max) + ".");
  }
  return {knob, range, spreadOver(range, count, knob.isWhole())};
}

/// Reads the `x` and `y` of `options`, choosing whatever they leave out.
std::shared_ptr<Sweep> readSweep(const Field& options, const Scene& scene, Setup setup) {
  const Problem& problem = *scene.stated.problem;
  const std::vector<Knob> knobs = knobsOf(problem, setup, scene.stated.constantKeys);
  // An axis that is named has first choice.
  const bool isYFirst = isNamed(options["y"]) && !isNamed(options["x"]);
  const Knob& first = chooseKnob(options[isYFirst ? "y" : "x"], knobs, nullptr, setup.spec);
  const Knob& second = chooseKnob(options[isYFirst ? "x" : "y"], knobs, &first, setup.spec);
  const Knob& across = isYFirst ? second : first;
  const Knob& up = isYFirst ? first : second;
  SweepAxis x = readAxis(options["x"], across, usualRange(across, up, scene, setup));
  SweepAxis y = readAxis(options["y"], up, usualRange(up, across, scene, setup));
  auto sweep = std::make_shared<Sweep>(problem, std::move(setup), scene.stopping, std::move(x), std::move(y));
  // Values that are each in range may still not go together, and if so, they will not at a corner.
  for (const double xValue : {sweep->x.range.min, sweep->x.range.max}) {
    for (const double yValue : {sweep->y.range.min, sweep->y.range.max}) {
      const Json corner = toJson(sweep->setupAt(xValue, yValue).spec);
      readRun(Field(corner, "At a corner of the map, run"), problem);
    }
  }
  return sweep;
}

/// A sweep's axes, and the other settings that it could have had.
Json describeAxes(const StatedProblem& stated, const Sweep& sweep) {
  Json json;
  for (const SweepAxis* axis : {&sweep.x, &sweep.y}) {
    const bool isX = axis == &sweep.x;
    Json& entry = json[isX ? "x" : "y"];
    entry["key"] = axis->knob.key;
    entry["label"] = axis->knob.label;
    entry["from"] = axis->range.min;
    entry["to"] = axis->range.max;
    entry["scale"] = scaleNames[std::to_underlying(axis->range.scale)];
    entry["now"] = axis->knob.get(sweep.base);
    for (const Knob& knob : knobsOf(*stated.problem, sweep.base, stated.constantKeys)) {
      if (goTogether(knob, (isX ? sweep.y : sweep.x).knob, sweep.base.spec)) {
        entry["choices"][knob.key] = knob.label;
      }
    }
  }
  return json;
}

} // namespace

void askSweep(Inquiry& inquiry, const Scene& scene, const Field& options) {
  options.allowOnly({"run", "x", "y"});
  const StatedProblem& stated = inquiry.stated;
  const Problem& problem = *stated.problem;
  const auto sweep = readSweep(options, scene, chosenSetup(scene, options));
  checkSize(options, static_cast<double>(sweep->cellCount), problem);
  inquiry.survey = sweep;
  inquiry.plan.fields = describeAxes(stated, *sweep);
  inquiry.setup = [=](const Field& at) { return toJson(sweep->setupAt(at["x"].number(), at["y"].number()), stated); };
  inquiry.result = [=, &problem] {
    Reply reply(describeAxes(stated, *sweep));
    reply.fields["dimension"] = problem.dimension();
    reply.lend("x.values", sweep->x.values);
    reply.lend("y.values", sweep->y.values);
    lend(reply, sweep->outcomes);
    // Runs on different functions, or from different starts, are no contest.
    if (std::max(sweep->x.knob.place, sweep->y.knob.place) < Knob::Place::Constant) {
      if (const auto best = sweep->outcomes.best(evaluate(problem, sweep->base.start, false).value)) {
        reply.fields["best"] = *best;
      }
    }
    if (auto theory = theoryOf(problem, *sweep)) {
      if (theory->rate) {
        reply.fields["theory"]["rate"] = *theory->rate;
      }
      reply.add("theory.boundary", std::move(theory->boundary));
      reply.add("theory.optimum", std::move(theory->optimum));
    }
    return reply;
  };
}

Json toJson(const Setup& setup, const StatedProblem& stated) {
  Json json;
  json["run"] = toJson(setup.spec);
  json["start"] = setup.start;
  for (std::size_t index = 0; index < setup.constants.size(); ++index) {
    json["constants"][stated.constantKeys[index]] = setup.constants[index];
  }
  return json;
}

} // namespace descent
