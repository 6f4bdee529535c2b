#include "landscape/curve.hpp"

#include "landscape/levels.hpp"
#include "landscape/surface.hpp"
#include "problems/evaluate.hpp"

namespace descent {
namespace {

/// Follows the steeper half of an interval: a slope flattens out, but a jump or a pole does not.
template <class Function> bool jumpsBetween(Function valueAt, double left, double right) {
  double leftValue = valueAt(left);
  double rightValue = valueAt(right);
  const double gap = std::abs(rightValue - leftValue);
  for (int round = 0; round < 24; ++round) {
    const double middle = (left + right) / 2;
    const double value = valueAt(middle);
    const bool leftIsSteeper = std::abs(value - leftValue) > std::abs(rightValue - value);
    (leftIsSteeper ? right : left) = middle;
    (leftIsSteeper ? rightValue : leftValue) = value;
    if (std::abs(rightValue - leftValue) < gap / 4) {
      return false;
    }
  }
  return true;
}

} // namespace

Curve sampleCurve(const Problem& problem, std::span<const double> origin, std::span<const double> direction,
                  double from, double to, int count, const Rows& rows) {
  Sampler sampler(problem, origin, rows);
  const auto fill = [&](std::span<const double> ts, std::span<double> values) {
    const auto along = [&](std::size_t index, std::size_t i) { return origin[i] + ts[index] * direction[i]; };
    sampler.sampleAt(ts.size(), false, along,
                     [&](std::size_t index, double value, auto&, int) { values[index] = value; });
  };
  const auto valueAt = [&](double t) {
    double value = 0;
    fill({&t, 1}, {&value, 1});
    return value;
  };
  std::vector<double> ts(count);
  std::vector<double> values(count);
  std::ranges::generate(ts, [&, index = 0]() mutable { return Surface::along(from, to, index++, count); });
  fill(ts, values);

  // With few samples every gap is wide, and there are few only where they are costly.
  const bool looksForJumps = count > 64;
  const Spread spread(values);
  Curve curve{
      .points = {}, .low = spread.sample.empty() ? 0 : spread.low, .high = spread.sample.empty() ? 1 : spread.high};
  for (int index = 0; index < count; ++index) {
    const double gap = index > 0 ? std::abs(values[index] - values[index - 1]) : 0;
    if (looksForJumps && std::isfinite(gap) && gap > (curve.high - curve.low) / 16 &&
        jumpsBetween(valueAt, ts[index - 1], ts[index])) {
      curve.points.insert(curve.points.end(), {ts[index], NAN});
    }
    curve.points.insert(curve.points.end(), {ts[index], std::isfinite(values[index]) ? values[index] : NAN});
  }
  return curve;
}

} // namespace descent
