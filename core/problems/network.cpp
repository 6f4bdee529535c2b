#include "base/random.hpp"
#include "formula/logarithm.hpp"
#include "problems/data.hpp"
#include "problems/perceptron.hpp"
#include "problems/pointwise.hpp"

namespace descent {
namespace {

/// Few enough rows for every layer's values to stay in cache.
constexpr std::size_t rowsAtOnce = 64;

double sigmoid(double u) { return 1 / (1 + exponential(-u)); }

/// A network's output as a function of its inputs, with its weights held.
class Prediction final : public PointwiseProblem {
public:
  Prediction(const NetworkSpec& spec, std::span<const double> theta, bool asProbability)
      : PointwiseProblem(familyOf({"x1"})->first(spec.widths[0])), theta_(theta.begin(), theta.end()),
        asProbability_(asProbability), perceptron_(spec.widths, spec.activation) {}

  double at(const double* inputs, const Rows& /*rows*/, double* gradient) const override {
    perceptron_.inputs().resize(1, static_cast<Eigen::Index>(dimension()));
    std::copy_n(inputs, dimension(), perceptron_.inputs().data());
    const double output = perceptron_.forward(theta_.data())(0);
    if (gradient != nullptr) {
      perceptron_.pulls()(0) = asProbability_ ? sigmoid(output) * sigmoid(-output) : 1;
      std::copy_n(perceptron_.backward(theta_.data(), nullptr, true).data(), dimension(), gradient);
    }
    return asProbability_ ? sigmoid(output) : output;
  }

private:
  std::vector<double> theta_;
  bool asProbability_;
  mutable Perceptron perceptron_;
};

class NetworkProblem final : public PointwiseProblem {
public:
  explicit NetworkProblem(NetworkSpec spec)
      : PointwiseProblem(familyOf({"theta1"})->first(Perceptron::parameterCount(spec.widths))), spec_(std::move(spec)),
        perceptron_(spec_.widths, spec_.activation) {
    countRows(*this, spec_);
    workInRow = 20 + static_cast<double>(dimension());
  }

  double at(const double* theta, const Rows& rows, double* gradient) const override {
    return overRows(theta, rows, [&] {
      if (gradient != nullptr) {
        perceptron_.backward(theta, gradient);
      }
    });
  }

  void addHessian(const double* theta, const Rows& rows, double* matrix) const override {
    std::vector<double> direction(dimension());
    std::ignore = overRows(theta, rows, [&] {
      perceptron_.backward(theta, nullptr);
      for (std::size_t i = 0; i < dimension(); ++i) {
        direction[i] = 1;
        perceptron_.addCurvature(theta, direction.data(), bends_, matrix + i * dimension());
        direction[i] = 0;
      }
    });
  }

  /// Weights are uniform within Glorot's bound, or He's before a ReLU, to three places so that links stay short.
  [[nodiscard]] std::vector<double> usualStart(std::uint64_t seed) const override {
    Random random(seed);
    std::vector<double> start;
    for (std::size_t layer = 1; layer < spec_.widths.size(); ++layer) {
      const int inputs = spec_.widths[layer - 1];
      const int units = spec_.widths[layer];
      const bool isRelu = spec_.activation == Activation::Relu && layer + 1 < spec_.widths.size();
      const auto bound = static_cast<std::uint32_t>(1000 * std::sqrt(6.0 / (inputs + (isRelu ? 0 : units))));
      for (int weight = 0; weight < inputs * units; ++weight) {
        start.push_back((static_cast<double>(random.below(2 * bound + 1)) - bound) / 1000);
      }
      start.resize(start.size() + units);
    }
    return start;
  }

  [[nodiscard]] std::shared_ptr<const Problem> prediction(std::span<const double> theta,
                                                          bool asProbability) const override {
    return std::make_shared<Prediction>(spec_, theta, asProbability);
  }

  [[nodiscard]] std::shared_ptr<const Problem> thinned(std::size_t count) const override {
    return rowCount > count ? thinnedProblem(spec_, count) : nullptr;
  }

private:
  /// The loss. `afterForward` is called for each group of rows, with its pulls and bends set.
  double overRows(const double* theta, const Rows& rows, const std::function<void()>& afterForward) const {
    const Columns& columns = columnsFor(spec_, rows);
    const std::size_t count = countOf(columns, rows);
    const double share =
        rows.weight * (rows.indices != nullptr ? 1 : spec_.rowWeight) / (sumsRows ? 1 : static_cast<double>(count));
    const double curvature = spec_.loss == Loss::Squared ? 2 : 1;
    double total = 0;
    for (std::size_t first = 0; first < count; first += rowsAtOnce) {
      const auto size = static_cast<Eigen::Index>(std::min(rowsAtOnce, count - first));
      const auto cell = [&](std::size_t column, Eigen::Index row) { return columns[column][rows.at(first + row)]; };
      Perceptron::Matrix& inputs = perceptron_.inputs();
      inputs.resize(size, spec_.widths[0]);
      bends_.resize(size, 1);
      for (Eigen::Index column = 0; column < inputs.cols(); ++column) {
        for (Eigen::Index row = 0; row < size; ++row) {
          inputs(row, column) = cell(column, row);
        }
      }
      const Perceptron::Matrix& outputs = perceptron_.forward(theta);
      for (Eigen::Index row = 0; row < size; ++row) {
        const double target = cell(columns.size() - 1, row);
        if (spec_.loss == Loss::Logistic) {
          // For y of 0 or 1, softplus(±p) is log(1 + eᵖ) − yp without its cancellation.
          const double sign = 1 - 2 * target;
          const double u = sign * outputs(row);
          const double decay = decayOf(u);
          total += std::max(u, 0.0) + logOfOnePlus(decay);
          perceptron_.pulls()(row) = share * sign * (u >= 0 ? 1 : decay) / (1 + decay);
          bends_(row) = share * decay / ((1 + decay) * (1 + decay));
        } else {
          const double error = outputs(row) - target;
          total += curvature / 2 * error * error;
          perceptron_.pulls()(row) = share * curvature * error;
          bends_(row) = share * curvature;
        }
      }
      afterForward();
    }
    return share * total;
  }

  NetworkSpec spec_;
  // Working memory, which no evaluation keeps anything in.
  mutable Perceptron perceptron_;
  mutable Perceptron::Matrix bends_;
};

} // namespace

std::shared_ptr<const Problem> makeProblem(NetworkSpec spec) {
  return std::make_shared<NetworkProblem>(std::move(spec));
}

} // namespace descent
