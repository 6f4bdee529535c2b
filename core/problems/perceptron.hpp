#pragma once

#include "problems/kinds.hpp"

#include <Eigen/Core>
#include <span>

namespace descent {

/// A multilayer perceptron's arithmetic on a few rows at a time. Its parameters go layer by layer: each unit's
/// weights, and then the layer's biases, as in PyTorch.
class Perceptron {
public:
  /// A row for each row of data, and a column for each unit.
  using Matrix = Eigen::MatrixXd;

  Perceptron(std::span<const int> widths, Activation activation);

  static std::size_t parameterCount(std::span<const int> widths);

  /// For the caller to fill.
  Matrix& inputs() { return values_.front(); }

  /// The output for each row.
  const Matrix& forward(const double* theta);

  /// For the caller to fill: the derivative of the objective by each row's output.
  Matrix& pulls() { return pulls_.back(); }

  /// Adds to `gradient`, if given, and with `toInputs` gives the derivative by each input.
  const Matrix& backward(const double* theta, double* gradient, bool toInputs = false);

  /// After both passes, adds the Hessian times `direction`. `bends` is each row's second derivative by its output.
  void addCurvature(const double* theta, const double* direction, const Matrix& bends, double* product);

private:
  [[nodiscard]] Eigen::Map<const Matrix> weights(const double* theta, std::size_t layer) const;
  void multiplyBySlopes(Matrix& matrix, std::size_t layer) const;

  std::vector<int> widths_;
  std::vector<std::size_t> offsets_;
  Activation activation_;
  std::vector<Matrix> values_;  ///< Each layer's, from the inputs on.
  std::vector<Matrix> pulls_;   ///< The objective's derivative by what goes into each activation.
  std::vector<Matrix> changes_; ///< How `values_` change along a direction.
};

} // namespace descent
