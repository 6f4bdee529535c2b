#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace descent {

/// eˣ to within one unit in the last place. The C library's takes one lane at a time; this has no
/// branch or table, so it vectorises, and sigmoids, Gaussians and logistic losses all wait on it.
[[gnu::always_inline]] inline double exponential(double x) {
  // Adding this rounds to a whole number, and leaves that number in the low bits.
  constexpr double rounder = 0x1.8p52;
  // ln 2 in two parts, the first short enough for k times it to be exact.
  constexpr double ln2High = 0x1.62e42fee00000p-1; // NOLINT(modernize-use-std-numbers)
  constexpr double ln2Low = 0x1.a39ef35793c76p-33;
  const auto twoToThe = [](double whole) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(whole + (rounder + 1023)) << 52U);
  };

  x = x < -750 ? -750 : x;
  x = 710 < x ? 710 : x;
  const double k = (x * std::numbers::log2e + rounder) - rounder;
  const double high = x - k * ln2High;
  const double low = k * ln2Low;
  const double r = high - low;

  // The Taylor series to r¹³, which is exact in doubles for |r| ≤ ½ ln 2, in independent pairs.
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double first = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const double second = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const double third = (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
  // What rounding drops from 1 + r is put back with the small terms.
  const double head = 1 + high;
  const double reduced = head + (((1 - head) + high) + (r2 * (first + r4 * (second + r4 * third)) - low));

  // Two factors, so that overflow and underflow happen in the last product, as they should.
  const double half = (0.5 * k + rounder) - rounder;
  return reduced * twoToThe(half) * twoToThe(k - half);
}

} // namespace descent
