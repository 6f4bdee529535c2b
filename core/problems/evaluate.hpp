#pragma once

#include "problems/problem.hpp"

namespace descent {

/// Evaluates any number of points, a block of lanes at a time. `place(index, point, lane)` sets the
/// coordinates that differ from `base`, and `take(index, value, gradient, lane)` receives the result.
class Sampler {
public:
  Sampler(const Problem& problem, std::span<const double> base, const Rows& rows = {})
      : objective_(problem.objective<blockWidth>()), rows_(rows), theta_(spread<blockWidth>(base)), gradient_(theta_) {}

  template <class Place, class Take> void sample(std::size_t count, bool withGradient, Place place, Take take) {
    for (std::size_t first = 0; first < count; first += blockWidth) {
      const int lanes = static_cast<int>(std::min<std::size_t>(blockWidth, count - first));
      for (int lane = 0; lane < lanes; ++lane) {
        place(first + lane, theta_, lane);
      }
      objective_->lanesInUse = lanes;
      if (withGradient) {
        objective_->gradient(theta_, rows_, value_, gradient_);
      } else {
        objective_->value(theta_, rows_, value_);
      }
      for (int lane = 0; lane < lanes; ++lane) {
        take(first + lane, value_[lane], gradient_, lane);
      }
    }
  }

  /// The same, where `coordinate(index, i)` gives the whole of each point.
  template <class Coordinate, class Take>
  void sampleAt(std::size_t count, bool withGradient, Coordinate coordinate, Take take) {
    const auto place = [&](std::size_t index, Points<blockWidth>& theta, int lane) {
      for (std::size_t i = 0; i < theta.size(); ++i) {
        theta[i][lane] = coordinate(index, i);
      }
    };
    sample(count, withGradient, place, take);
  }

private:
  std::unique_ptr<Objective<blockWidth>> objective_;
  Rows rows_;
  Points<blockWidth> theta_;
  Points<blockWidth> gradient_;
  Lanes<blockWidth> value_ = Lanes<blockWidth>::Zero();
};

struct Evaluation {
  double value = 0;
  std::vector<double> gradient;
  std::vector<double> hessian;
};

inline Evaluation evaluate(const Problem& problem, std::span<const double> point, bool withHessian = true,
                           std::span<const double> constants = {}) {
  const auto objective = problem.objective<1>();
  const Points<1> held = spread<1>(constants);
  objective->useConstants(held);
  const Points<1> theta = spread<1>(point);
  Lanes<1> value;
  Points<1> gradient = theta;
  Points<1> hessian = zeros<1>(withHessian ? point.size() * point.size() : 0);
  objective->gradient(theta, {}, value, gradient);
  if (withHessian) {
    objective->curvature(Curvature::Hessian, theta, {}, hessian);
  }
  // The formula for a derivative may well have a value where the function has none, as 1/x does for log x.
  if (std::isnan(value[0])) {
    std::ranges::fill(gradient, value);
    std::ranges::fill(hessian, value);
  }
  return {value[0], laneOf<1>(gradient, 0), laneOf<1>(hessian, 0)};
}

} // namespace descent
