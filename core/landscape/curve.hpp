#pragma once

#include "problems/problem.hpp"

namespace descent {

/// A function of one number, ready to draw.
struct Curve {
  std::vector<double> points; ///< t, value, t, value…, with NaN values where the line must break.
  double low = 0;             ///< The range worth showing.
  double high = 1;
};

/// J(origin + t·direction), for `count` values of t from `from` to `to`.
Curve sampleCurve(const Problem& problem, std::span<const double> origin, std::span<const double> direction,
                  double from, double to, int count, const Rows& rows = {});

} // namespace descent
