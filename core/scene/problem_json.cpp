#include "scene/problem_json.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formula/mathml.hpp"
#include "problems/kinds.hpp"
#include "problems/problem.hpp"
#include "scene/data_json.hpp"
#include "scene/names_json.hpp"

namespace descent {
namespace {

constexpr std::array<std::string_view, 4> problemKinds{"formula", "quadratic", "fit", "network"};

StatedProblem readFormula(const Field& field, std::size_t dimension) {
  field.allowOnly({"kind", "formula", "variables", "constants"});
  FormulaSpec spec;
  Names declared;
  Names constantKeys;
  if (field["variables"].exists()) {
    spec.variables = readVariables(field["variables"], declared);
  }
  if (field["constants"].exists()) {
    const auto constants = field["constants"].entries("an object of names and numbers");
    if (constants.size() > limits::dimension) {
      field["constants"].refuse("There can be at most " + std::to_string(limits::dimension) + " constants.");
    }
    for (const auto& [name, value] : constants) {
      spec.constantNames.push_back(declare(value, name, declared));
      spec.constants.push_back(value.number());
      constantKeys.push_back(name);
    }
  }
  const std::string text = field["formula"].text("a formula, as text");
  return within(field["formula"], [&]() -> StatedProblem {
    spec.syntax = parse(text, {declared, {}});
    if (spec.variables.empty()) {
      const Names free = freeNames(spec.syntax, declared);
      const Family* likely = familyOf(free, dimension);
      const Family family = likely != nullptr ? *likely : *familyOf({});
      spec.variables = family.first(std::clamp(dimension, std::max<std::size_t>(family.reach(free), 1), family.size()));
    }
    return {.problem = makeProblem(spec), .text = text, .mathml = toMathml(spec.syntax), .constantKeys = constantKeys};
  });
}

/// A small quadratic, multiplied out.
std::string polynomialOf(const QuadraticSpec& spec, const Names& names) {
  std::string text;
  const auto add = [&](double coefficient, const std::string& monomial) {
    if (coefficient != 0) {
      const std::string minus = text.empty() ? "-" : " - ";
      const std::string plus = text.empty() ? "" : " + ";
      const bool isBare = std::abs(coefficient) == 1 && !monomial.empty();
      text += (coefficient < 0 ? minus : plus) + (isBare ? "" : show(std::abs(coefficient), 15)) + monomial;
    }
  };
  const std::size_t n = names.size();
  for (std::size_t i = 0; i < n; ++i) {
    add(spec.q[i * n + i] / 2, names[i] + "^2");
    for (std::size_t j = i + 1; j < n; ++j) {
      add(spec.q[i * n + j], names[i] + names[j]);
    }
  }
  for (std::size_t i = 0; i < n; ++i) {
    add(-spec.b[i], names[i]);
  }
  add(-spec.c, "");
  return text.empty() ? "0" : text;
}

StatedProblem readQuadratic(const Field& field) {
  field.allowOnly({"kind", "Q", "b", "c", "spectrum"});
  const std::vector<Field> rows = field["Q"].items("a list of rows, each a list of numbers");
  const std::size_t n = rows.size();
  checkDimension(field["Q"], n);
  QuadraticSpec spec;
  for (const Field& row : rows) {
    std::ranges::copy(row.numbersOfLength(n, "since Q is square"), std::back_inserter(spec.q));
  }
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      double& lower = spec.q[i * n + j];
      const double upper = spec.q[j * n + i];
      // A matrix computed as UΛUᵀ is symmetric only to rounding.
      const double size =
          std::abs(upper) + std::sqrt(std::abs(spec.q[i * n + i])) * std::sqrt(std::abs(spec.q[j * n + j]));
      if (std::abs(lower - upper) > 1e-13 * size) {
        const auto entry = [](std::size_t a, std::size_t b) {
          return "Q[" + std::to_string(a) + "][" + std::to_string(b) + "]";
        };
        field["Q"].refuse("Must be symmetric, but " + entry(j, i) + " is " + show(upper, 15) + " and " + entry(i, j) +
                          " is " + show(lower, 15) + ".");
      }
      lower = upper;
    }
  }
  spec.b = field["b"].exists() ? field["b"].numbersOfLength(n, "one for each row of Q") : std::vector<double>(n);
  spec.c = field["c"].exists() ? field["c"].number() : 0;

  StatedProblem stated{
      .problem = makeProblem(spec), .defaults = {{"b", spec.b}, {"c", spec.c}}, .text = "", .mathml = {}};
  constexpr std::size_t mostWrittenOut = 6;
  stated.text = n <= mostWrittenOut ? polynomialOf(spec, stated.problem->variables) : "";
  stated.mathml = toMathml(parse(stated.text.empty() ? "1/2 theta^T Q theta - b^T theta - c" : stated.text, {}));
  return stated;
}

/// A list of eigenvalues, or so many from `min` to `max`.
std::vector<double> readSpectrum(const Field& field, Json& complete) {
  if (!field.json().is_object()) {
    checkDimension(field, field.numbers().size());
    return field.numbers();
  }
  constexpr std::array<std::string_view, 2> spacings{"log", "even"};
  field.allowOnly({"dimension", "min", "max", "spacing"});
  const double count = field["dimension"].integer({.low = 2, .high = limits::dimension});
  const bool isLog = !field["spacing"].exists() || field["spacing"].choice(spacings) == 0;
  const double low = field["min"].number(isLog ? positive : Interval{});
  const double high = field["max"].number({.low = low});
  complete["spacing"] = spacings[isLog ? 0 : 1];
  std::vector<double> values(static_cast<std::size_t>(count), high);
  for (std::size_t i = 0; i + 1 < values.size(); ++i) {
    const double share = static_cast<double>(i) / (count - 1);
    values[i] = isLog ? low * std::pow(high / low, share) : low + (high - low) * share;
  }
  return values;
}

StatedProblem readSpectral(const Field& field) {
  field.allowOnly({"kind", "spectrum", "turned"});
  const bool isTurned = field["turned"].exists() && field["turned"].flag();
  Json defaults{{"spectrum", field["spectrum"].json()}, {"turned", isTurned}};
  const auto problem = makeProblem(SpectralSpec{readSpectrum(field["spectrum"], defaults["spectrum"]), isTurned});
  const auto capital = [](const Syntax& part) {
    return part.text == "L" ? std::optional<std::string>("<mi>Λ</mi>") : std::nullopt;
  };
  return {problem, defaults, "",
          toMathml(parse(isTurned ? "1/2 theta^T U L U^T theta" : "1/2 theta^T L theta", {}), capital)};
}

} // namespace

StatedProblem readProblem(const Field& field, std::size_t dimension) {
  switch (field["kind"].choice(problemKinds)) {
  case 0: return readFormula(field, dimension);
  case 1: return field["spectrum"].exists() ? readSpectral(field) : readQuadratic(field);
  case 2: return readFit(field);
  default: return readNetwork(field);
  }
}

std::vector<double> readPoint(const Field& field, const Problem& problem) {
  constexpr std::size_t mostListed = 8;
  const bool isShort = problem.dimension() <= mostListed;
  return field.numbersOfLength(problem.dimension(),
                               isShort ? "for " + listed(problem.variables, "and") : "one for each variable");
}

Json describeFormula(std::string_view text, const Names& columns) {
  Names known;
  for (const std::string& column : columns) {
    known.push_back(canonicalName(column).value_or(""));
  }
  // Letters that also stand alone are known on a second reading, so `ac + a + c` has two constants.
  Names declared = known;
  std::ranges::copy_if(freeNames(parse(text, {known, {}}), known), std::back_inserter(declared),
                       [](const std::string& name) { return stemOf(name).size() == 1; });
  const Names free = freeNames(parse(text, {declared, {}}), known);

  const Family* family = columns.empty() ? familyOf(free) : nullptr;
  Names variables = family != nullptr ? family->first(family->reach(free)) : free;
  if (family != nullptr && family->letters == "wb" && !contains(free, "w") && free.size() > 1) {
    variables = free; // As in a² + b².
    family = nullptr;
  } else if (family != nullptr && contains(free, std::string(family->stem) + "0")) {
    variables.insert(variables.begin(), std::string(family->stem) + "0");
    family = nullptr;
  }
  Json constants = Json::object();
  for (const std::string& name : free) {
    if (!contains(variables, name)) {
      constants[name] = nameToText(name);
    }
  }
  return {{"variables", variables}, {"needsList", family == nullptr}, {"constants", constants}};
}

} // namespace descent
