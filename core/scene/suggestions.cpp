#include "scene/suggestions.hpp"

#include "base/text.hpp"
#include "landscape/tuning.hpp"
#include "scene/run_json.hpp"

namespace descent {
namespace {

/// Two digits are all that a suggestion deserves.
double rounded(double value) { return parseJson(show(value, 2)).get<double>(); }

void roundSettings(std::span<const Parameter> parameters, Settings& settings, double kept) {
  for (std::size_t index = 0; index < settings.size(); ++index) {
    const bool isReal =
        parameters[index].type == Parameter::Type::Real || parameters[index].type == Parameter::Type::Reals;
    const auto round = [&](double value) { return isReal && value != kept ? rounded(value) : value; };
    settings[index].number = round(settings[index].number);
    std::ranges::transform(settings[index].list, settings[index].list.begin(), round);
  }
}

} // namespace

Json suggestRun(const Scene& scene, const Field& run) {
  const Problem& problem = *scene.stated.problem;
  const Method& method = readMethod(run["method"]);
  Json draft = run.json();
  draft.erase("lr");
  if (method.stepSize == MethodInfo::StepSize::Required) {
    draft["lr"] = 1;
  }
  RunSpec spec = readRun(Field(draft, run.path()), problem);
  if (method.stepSize == MethodInfo::StepSize::Required) {
    const std::vector<double> start = run["start"].exists() ? readPoint(run["start"], problem) : scene.start;
    spec.lr = suggestStepSize(problem, spec, start, scene.stopping.steps, scene.window);
  } else if (method.stepSize == MethodInfo::StepSize::One) {
    // Takes the whole step wherever that goes downhill.
    spec.lr = defaultSearch(armijoSearch, method);
  }
  draft.update(toJson(spec));
  return draft;
}

Json suggestRule(const Field& request) {
  const std::string key = request["kind"].text();
  const double level = request["level"].number(nonNegative);
  for (const SearchKind* kind : searchKinds()) {
    if (kind->key == key) {
      SearchChoice search = defaultSearch(*kind, readMethod(request["method"]), level);
      roundSettings(kind->parameters, search.settings, level);
      return toJson(search);
    }
  }
  const auto kind = std::ranges::find(scheduleKinds(), key, &ScheduleKind::key);
  if (kind == scheduleKinds().end()) {
    request["kind"].expect("a schedule or a line search");
  }
  Schedule schedule{.kind = &*kind, .settings = kind->example(level, std::max(1.0, request["steps"].number()))};
  roundSettings(kind->parameters, schedule.settings, level);
  return toJson(schedule);
}

} // namespace descent
