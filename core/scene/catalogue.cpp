#include "scene/catalogue.hpp"

#include "base/text.hpp"
#include "landscape/tuning.hpp"
#include "scene/challenge_json.hpp"
#include "scene/rule.hpp"
#include "scene/run_json.hpp"
#include "scene/view_json.hpp"

namespace descent {
namespace {

constexpr std::array<std::string_view, 6> typeNames{"real", "integer", "flag", "choice", "reals", "integers"};
constexpr std::array<std::string_view, 4> stepSizeNames{"required", "one", "searched", "own"};

Json describe(const Parameter& parameter) {
  Json json;
  json["key"] = parameter.key;
  json["label"] = parameter.label;
  json["symbol"] =
      parameter.symbol.empty() || parameter.label == nameToText(parameter.symbol) ? "" : nameToMathml(parameter.symbol);
  json["nameInRules"] = parameter.symbol;
  json["help"] = parameter.help;
  json["type"] = typeNames[std::to_underlying(parameter.type)];
  json["valid"] = describeValid(parameter);
  json["choices"] = choicesOf(parameter);
  json["schedulable"] = parameter.schedulable;
  json["isLevel"] = parameter.isLevel;
  json["slider"]["min"] = parameter.slider.min;
  json["slider"]["max"] = parameter.slider.max;
  json["slider"]["scale"] = scaleNames[std::to_underlying(parameter.slider.scale)];
  if (parameter.fallback) {
    json["default"] = toJson(parameter, {*parameter.fallback});
  }
  return json;
}

Json describe(std::span<const Parameter> parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) {
    list.push_back(describe(parameter));
  }
  return list;
}

template <class Entry> Json describeEntry(const Entry& entry) {
  Json json;
  json["key"] = entry.key;
  json["name"] = entry.name;
  json["parameters"] = describe(entry.parameters);
  if constexpr (requires { entry.equation; }) {
    json["equation"] = entry.equation;
  }
  return json;
}

Json describe(const Method& method) {
  Json json = describeEntry(method);
  json["family"] = method.family;
  json["summary"] = method.summary;
  json["source"] = method.source;
  json["stepSize"] = stepSizeNames[std::to_underlying(method.stepSize)];
  json["isTyped"] = method.isTyped;
  json["canBeTyped"] = method.stepSize == MethodInfo::StepSize::Required && !method.isTyped;
  json["typedForm"] = method.typedForm;
  json["takesSearch"] = method.takesSearch;
  json["needsLeastSquares"] = method.needsLeastSquares;
  for (const RuleLine& line : method.rule) {
    const Assignment assignment(line.text);
    Json& added = json["rule"].emplace_back();
    added["text"] = line.text;
    added["target"] = nameToMathml(assignment.target);
    added["symbols"] = assignment.print();
    added["caption"] = line.caption;
    added["when"] = line.when;
  }
  return json;
}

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

Json describeCatalogue() {
  Json json;
  for (const Method& method : methods()) {
    json["methods"].push_back(describe(method));
  }
  for (const ScheduleKind& kind : scheduleKinds()) {
    json["schedules"].push_back(describeEntry(kind));
  }
  for (const SearchKind* kind : searchKinds()) {
    json["searches"].push_back(describeEntry(*kind));
  }
  json["stepSize"] = describe(stepSize);
  json["timing"] = describe(scheduleTiming());
  json["batch"] = describe(batchParameters());
  json["goal"] = describe(goalParameters());
  json["view"] = describe(viewParameters());
  json["panels"] = Keys(panelNames().begin(), panelNames().end());
  json["controls"] = Keys(controlNames().begin(), controlNames().end());
  json["series"] = Keys(chartSeriesNames().begin(), chartSeriesNames().end());
  json["axes"] = Keys(chartAxisNames().begin(), chartAxisNames().end());
  return json;
}

Json describeRule(const Field& request) { return describe(*readTypedRule(request["rule"])); }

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
