#include "landscape/probe.hpp"

#include "problems/evaluate.hpp"

namespace descent {

struct Probe::Engines {
  Sampler sampler;
  std::unique_ptr<Objective<1>> single;
};

Probe::Probe(const Surface& surface)
    : surface_(surface),
      engines_(std::make_unique<Engines>(Sampler(*surface.problem, surface.base), surface.problem->objective<1>())) {}

Probe::~Probe() = default;

void Probe::evaluateSpots() {
  values_.resize(spots_.size());
  const auto place = [&](std::size_t index, auto& theta, int lane) {
    theta[0][lane] = surface_.x(spots_[index].u);
    theta[1][lane] = surface_.y(spots_[index].v);
  };
  engines_->sampler.sample(spots_.size(), false, place,
                           [&](std::size_t index, double value, auto&, int) { values_[index] = value; });
}

Probe::Pass Probe::passIn(Spot corner) {
  const std::size_t n = surface_.base.size();
  if (constexpr std::size_t mostVariables = 50; n > mostVariables) {
    spots_ = {{corner.u + 0.5, corner.v + 0.5}};
    evaluateSpots();
    return {values_[0], false};
  }
  const double width = surface_.x(1) - surface_.x(0);
  const double height = surface_.y(1) - surface_.y(0);
  Points<1> theta = spread<1>(surface_.base);
  Points<1> gradient = theta;
  Points<1> hessian = zeros<1>(n * n);
  Lanes<1> value;
  Spot spot{corner.u + 0.5, corner.v + 0.5};
  double middle = 0;
  for (int round = 0; round < 8; ++round) {
    theta[0][0] = surface_.x(spot.u);
    theta[1][0] = surface_.y(spot.v);
    engines_->single->gradient(theta, {}, value, gradient);
    engines_->single->curvature(Curvature::Hessian, theta, {}, hessian);
    middle = round == 0 ? value[0] : middle;
    const double xx = hessian[0][0];
    const double xy = hessian[1][0];
    const double yy = hessian[n + 1][0];
    const double determinant = xx * yy - xy * xy;
    const double du = (xy * gradient[1][0] - yy * gradient[0][0]) / determinant / width;
    const double dv = (xy * gradient[0][0] - xx * gradient[1][0]) / determinant / height;
    spot = {spot.u + du, spot.v + dv};
    const bool isNear = std::abs(spot.u - corner.u - 0.5) < 1.5 && std::abs(spot.v - corner.v - 0.5) < 1.5;
    if (!isNear || !(determinant < 0)) {
      break;
    }
    if (std::abs(du) + std::abs(dv) < 1e-6) {
      return {value[0], true};
    }
  }
  return {middle, false};
}

} // namespace descent
