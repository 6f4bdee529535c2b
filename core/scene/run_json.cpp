#include "scene/run_json.hpp"

#include "base/text.hpp"
#include "methods/typed_rule.hpp"
#include "problems/problem.hpp"

namespace descent {
namespace {

using Type = Parameter::Type;
using StepSize = MethodInfo::StepSize;

constexpr std::array batchFields{
    Parameter{.key = "size",
              .label = "batch size",
              .symbol = "B",
              .help = "The rows that each step uses. 1 is stochastic gradient descent.",
              .type = Type::Integer,
              .range = fromOne,
              .slider = logSlider(1, 100)},
    Parameter{.key = "order",
              .label = "order",
              .help = "A new shuffle each epoch, the rows as they stand, or draws with replacement.",
              .type = Type::Choice,
              .fallback = 0,
              .choices = {"shuffle", "sequential", "replacement"}},
    Parameter{.key = "remainder",
              .label = "short last batch",
              .help = "Whether rows left over at the end of an epoch make a step.",
              .type = Type::Choice,
              .fallback = 0,
              .choices = {"keep", "drop"}},
    Parameter{.key = "unbiased",
              .label = "scale up to all rows",
              .help = "With a summed loss, multiplies the batch's sum by N over its number of rows.",
              .type = Type::Flag,
              .fallback = 0},
};

template <class Kind> void check(const Field& field, const Kind& kind, const Settings& settings) {
  if (const auto objection = kind.check != nullptr ? kind.check(settings) : std::nullopt) {
    field[objection->key].refuse(std::string(objection->reason));
  }
}

Schedule readSchedule(const Field& field, const ScheduleKind& kind, const Parameter& owner) {
  field.allowOnly({"kind", scheduleTiming()[0].key, scheduleTiming()[1].key}, kind.parameters);
  const Settings timing = field.settings(scheduleTiming());
  Schedule schedule{&kind, field.settings(kind.parameters), timing[0].number != 0, timing[1].number};
  check(field, kind, schedule.settings);
  if (const double top = kind.ceiling(schedule.settings); !owner.range.contains(top)) {
    for (const Parameter& level : kind.parameters) {
      if (level.isLevel && level.key != "min") {
        Parameter bounded = level;
        bounded.range = owner.range;
        std::ignore = field[level.key].setting(bounded);
      }
    }
    field.refuse("This schedule " + (top == infinity ? "grows without bound" : "reaches " + show(top)) + ", but " +
                 std::string(owner.key) + " must be " + describeValid(owner) + ".");
  }
  return schedule;
}

std::vector<Parameter> searchParameters(const SearchKind& kind, const Method& method) {
  std::vector<Parameter> parameters(kind.parameters.begin(), kind.parameters.end());
  if (&kind == &wolfeSearch) {
    parameters[1].fallback = method.wolfeSlope;
  }
  return parameters;
}

SearchChoice readSearch(const Field& field, const SearchKind& kind, const Method& method) {
  if (!method.takesSearch) {
    Keys searching;
    for (const Method& other : methods()) {
      searching.insert(searching.end(), other.takesSearch ? 1 : 0, other.key);
    }
    field.refuse(
        "A line search needs a direction that does not depend on earlier step sizes or rescaled averages, so it "
        "goes only with " +
        listed(searching, "and") + ". Give " + std::string(method.key) + " a number or a schedule.");
  }
  field.allowOnly({"kind"}, kind.parameters);
  SearchChoice search{&kind, field.settings(searchParameters(kind, method))};
  check(field, kind, search.settings);
  return search;
}

Keys scheduleKeys() {
  Keys keys;
  std::ranges::transform(scheduleKinds(), std::back_inserter(keys), &ScheduleKind::key);
  return keys;
}

decltype(RunSpec::lr) readStepSize(const Field& field, const Method& method) {
  if (!field.exists() && method.stepSize == StepSize::Searched) {
    return defaultSearch(wolfeSearch, method);
  }
  if (!field.exists() && method.stepSize != StepSize::Required) {
    return 1.0;
  }
  if (method.stepSize == StepSize::Own) {
    field.refuse(std::string(method.key) + " chooses its own steps, so it takes no lr.");
  }
  if (!field.exists() || !(field.json().is_object() || field.json().is_number())) {
    field.expect(method.takesSearch ? "a number above 0, a schedule or a line search"
                                    : "a number above 0 or a schedule");
  }
  if (field.json().is_number()) {
    return field.number(stepSize.range);
  }
  Keys kinds = scheduleKeys();
  std::ranges::transform(searchKinds(), std::back_inserter(kinds), &SearchKind::key);
  const std::size_t index = field["kind"].choice(kinds);
  if (index < scheduleKinds().size()) {
    return readSchedule(field, scheduleKinds()[index], stepSize);
  }
  return readSearch(field, *searchKinds()[index - scheduleKinds().size()], method);
}

BatchSpec readBatch(const Field& field, const Method& method, const Problem& problem) {
  if (problem.rowCount == 0) {
    field.refuse(R"(Batches are rows of data, so they need a problem of kind "fit" or "network".)");
  }
  if (method.stepSize == StepSize::Own) {
    field.refuse(std::string(method.key) + " judges each step by the loss on all rows, so it takes no batch.");
  }
  field.allowOnly({}, batchFields);
  const Settings settings = field.settings(batchFields);
  if (settings[3].number != 0 && !problem.sumsRows) {
    field["unbiased"].refuse(R"(A batch's mean is unbiased already. This applies only with "reduction": "sum".)");
  }
  return {static_cast<std::size_t>(settings[0].number),
          static_cast<BatchSpec::Order>(static_cast<int>(settings[1].number)), settings[2].number != 0,
          settings[3].number != 0};
}

Setting asSetting(auto value) { return {static_cast<double>(value)}; }

} // namespace

std::span<const Parameter> batchParameters() { return batchFields; }

SearchChoice defaultSearch(const SearchKind& kind, const Method& method, double typical) {
  SearchChoice search{&kind, {}};
  const double decade = std::pow(10, std::floor(std::log10(typical)));
  for (const Parameter& parameter : searchParameters(kind, method)) {
    search.settings.push_back(parameter.fallback
                                  ? Setting{*parameter.fallback}
                                  : Setting{0, {decade / 10, decade / 2, decade, 5 * decade, 10 * decade}});
  }
  return search;
}

const Method& readMethod(const Field& field) {
  Keys keys;
  std::ranges::transform(methods(), std::back_inserter(keys), &Method::key);
  return methods()[field.choice(keys)];
}

std::shared_ptr<const Method> readTypedRule(const Field& field) {
  try {
    return std::make_shared<TypedRule>(field.exists() ? field.text("the rule, as text") : "theta = theta - lr g");
  } catch (const InputError& error) {
    throw error.at(field.path());
  }
}

RunSpec readRun(const Field& field, const Problem& problem) {
  const auto typedRule = readMethod(field["method"]).isTyped ? readTypedRule(field["rule"]) : nullptr;
  const Method& method = typedRule ? *typedRule : readMethod(field["method"]);
  if (method.needsLeastSquares && !problem.isLeastSquares) {
    field["method"].refuse(std::string(method.key) +
                           R"( works on residuals, so it needs a problem of kind "fit" with a squared loss.)");
  }
  Keys keys{"method", "label", "start", "lr", "batch"};
  keys.insert(keys.end(), typedRule ? 1 : 0, "rule");
  field.allowOnly(keys, method.parameters);

  RunSpec spec{.method = &method,
               .settings = {},
               .lr = readStepSize(field["lr"], method),
               .beta = {},
               .batch = {},
               .typedRule = typedRule};
  for (const Parameter& parameter : method.parameters) {
    const Field value = field[parameter.key];
    if (parameter.schedulable && value.exists() && value.json().is_object()) {
      spec.beta = readSchedule(value, scheduleKinds()[value["kind"].choice(scheduleKeys())], parameter);
      spec.settings.emplace_back();
    } else {
      spec.settings.push_back(value.setting(parameter));
    }
  }
  if (field["batch"].exists()) {
    spec.batch = readBatch(field["batch"], method, problem);
  }
  return spec;
}

Json toJson(const Schedule& schedule) {
  Json json{{"kind", schedule.kind->key}};
  writeSettings(json, schedule.kind->parameters, schedule.settings);
  writeSettings(json, scheduleTiming(), {asSetting(schedule.perEpoch), {schedule.warmup}});
  return json;
}

Json toJson(const SearchChoice& search) {
  Json json{{"kind", search.kind->key}};
  writeSettings(json, search.kind->parameters, search.settings);
  return json;
}

Json toJson(const RunSpec& spec) {
  const Method& method = *spec.method;
  Json json{{"method", method.key}};
  if (method.isTyped) {
    json["rule"] = static_cast<const TypedRule&>(method).text;
  }
  if (const auto* schedule = std::get_if<Schedule>(&spec.lr)) {
    json["lr"] = toJson(*schedule);
  } else if (const auto* search = std::get_if<SearchChoice>(&spec.lr)) {
    json["lr"] = toJson(*search);
  } else if (method.stepSize != StepSize::Own) {
    json["lr"] = std::get<double>(spec.lr);
  }
  writeSettings(json, method.parameters, spec.settings);
  if (spec.beta) {
    json[std::ranges::find_if(method.parameters, &Parameter::schedulable)->key] = toJson(*spec.beta);
  }
  if (const auto& batch = spec.batch) {
    writeSettings(json["batch"], batchFields,
                  {asSetting(batch->size), asSetting(std::to_underlying(batch->order)),
                   asSetting(batch->dropsRemainder), asSetting(batch->unbiased)});
  }
  return json;
}

} // namespace descent
