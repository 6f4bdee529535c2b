#pragma once

#include "formula/machine.hpp"

#include <optional>

namespace descent {

/// What a tape computes. Matrices come as their lower triangle, row after row.
enum class Product : unsigned char { Value, ValueAndGradient, Hessian, GaussNewton };

/// An objective as a graph, with the tapes of its derivatives compiled when first asked for.
/// Its inputs are the variables (the first stage), then data columns (the second), then constants.
class Program {
public:
  Program(std::size_t variableCount, std::size_t columnCount, std::vector<double> fixedInputs);

  /// A tape that `sums` has a further input for each output, to which it adds that output. It is for a fit.
  const Tape& tape(Product product, bool sums = false);
  std::vector<Term> results(Product product);

  [[nodiscard]] int inputCount() const { return static_cast<int>(stages_.size()); }

  Graph graph;
  std::vector<double> constants;
  Term objective;
  Term prediction;          ///< For a fit.
  double lossCurvature = 0; ///< The second derivative of a squared loss by the prediction.

private:
  std::vector<Stage> stages_;
  std::array<std::optional<Tape>, 8> tapes_;
};

/// A machine for each of a program's tapes, made when first used.
template <int Width> class Machines {
public:
  explicit Machines(Program& program, int lanes = Width, bool sums = false)
      : program_(&program), lanes_(lanes), sums_(sums) {}

  Machine<Width>& operator[](Product product) {
    auto& machine = machines_[std::to_underlying(product)];
    return machine
               ? *machine
               : machine.emplace(program_->tape(product, sums_), program_->inputCount(), program_->constants, lanes_);
  }

private:
  Program* program_;
  int lanes_;
  bool sums_;
  std::array<std::optional<Machine<Width>>, 4> machines_;
};

/// Calls `store(entry, output)` for both halves of a symmetric matrix that a tape gives one half of.
template <class Store> void forEachMirrored(std::size_t size, Store store) {
  std::size_t output = 0;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j, ++output) {
      store(i * size + j, output);
      store(j * size + i, output);
    }
  }
}

} // namespace descent
