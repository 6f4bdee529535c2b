#pragma once

#include "formula/names.hpp"
#include "scene/field.hpp"

#include <memory>

namespace descent {

class Problem;

/// A problem, and how it is written and shown.
struct StatedProblem {
  std::shared_ptr<const Problem> problem;
  Json defaults = Json::object(); ///< The fields that were left out, with their defaults.
  std::string text;               ///< Its formula or model.
  std::vector<std::string> mathml;
  Names features{};     ///< The columns that a model reads.
  Names constantKeys{}; ///< A formula's constants, as the scene spells them.
  bool isNetwork = false;
};

/// A formula that does not list its variables has `dimension` of them, or as many as it names.
StatedProblem readProblem(const Field& field, std::size_t dimension);

/// A point of `problem`, with a number for each variable.
std::vector<double> readPoint(const Field& field, const Problem& problem);

/// For a formula as it is typed: which of its names are variables and which want a slider.
/// Names among `columns` are neither.
Json describeFormula(std::string_view text, const Names& columns);

} // namespace descent
