#include "scene/catalogue.hpp"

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

} // namespace descent
