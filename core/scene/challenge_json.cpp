#include "scene/challenge_json.hpp"

#include "methods/method.hpp"
#include "problems/problem.hpp"
#include "scene/scene.hpp"

namespace descent {
namespace {

using Type = Parameter::Type;

constexpr std::array goalFields{
    Parameter{.key = "quantity",
              .label = "get the",
              .help = "What has to fall: the loss, the gradient's norm, or the validation loss.",
              .type = Type::Choice,
              .fallback = 0,
              .choices = {"loss", "gradient", "validation"}},
    Parameter{.key = "under", .label = "under", .help = "The value that it has to fall below."},
    Parameter{.key = "within",
              .label = "within",
              .help = "The most that may be spent on the way.",
              .type = Type::Integer,
              .range = fromOne},
    Parameter{.key = "counting",
              .label = "counting",
              .help = "What is spent: steps, gradient evaluations, evaluations of any kind, or rows evaluated.",
              .type = Type::Choice,
              .fallback = 0,
              .choices = {"steps", "gradients", "evaluations", "rows"}},
};

Keys editableNames() {
  Keys names{"method", "lr", "schedule", "search", "rule", "batch", "start", "steps", "seed", "constants"};
  for (const Method& method : methods()) {
    for (const Parameter& parameter : method.parameters) {
      if (!std::ranges::contains(names, parameter.key)) {
        names.push_back(parameter.key);
      }
    }
  }
  return names;
}

} // namespace

std::span<const Parameter> goalParameters() { return goalFields; }

Json readChallenge(const Field& field, const Scene& scene) {
  const Problem& problem = *scene.stated.problem;
  const std::size_t runCount = scene.runs.size();
  field.allowOnly({"run", "editable", "student"}, goalFields);
  if (runCount == 0) {
    field.refuse("A challenge needs a run.");
  }
  Json json;
  json["run"] = field["run"].exists() ? field["run"].integer({.low = 0, .high = static_cast<double>(runCount) - 1}) : 0;
  writeSettings(json, goalFields, field.settings(goalFields));
  if (json["quantity"] == "validation" && problem.validationRowCount == 0) {
    field["quantity"].refuse("This problem has no validation set.");
  }
  if (json["counting"] == "rows" && problem.rowCount == 0) {
    field["counting"].refuse("This problem has no rows.");
  }
  const Keys names = editableNames();
  json["editable"] = Json::array();
  for (const Field& name : field["editable"].items("a list of what students may change")) {
    // A typed rule's settings can have any name.
    const std::string text = name.text();
    const bool isOfRule = text.starts_with("rule.") && canonicalName(text.substr(text.find('.') + 1));
    json["editable"].push_back(isOfRule ? text : names[name.choice(names)]);
  }
  if (field["student"].exists()) {
    json["student"] = field["student"].text();
  }
  return json;
}

} // namespace descent
