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

struct DataSpec {
  Columns training;
  Columns validation;
  Loss loss = Loss::Squared;
  bool sumsRows = false;
  double rowWeight = 1; ///< In a sum over all the rows: how many each stands for, once they are thinned.
};

struct FitSpec : DataSpec {
  Syntax model;
  Names parameters;
  Names features;
};

enum class Activation : unsigned char { Tanh, Relu, Sigmoid };

struct NetworkSpec : DataSpec {
  std::vector<int> widths; ///< From the inputs to the one output.
  Activation activation = Activation::Tanh;
};

struct SpectralSpec {
  std::vector<double> eigenvalues;
  bool isTurned = false;
};

std::shared_ptr<const Problem> makeProblem(const FormulaSpec& spec);
std::shared_ptr<const Problem> makeProblem(QuadraticSpec spec);
std::shared_ptr<const Problem> makeProblem(FitSpec spec);
std::shared_ptr<const Problem> makeProblem(NetworkSpec spec);
std::shared_ptr<const Problem> makeProblem(SpectralSpec spec);

} // namespace descent
