#pragma once

#include "formula/exponential.hpp"

#include <limits>

namespace descent {

/// A positive, normal x on the way to ln x, to within one unit in the last place. Like `Power`, it has no branch.
struct Logarithm {
  /// x is 2ᵏ(1 + f), with 1 + f between √½ and √2, and ln(1 + f) is 2 artanh s.
  double k = 0;
  double f = 0;
  double s = 0;

  [[gnu::always_inline]] static Logarithm of(double x) {
    constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
    constexpr auto least = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
    constexpr std::uint64_t fraction = (std::uint64_t{1} << 52U) - 1;
    const std::uint64_t bits = std::bit_cast<std::uint64_t>(x) + held<one - least>;
    const double f = std::bit_cast<double>((bits & held<fraction>)+held<least>) - held<1.0>;
    return {std::bit_cast<double>((bits >> 52U) | held<std::bit_cast<std::uint64_t>(0x1p52)>) - held<0x1p52 + 1023>, f,
            f / (held<2.0> + f)};
  }

  [[gnu::always_inline]] static double seriesOf(double s) {
    const double z = s * s;
    const double z2 = z * z;
    const double z4 = z2 * z2;
    const double first = (held<2.0 / 3> + z * held<2.0 / 5>)+z2 * (held<2.0 / 7> + z * held<2.0 / 9>);
    const double second = (held<2.0 / 11> + z * held<2.0 / 13>)+z2 * (held<2.0 / 15> + z * held<2.0 / 17>);
    return z * (first + z4 * (second + z4 * (held<2.0 / 19> + z * held<2.0 / 21>)));
  }

  /// ln x + `small`, arranged round f − f²/2, which keeps rounding to the small terms.
  [[nodiscard, gnu::always_inline]] double finish(double series, double small = 0) const {
    const double half = held<0.5> * f * f;
    return k * held<exponent::ln2High> + (f - (half - (s * (half + series) + (k * held<exponent::ln2Low> + small))));
  }
};

[[gnu::noinline]] inline double logarithm(double x) {
  using Limits = std::numeric_limits<double>;
  if (x <= 0 || !std::isfinite(x)) {
    return std::log(x);
  }
  const bool isTiny = x < Limits::min();
  Logarithm parts = Logarithm::of(isTiny ? x * 0x1p60 : x);
  parts.k -= isTiny ? 60 : 0;
  return parts.finish(Logarithm::seriesOf(parts.s));
}

/// What rounding drops from 1 + c, as a share of it.
[[gnu::always_inline]] inline double droppedFromOnePlus(double c) {
  const double sum = held<1.0> + c;
  return (c - (sum - held<1.0>)) / sum;
}

/// ln(1 + c) for c from 0 to 1.
[[gnu::noinline]] inline double logOfOnePlus(double c) {
  const Logarithm parts = Logarithm::of(1 + c);
  return parts.finish(Logarithm::seriesOf(parts.s), droppedFromOnePlus(c));
}

} // namespace descent
