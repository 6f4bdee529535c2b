#include "survey/theory.hpp"

#include "explain/local.hpp"

#include <functional>
#include <numbers>

namespace descent {
namespace {

/// The least and greatest curvature of a convex quadratic. Along a level axis nothing moves, so it is left out.
using Curvatures = std::pair<double, double>;

std::optional<Curvatures> curvaturesOf(const Problem& problem, const Setup& setup) {
  const RunSpec& spec = setup.spec;
  const bool isNoisy = spec.batch && !Batches::isWhole(*spec.batch, problem.rowCount);
  if (!problem.isQuadratic || isNoisy || !analysableStepSize(spec)) {
    return {};
  }
  const Vector values = Axes(evaluate(problem, setup.start, true, setup.constants).hessian).values;
  if (values.empty() || values.back() <= 0 || values.front() < -1e-12 * values.back()) {
    return {};
  }
  return Curvatures(*std::ranges::upper_bound(values, 1e-12 * values.back()), values.back());
}

double rateOf(const RunSpec& spec, double lr, Curvatures curvatures) {
  return std::max(spec.method->contraction(lr, spec.settings, curvatures.first),
                  spec.method->contraction(lr, spec.settings, curvatures.second));
}

double limitOf(const RunSpec& spec, Curvatures curvatures) {
  return std::min(stabilityLimit(spec, curvatures.first), stabilityLimit(spec, curvatures.second));
}

/// By golden section, for a function that falls and then rises.
double lowestPoint(double low, double high, const std::function<double(double)>& height) {
  constexpr double share = std::numbers::phi - 1;
  double inner = low + share * (high - low);
  double innerHeight = height(inner);
  for (int round = 0; round < 64; ++round) {
    const double other = high + share * (low - high);
    if (const double otherHeight = height(other); otherHeight < innerHeight) {
      high = std::exchange(inner, other);
      innerHeight = otherHeight;
    } else {
      low = std::exchange(high, other);
    }
  }
  return inner;
}

double bestStepSize(const RunSpec& spec, Curvatures curvatures) {
  return lowestPoint(0, limitOf(spec, curvatures), [&](double lr) { return rateOf(spec, lr, curvatures); });
}

} // namespace

std::optional<double> stabilityLimit(const Problem& problem, const Setup& setup) {
  const auto curvatures = curvaturesOf(problem, setup);
  const double limit = curvatures ? limitOf(setup.spec, *curvatures) : 0;
  return limit > 0 ? std::optional(limit) : std::nullopt;
}

std::optional<Theory> theoryOf(const Problem& problem, const Sweep& sweep) {
  const bool isAcross = sweep.x.knob.place == Knob::Place::StepSize;
  const SweepAxis& other = isAcross ? sweep.y : sweep.x;
  if ((isAcross ? sweep.x : sweep.y).knob.place != Knob::Place::StepSize || other.knob.isWhole()) {
    return {};
  }
  const auto setupAt = [&](double value) { return isAcross ? sweep.setupAt(1, value) : sweep.setupAt(value, 1); };
  const auto add = [&](Vector& points, double lr, double value) {
    points.push_back(isAcross ? lr : value);
    points.push_back(isAcross ? value : lr);
  };
  const bool isBeta = other.knob.key == "beta";
  const auto shared = curvaturesOf(problem, setupAt(other.range.min));
  Theory theory;
  for (const double value : spreadOver(other.range, 65, false)) {
    const Setup setup = setupAt(value);
    if (const auto curvatures = other.knob.place == Knob::Place::Constant ? curvaturesOf(problem, setup) : shared) {
      add(theory.boundary, limitOf(setup.spec, *curvatures), value);
      if (!isBeta) {
        add(theory.optimum, bestStepSize(setup.spec, *curvatures), value);
      }
    }
  }
  if (isBeta && shared) {
    RunSpec spec;
    const auto bestRate = [&](double beta) {
      spec = setupAt(beta).spec;
      return rateOf(spec, bestStepSize(spec, *shared), *shared);
    };
    const double beta = lowestPoint(0, 1, bestRate);
    theory.rate = bestRate(beta);
    add(theory.optimum, bestStepSize(spec, *shared), beta);
  }
  return theory.boundary.empty() ? std::nullopt : std::optional(theory);
}

} // namespace descent
