#include "problems/kinds.hpp"
#include "problems/pointwise.hpp"

#include <numbers>

namespace descent {
namespace {

/// ½θᵀUΛUᵀθ, where U is I or rounds of 45° turns that mix every coordinate with every other in n log n operations.
class SpectralProblem final : public PointwiseProblem {
public:
  explicit SpectralProblem(SpectralSpec spec)
      : PointwiseProblem(familyOf({spec.eigenvalues.size() <= 3 ? "x" : "x1"})->first(spec.eigenvalues.size())),
        spec_(std::move(spec)) {
    isQuadratic = true;
    workInRow = static_cast<double>(dimension()) * (spec_.isTurned ? 2 + std::bit_width(dimension()) : 2);
    knownCurvatures = spec_.eigenvalues;
  }

  double at(const double* theta, const Rows& /*rows*/, double* gradient) const override {
    z_.assign(theta, theta + dimension());
    turn(z_.data(), true);
    double value = 0;
    for (std::size_t i = 0; i < dimension(); ++i) {
      value += spec_.eigenvalues[i] * z_[i] * z_[i] / 2;
      z_[i] *= spec_.eigenvalues[i];
    }
    if (gradient != nullptr) {
      turn(z_.data(), false);
      std::ranges::copy(z_, gradient);
    }
    return value;
  }

  void addHessian(const double* /*theta*/, const Rows& rows, double* matrix) const override {
    std::vector<double> unit(dimension());
    for (std::size_t i = 0; i < dimension(); ++i) {
      unit[i] = 1;
      at(unit.data(), rows, matrix + i * dimension());
      unit[i] = 0;
    }
  }

  [[nodiscard]] std::vector<double> knownAxis(std::size_t index) const override {
    std::vector<double> axis(dimension());
    axis[index] = 1;
    turn(axis.data(), false);
    return axis;
  }

  /// The same distance along each of the bowl's axes.
  [[nodiscard]] std::vector<double> usualStart(std::uint64_t /*seed*/) const override {
    std::vector<double> start(dimension(), 1);
    turn(start.data(), false);
    return start;
  }

private:
  void turn(double* vector, bool toAxes) const {
    const int rounds = spec_.isTurned ? std::bit_width(dimension() - 1) : 0;
    const double sign = toAxes ? 1 : -1;
    for (int round = 0; round < rounds; ++round) {
      const std::size_t stride = std::size_t{1} << (toAxes ? round : rounds - 1 - round);
      for (std::size_t i = 0; i + stride < dimension(); i = (i + 1 + stride) & ~stride) {
        const double a = vector[i];
        const double b = vector[i + stride];
        vector[i] = (a + sign * b) * (std::numbers::sqrt2 / 2);
        vector[i + stride] = (b - sign * a) * (std::numbers::sqrt2 / 2);
      }
    }
  }

  SpectralSpec spec_;
  mutable std::vector<double> z_;
};

} // namespace

std::shared_ptr<const Problem> makeProblem(SpectralSpec spec) {
  return std::make_shared<SpectralProblem>(std::move(spec));
}

} // namespace descent
