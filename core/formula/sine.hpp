#pragma once

#include "base/held.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace descent {

/// Past this size, a `Wave` would lose digits in taking away multiples of π/2.
inline constexpr double largestPlainAngle = 1e6;

/// An angle on the way to its sine and cosine, each to within one unit in the last place. It has no branch, so it
/// vectorises. It comes in three short stages, since a processor cannot overlap the lanes of one long one.
struct Wave {
  /// The angle is a whole number of quarter turns, in the low bits of `turns`, and then `r` + `rest`.
  double turns = 0;
  double r = 0;
  double rest = 0;
  /// The higher terms of the two series.
  double odd = 0;
  double even = 0;

  [[gnu::always_inline]] static Wave reduce(double x) {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    constexpr double rounder = 0x1.8p52;
    // π/2 in three parts, the first two short enough for k times them to be exact.
    constexpr double quarterHigh = 0x1.921fb544p0;
    constexpr double quarterMiddle = 0x1.0b4611a6p-34;
    constexpr double quarterLow = 0x1.3198a2e037073p-69;
    const double shifted = x * held<2 * std::numbers::inv_pi> + held<rounder>;
    const double k = shifted - held<rounder>;
    const double high = x - k * held<quarterHigh>;
    const double middle = k * held<quarterMiddle>;
    const double rough = high - middle;
    return {shifted, rough, ((high - rough) - middle) - k * held<quarterLow>};
  }

  /// The Taylor series to r¹⁷ and r¹⁶, which are exact in doubles for |r| ≤ π/4, in independent pairs.
  [[nodiscard, gnu::always_inline]] Wave expand() const {
    const double angle = r + rest;
    const double z = angle * angle;
    const double z2 = z * z;
    const double z4 = z2 * z2;
    return {turns, angle, (r - angle) + rest,
            ((held<1.0 / 120> - z * held<1.0 / 5040>)+z2 * (held<1.0 / 362880> - z * held<1.0 / 39916800>)) +
                z4 * ((held<1.0 / 6227020800> - z * held<1.0 / 1307674368000>)+z2 * held<1.0 / 355687428096000>),
            ((held<1.0 / 24> - z * held<1.0 / 720>)+z2 * (held<1.0 / 40320> - z * held<1.0 / 3628800>)) +
                z4 * ((held<1.0 / 479001600> - z * held<1.0 / 87178291200>)+z2 * held<1.0 / 20922789888000>)};
  }

  /// The sine of the angle with so many more quarter turns.
  [[nodiscard, gnu::always_inline]] double finish(unsigned quarters) const {
    const double z = r * r;
    const double half = held<0.5> * z;
    const double head = held<1.0> - half;
    const double sine = r + ((r * z) * (z * odd - held<1.0 / 6>)+rest * head);
    const double cosine = head + (((held<1.0> - head) - half) + (z * z * even - r * rest));
    const std::uint64_t quadrant = std::bit_cast<std::uint64_t>(turns) + quarters;
    const double size = (quadrant & 1U) == 0 ? sine : cosine;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) ^ (quadrant >> 1U << 63U));
  }
};

[[gnu::noinline]] inline double sine(double x) {
  return std::abs(x) > largestPlainAngle ? std::sin(x) : Wave::reduce(x).expand().finish(0);
}

[[gnu::noinline]] inline double cosine(double x) {
  return std::abs(x) > largestPlainAngle ? std::cos(x) : Wave::reduce(x).expand().finish(1);
}

} // namespace descent
