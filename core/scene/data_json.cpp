#include "scene/data_json.hpp"

#include "formula/mathml.hpp"
#include "problems/datasets.hpp"
#include "problems/perceptron.hpp"
#include "problems/problem.hpp"
#include "scene/names_json.hpp"
#include "scene/scene.hpp"

namespace descent {
namespace {

constexpr std::array<std::string_view, 3> lossNames{"squared", "half-squared", "logistic"};
constexpr std::array<std::string_view, 2> reductionNames{"mean", "sum"};
constexpr std::array<std::string_view, 3> activationNames{"tanh", "relu", "sigmoid"};

/// The columns that `keys` name, of one length.
Columns readColumns(const Field& data, const Names& keys, Loss loss) {
  Columns columns;
  columns.reserve(keys.size());
  const std::vector<double> target =
      data[keys.back()].numbers(loss == Loss::Logistic ? zeroToOne : Interval{}, loss == Loss::Logistic);
  if (target.empty() || target.size() > limits::rows) {
    data[keys.back()].refuse("Must hold 1 to " + std::to_string(limits::rows) + " rows, not " +
                             std::to_string(target.size()) + ".");
  }
  const std::string why = "as many as the column " + inQuotes(keys.back());
  for (const auto& [key, column] : data.entries("an object of columns")) {
    if (!contains(keys, key)) {
      std::ignore = column.numbersOfLength(target.size(), why);
    }
  }
  for (const std::string& key : keys) {
    columns.push_back(data[key].numbersOfLength(target.size(), why));
  }
  return columns;
}

/// Gives the target's name.
std::string readLoss(const Field& field, DataSpec& spec, std::size_t usual) {
  spec.loss = static_cast<Loss>(field["loss"].exists() ? field["loss"].choice(lossNames) : usual);
  spec.sumsRows = field["reduction"].exists() && field["reduction"].choice(reductionNames) == 1;
  return field["target"].exists() ? field["target"].text("the name of a column") : "y";
}

void checkTarget(const Field& field, const Names& keys, const std::string& target) {
  if (!contains(keys, target)) {
    field["data"].refuse("There is no column " + inQuotes(target) + " to fit" +
                         (keys.empty() ? "." : R"(. Set "target" to )" + listed(keys, "or") + "."));
  }
}

/// The last of `keys` is the target. Gives the defaults that all problems on data have.
Json readRows(const Field& field, const Names& keys, DataSpec& spec) {
  spec.training = readColumns(field["data"], keys, spec.loss);
  if (field["validation"].exists()) {
    spec.validation = readColumns(field["validation"], keys, spec.loss);
  }
  return {{"target", keys.back()},
          {"loss", lossNames[std::to_underlying(spec.loss)]},
          {"reduction", reductionNames[spec.sumsRows ? 1 : 0]}};
}

/// The fields that a made-up data set stands for.
Json madeUp(const Field& data) {
  data.allowOnly({"make", "rows", "validationRows", "noise", "seed"});
  const auto dataset = static_cast<Dataset>(data["make"].choice(datasetNames));
  const double noise = data["noise"].exists() ? data["noise"].number({.low = 0, .high = 10}) : 0.15;
  const Names keys = dataset == Dataset::Wave ? Names{"x", "y"} : Names{"x1", "x2", "y"};
  Random random(readSeed(data));
  Json fields{{"loss", lossNames[dataset == Dataset::Wave ? 0 : 2]}};
  for (const bool isTraining : {true, false}) {
    const Field rows = data[isTraining ? "rows" : "validationRows"];
    const double count =
        rows.exists() ? rows.integer({.low = isTraining ? 1.0 : 0.0, .high = limits::madeUpRows}) : 200;
    const Columns columns = makeRows(dataset, static_cast<std::size_t>(count), noise, random);
    for (std::size_t column = 0; count > 0 && column < keys.size(); ++column) {
      fields[isTraining ? "data" : "validation"][keys[column]] = columns[column];
    }
  }
  return fields;
}

} // namespace

StatedProblem readFit(const Field& field) {
  field.allowOnly({"kind", "model", "parameters", "data", "target", "loss", "reduction", "validation"});
  FitSpec spec;
  Names declared;
  spec.parameters = readVariables(field["parameters"], declared);
  const std::string target = readLoss(field, spec, 0);

  Names allKeys;
  Names usableKeys;
  for (const auto& [key, column] : field["data"].entries("an object of columns, each a list of numbers")) {
    allKeys.push_back(key);
    if (canonicalName(key)) {
      declare(column, key, declared);
      usableKeys.push_back(key);
    }
  }
  checkTarget(field, allKeys, target);
  const std::string text = field["model"].text("a formula, as text");
  return within(field["model"], [&]() -> StatedProblem {
    spec.model = parse(text, {declared, {}});
    const Names used = freeNames(spec.model, spec.parameters);
    Names keys;
    for (std::size_t index = 0; index < usableKeys.size(); ++index) {
      const std::string& name = declared[spec.parameters.size() + index];
      if (contains(used, name) || numberNamed(name)) {
        spec.features.push_back(name);
        keys.push_back(usableKeys[index]);
      }
    }
    keys.push_back(target);
    const Json defaults = readRows(field, keys, spec);
    const Terms mathml = toMathml(spec.model);
    keys.pop_back();
    return {makeProblem(std::move(spec)), defaults, text, mathml, keys};
  });
}

StatedProblem readNetwork(const Field& field) {
  field.allowOnly({"kind", "hidden", "activation", "inputs", "data", "target", "loss", "reduction", "validation"});
  if (const Field data = field["data"]; data["make"].exists() && data["make"].json().is_string()) {
    Json whole = madeUp(data);
    for (const auto& [key, given] : field.entries("an object")) {
      whole[key] = key == "data" ? whole[key] : given.json();
    }
    StatedProblem stated = readNetwork(Field(whole, field.path()));
    stated.defaults.update(whole);
    return stated;
  }
  NetworkSpec spec;
  const std::string target = readLoss(field, spec, 0);
  Names keys;
  for (const auto& [key, column] : field["data"].entries("an object of columns, each a list of numbers")) {
    keys.push_back(key);
  }
  checkTarget(field, keys, target);
  std::erase(keys, target);
  Names inputs = field["inputs"].exists() ? Names() : keys;
  for (const Field& input :
       field["inputs"].exists() ? field["inputs"].items("a list of columns") : std::vector<Field>()) {
    inputs.push_back(keys[input.choice(Keys(keys.begin(), keys.end()))]);
  }
  if (inputs.empty()) {
    field["data"].refuse("A network needs a column of inputs beside its target.");
  }
  const std::vector<double> hidden = field["hidden"].numbers({.low = 1, .high = limits::dimension}, true);
  checkDimension(field["hidden"], std::max(hidden.size(), inputs.size()));
  spec.widths = {static_cast<int>(inputs.size())};
  std::string text = std::to_string(inputs.size());
  for (const double width : hidden) {
    spec.widths.push_back(static_cast<int>(width));
    text += "–" + show(width);
  }
  spec.widths.push_back(1);
  checkDimension(field["hidden"], Perceptron::parameterCount(spec.widths));
  const std::size_t activation = field["activation"].exists() ? field["activation"].choice(activationNames) : 0;
  spec.activation = static_cast<Activation>(activation);
  text += "–1 " + std::string(activationNames[activation]) + " network";

  keys = inputs;
  keys.push_back(target);
  Json defaults = readRows(field, keys, spec);
  defaults["inputs"] = inputs;
  defaults["activation"] = activationNames[activation];
  return {makeProblem(std::move(spec)), defaults, text, {"<mtext>" + text + "</mtext>"}, inputs, {}, true};
}

Reply prepareData(const Field& request) {
  Names keys;
  for (const auto& [key, column] : request["data"].entries("an object of columns, each a list of numbers")) {
    keys.push_back(key);
  }
  if (keys.empty()) {
    request["data"].expect("at least one column");
  }
  Columns training = readColumns(request["data"], keys, Loss::Squared);
  Columns validation = holdOut(training, request["holdOut"].number(zeroToBelowOne), Random(readSeed(request)));
  Reply reply;
  reply.fields["scales"] = Json::object();
  for (const Field& name : request["standardise"].items("a list of columns")) {
    const std::size_t column = name.choice(Keys(keys.begin(), keys.end()));
    const Scale scale = standardise(training[column], validation[column]);
    reply.fields["scales"][keys[column]] = {{"mean", scale.mean}, {"deviation", scale.deviation}};
  }
  for (std::size_t column = 0; column < keys.size(); ++column) {
    reply.add("data." + keys[column], std::move(training[column]));
    if (!validation[column].empty()) {
      reply.add("validation." + keys[column], std::move(validation[column]));
    }
  }
  return reply;
}

} // namespace descent
