#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

/// Arithmetic on single vectors, for code whose size matters more than its speed.
namespace descent {

using Vector = std::vector<double>;

inline double inner(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double lengthOf(std::span<const double> a) {
  return std::accumulate(a.begin(), a.end(), 0.0, [](double sum, double part) { return std::hypot(sum, part); });
}

/// a + factor·b
inline Vector moved(std::span<const double> a, double factor, std::span<const double> b) {
  Vector sum(a.size());
  std::ranges::transform(a, b, sum.begin(), [&](double x, double y) { return x + factor * y; });
  return sum;
}

inline Vector scaled(double factor, std::span<const double> a) { return moved(Vector(a.size()), factor, a); }

} // namespace descent
