#pragma once

#include "formula/parser.hpp"

#include <memory>

/// The kinds of problem, as a scene states them. Their shapes are checked when it is read.
namespace descent {

class Problem;

struct FormulaSpec {
  Syntax syntax;
  Names variables;
  Names constantNames;
  std::vector<double> constants;
};

/// ½θᵀQθ − bᵀθ − c
struct QuadraticSpec {
  std::vector<double> q; ///< Row after row.
  std::vector<double> b;
  double c = 0;
};

enum class Loss : unsigned char { Squared, HalfSquared, Logistic };

/// Columns of equal length: those that the model names, and then the target.
using Columns = std::vector<std::vector<double>>;

struct FitSpec {
  Syntax model;
  Names parameters;
  Names features;
  Columns training;
  Columns validation;
  Loss loss = Loss::Squared;
  bool sumsRows = false;
};

std::shared_ptr<const Problem> makeProblem(const FormulaSpec& spec);
std::shared_ptr<const Problem> makeProblem(QuadraticSpec spec);
std::shared_ptr<const Problem> makeProblem(FitSpec spec);

} // namespace descent
