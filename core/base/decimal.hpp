#pragma once

#include <cmath>

namespace descent {

/// Dividing by an exact power gives the double that the decimal would be typed as.
inline double timesTenTo(double value, double exponent) {
  return exponent < 0 ? value / std::pow(10, -exponent) : value * std::pow(10, exponent);
}

/// The nearest decimal whose last digit stands for no more than `grain`.
inline double tidy(double value, double grain) {
  const double exponent = std::floor(std::log10(grain));
  // Past this a power of ten is not exact.
  return std::abs(exponent) <= 22 ? timesTenTo(std::round(timesTenTo(value, -exponent)), exponent) : value;
}

} // namespace descent
