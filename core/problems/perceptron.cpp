#include "problems/perceptron.hpp"

#include "base/each_lane.hpp"
#include "formula/machine.hpp"
#include "formula/transcendental.hpp"

namespace descent {
namespace {

using Matrix = Perceptron::Matrix;
using View = Eigen::Map<const Matrix>;

View viewOf(const Matrix& matrix) { return {matrix.data(), matrix.rows(), matrix.cols()}; }

/// Adds a·b to `sum`, in strips of rows whose size is fixed, so that each is a few vector instructions.
template <int Rows, class Right>
Eigen::Index addStrips(Matrix& sum, const View& a, const Right& b, Eigen::Index first) {
  for (; first + Rows <= a.rows(); first += Rows) {
    for (Eigen::Index column = 0; column < b.cols(); ++column) {
      Eigen::Matrix<double, Rows, 1> strip = sum.block<Rows, 1>(first, column);
      for (Eigen::Index k = 0; k < a.cols(); ++k) {
        strip.noalias() += a.block<Rows, 1>(first, k) * b(k, column);
      }
      sum.block<Rows, 1>(first, column) = strip;
    }
  }
  return first;
}

template <class Right> [[gnu::noinline]] void addProduct(Matrix& sum, const View& a, const Right& b) {
  addStrips<1>(sum, a, b, addStrips<8>(sum, a, b, 0));
}

/// Adds a layer's derivatives, from what it was fed and the pulls on it: to its weights, and `withBiases` after them.
[[gnu::noinline]] void addToLayer(double* layer, const Matrix& fed, const Matrix& pulls, bool withBiases) {
  Eigen::Map<Matrix> weights(layer, fed.cols(), pulls.cols());
  const Eigen::Index whole = fed.rows() / 8 * 8;
  for (Eigen::Index unit = 0; unit < pulls.cols(); ++unit) {
    for (Eigen::Index input = 0; whole > 0 && input < fed.cols(); ++input) {
      Eigen::Array<double, 8, 1> sums = Eigen::Array<double, 8, 1>::Zero();
      for (Eigen::Index row = 0; row < whole; row += 8) {
        sums += fed.block<8, 1>(row, input).array() * pulls.block<8, 1>(row, unit).array();
      }
      weights(input, unit) += sums.sum();
    }
    for (Eigen::Index row = whole; row < fed.rows(); ++row) {
      weights.col(unit) += fed.row(row).transpose() * pulls(row, unit);
    }
    if (withBiases) {
      layer[weights.size() + unit] += pulls.col(unit).sum();
    }
  }
}

void setToBiases(Matrix& matrix, Eigen::Index rows, const View& weights) {
  matrix.resize(rows, weights.cols());
  for (Eigen::Index unit = 0; unit < weights.cols(); ++unit) {
    matrix.col(unit).setConstant(weights.data()[weights.size() + unit]);
  }
}

void activate(std::span<double> values, Activation activation) {
  if (activation == Activation::Relu) {
    std::ranges::for_each(values, [](double& z) { z = z < 0 ? 0 : z; });
    return;
  }
  alignas(64) std::array<double, machineWidth> z;
  alignas(64) std::array<double, machineWidth> decays;
  for (std::size_t first = 0; first < values.size(); first += machineWidth) {
    const int count = static_cast<int>(std::min<std::size_t>(machineWidth, values.size() - first));
    // Lanes go in whole strides, which a matrix need not fill.
    std::fill_n(&z[(count - 1) / 8 * std::size_t{8}], 8, 0);
    std::copy_n(&values[first], count, z.begin());
    if (activation == Activation::Tanh) {
      eachLane(count, [&](std::size_t lane) { decays[lane] = z[lane] + z[lane]; });
      findDecays(decays.data(), count, decays.data());
      eachLane(count, [&](std::size_t lane) { z[lane] = hyperbolicTangent(z[lane], decays[lane]); });
    } else {
      findDecays(z.data(), count, decays.data());
      eachLane(count, [&](std::size_t lane) { z[lane] = arithmetic(Op::Sigmoid, z[lane], decays[lane], 0.0); });
    }
    std::copy_n(z.begin(), count, &values[first]);
  }
}

} // namespace

Perceptron::Perceptron(std::span<const int> widths, Activation activation)
    : widths_(widths.begin(), widths.end()), activation_(activation), values_(widths.size()), pulls_(widths.size()),
      changes_(widths.size()) {
  for (std::size_t layer = 0; layer < widths.size(); ++layer) {
    offsets_.push_back(parameterCount(widths.first(layer)));
  }
}

std::size_t Perceptron::parameterCount(std::span<const int> widths) {
  std::size_t count = 0;
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    count += static_cast<std::size_t>(widths[layer - 1] + 1) * widths[layer];
  }
  return count;
}

View Perceptron::weights(const double* theta, std::size_t layer) const {
  return {theta + offsets_[layer], widths_[layer - 1], widths_[layer]};
}

void Perceptron::multiplyBySlopes(Matrix& matrix, std::size_t layer) const {
  const auto a = values_[layer].array();
  if (activation_ == Activation::Relu) {
    matrix.array() = (a > 0).select(matrix.array(), 0.0);
  } else {
    matrix.array() *= (1 - a) * (a + (activation_ == Activation::Tanh ? 1 : 0));
  }
}

const Matrix& Perceptron::forward(const double* theta) {
  for (std::size_t layer = 1; layer < widths_.size(); ++layer) {
    Matrix& values = values_[layer];
    setToBiases(values, inputs().rows(), weights(theta, layer));
    addProduct(values, viewOf(values_[layer - 1]), weights(theta, layer));
    if (layer + 1 < widths_.size()) {
      activate({values.data(), static_cast<std::size_t>(values.size())}, activation_);
    }
  }
  pulls().resize(inputs().rows(), 1);
  return values_.back();
}

const Matrix& Perceptron::backward(const double* theta, double* gradient, bool toInputs) {
  for (std::size_t layer = widths_.size() - 1; layer > 0; --layer) {
    if (gradient != nullptr) {
      addToLayer(gradient + offsets_[layer], values_[layer - 1], pulls_[layer], true);
    }
    if (layer > 1 || toInputs) {
      pulls_[layer - 1].setZero(inputs().rows(), widths_[layer - 1]);
      addProduct(pulls_[layer - 1], viewOf(pulls_[layer]), weights(theta, layer).transpose());
    }
    if (layer > 1) {
      multiplyBySlopes(pulls_[layer - 1], layer - 1);
    }
  }
  return pulls_.front();
}

/// Both passes again, differentiated along the direction (Pearlmutter, 1994).
void Perceptron::addCurvature(const double* theta, const double* direction, const Matrix& bends, double* product) {
  const std::size_t last = widths_.size() - 1;
  changes_[0].setZero(inputs().rows(), widths_[0]);
  for (std::size_t layer = 1; layer <= last; ++layer) {
    setToBiases(changes_[layer], inputs().rows(), weights(direction, layer));
    addProduct(changes_[layer], viewOf(values_[layer - 1]), weights(direction, layer));
    addProduct(changes_[layer], viewOf(changes_[layer - 1]), weights(theta, layer));
    if (layer < last) {
      multiplyBySlopes(changes_[layer], layer);
    }
  }
  Matrix pulled = bends.cwiseProduct(changes_[last]);
  for (std::size_t layer = last; layer > 0; --layer) {
    addToLayer(product + offsets_[layer], values_[layer - 1], pulled, true);
    if (layer == 1) {
      break;
    }
    addToLayer(product + offsets_[layer], changes_[layer - 1], pulls_[layer], false);
    Matrix earlier = Matrix::Zero(inputs().rows(), widths_[layer - 1]);
    addProduct(earlier, viewOf(pulled), weights(theta, layer).transpose());
    addProduct(earlier, viewOf(pulls_[layer]), weights(direction, layer).transpose());
    multiplyBySlopes(earlier, layer - 1);
    // An activation's second derivative is its first times this.
    const double offset = activation_ == Activation::Tanh ? 0 : 1;
    for (Eigen::Index entry = 0; activation_ != Activation::Relu && entry < earlier.size(); ++entry) {
      const double slope = (1 - values_[layer - 1](entry)) * (values_[layer - 1](entry) + 1 - offset);
      earlier(entry) += slope == 0 ? 0
                                   : pulls_[layer - 1](entry) * (offset - 2 * values_[layer - 1](entry)) *
                                         (changes_[layer - 1](entry) / slope);
    }
    pulled.swap(earlier);
  }
}

} // namespace descent
