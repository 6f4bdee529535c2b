#include "run/ending.hpp"

#include "base/spectrum.hpp"
#include "base/vector.hpp"
#include "problems/evaluate.hpp"

namespace descent {
namespace {

/// Leaves `system` holding the Hessian at `point`, scaled to a unit diagonal.
std::optional<std::vector<double>> newtonStep(const Problem& problem, std::span<const double> point, Spectrum& system,
                                              std::span<const double> constants = {}) {
  const Evaluation here = evaluate(problem, point, true, constants);
  system.load<1>(spread<1>(here.hessian), 0);
  system.scaleToUnitDiagonal();
  if (!system.decompose() || system.isSingular()) {
    return {};
  }
  Points<1> step = zeros<1>(point.size());
  system.project<1>(spread<1>(here.gradient), 0);
  system.solveNegated<1>(step, 0);
  return laneOf<1>(step, 0);
}

/// Past this many, eigenvectors take a noticeable time.
constexpr std::size_t manyVariables = 200;

/// By conjugate gradients, which finds none unless the Hessian is positive definite, as it is where a search ends.
std::optional<std::vector<double>> iteratedNewtonStep(const Problem& problem, std::span<const double> point,
                                                      std::span<const double> constants) {
  const Evaluation here = evaluate(problem, point, true, constants);
  const std::size_t n = point.size();
  Vector step(n);
  Vector rest = scaled(-1, here.gradient);
  Vector direction = rest;
  const double first = inner(rest, rest);
  double left = first;
  for (std::size_t round = 0; round < n && left > 1e-12 * first; ++round) {
    Vector pushed;
    for (std::size_t row = 0; row < n; ++row) {
      pushed.push_back(inner({&here.hessian[row * n], n}, direction));
    }
    const double curvature = inner(direction, pushed);
    if (!(curvature > 0)) {
      return {};
    }
    step = moved(step, left / curvature, direction);
    rest = moved(rest, -left / curvature, pushed);
    const double before = std::exchange(left, inner(rest, rest));
    direction = moved(rest, left / before, direction);
  }
  return left <= 1e-12 * first ? std::optional(step) : std::nullopt;
}

Ending bySigns(double least, double most) {
  if (least > 0) {
    return Ending::Minimum;
  }
  return most < 0 ? Ending::Maximum : Ending::Saddle;
}

} // namespace

Ending classify(const Problem& problem, std::span<const double> point) {
  if (const std::vector<double>& known = problem.knownCurvatures; !known.empty()) {
    const auto [least, most] = std::ranges::minmax(known);
    if (std::ranges::contains(known, 0.0)) {
      return Ending::Flat;
    }
    return bySigns(least, most);
  }
  Spectrum system(point.size());
  auto landing = newtonStep(problem, point, system);
  if (!landing || system.values.cwiseAbs().minCoeff() < 1e-12 * system.largestSize()) {
    return Ending::Flat;
  }
  const Eigen::ArrayXd before = system.values;
  if (!problem.isQuadratic) {
    std::ranges::transform(*landing, point, landing->begin(), std::plus{});
    // The same scaling on both sides, or a change in the curvature would be scaled away.
    const Eigen::VectorXd scale = system.scale;
    system.load<1>(spread<1>(evaluate(problem, *landing).hessian), 0);
    system.scale = scale;
    if (!system.decompose() || ((system.values.array() - before).abs() > 0.1 * before.abs()).any()) {
      return Ending::Flat;
    }
  }
  return bySigns(before.minCoeff(), before.maxCoeff());
}

bool isNewtonStepWithin(const Problem& problem, std::span<const double> point, double tolerance,
                        std::span<const double> constants) {
  const auto step = point.size() > manyVariables ? iteratedNewtonStep(problem, point, constants) : [&] {
    Spectrum system(point.size());
    return newtonStep(problem, point, system, constants);
  }();
  return step && std::ranges::equal(*step, point, [&](double move, double coordinate) {
           return std::abs(move) <= tolerance * std::max(1.0, std::abs(coordinate));
         });
}

} // namespace descent
