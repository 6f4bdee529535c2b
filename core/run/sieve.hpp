#pragma once

#include "base/held.hpp"
#include "base/lanes.hpp"
#include "base/pair.hpp"
#include "steps/meter.hpp"

#include <bit>
#include <cstdint>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace descent {

/// Sizes are compared by the upper halves of their bits, four to a register. Those rise with a number's size, and
/// are highest for infinity and NaN.
namespace sieve {

using Sizes = std::int32_t __attribute__((vector_size(16)));

constexpr std::int32_t sizeOf(double number) {
  return static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(number) << 1U >> 33U);
}

inline constexpr std::int32_t large = sizeOf(divergenceLimit);

[[gnu::always_inline]] inline Sizes sizesAt(const double* lanes) {
  static_assert(std::endian::native == std::endian::little);
  const auto [left, right] = std::pair(std::bit_cast<Sizes>(pairAt(lanes)), std::bit_cast<Sizes>(pairAt(lanes + 2)));
  return __builtin_shufflevector(left, right, 1, 3, 5, 7) & held<0x7FFFFFFF>;
}

[[gnu::always_inline]] inline Sizes larger(Sizes a, Sizes b) { return a > b ? a : b; }

[[gnu::always_inline]] inline unsigned bitsOf(Sizes holds) {
#ifdef __wasm_simd128__
  return wasm_i32x4_bitmask(holds);
#else
  return (holds[0] & 1) | (holds[1] & 2) | (holds[2] & 4) | (holds[3] & 8);
#endif
}

/// `Count` is the number of variables, or 0 if that is known only from `points`.
template <std::size_t Count>
[[gnu::always_inline]] inline LaneSet ordinaryLanes(const Points<blockWidth>& points, const Lanes<blockWidth>& loss,
                                                    const Points<blockWidth>& gradient, std::int32_t calm, int lanes) {
  const auto among = [&](int first) {
    Sizes size = larger(sizesAt(&loss[first]), sizesAt(&points[0][first]));
    Sizes slope = sizesAt(&gradient[0][first]);
    for (std::size_t i = 1; i < (Count > 0 ? Count : points.size()); ++i) {
      size = larger(size, sizesAt(&points[i][first]));
      slope = larger(slope, sizesAt(&gradient[i][first]));
    }
    return bitsOf((slope > calm) & (larger(size, slope) < held<large>));
  };
  LaneSet ordinary = 0;
  // From the last lanes down, so that earlier bits move up by a fixed amount.
  for (int first = (lanes - 1) / 8 * 8; first >= 0; first -= 8) {
    ordinary = ordinary << 8U | among(first + 4) << 4U | among(first);
  }
  return ordinary;
}

} // namespace sieve

/// The lanes that may have failed or converged at `points`, found in one pass, so that the exact tests are put to
/// few. The others have a part of their gradient whose `sizeOf` is above `calm`, and nothing large or not finite.
template <int W>
[[gnu::always_inline]] inline LaneSet doubtfulLanes(const Points<W>& points, const Lanes<W>& loss,
                                                    const Points<W>& gradient, std::int32_t calm, int lanes) {
  if constexpr (W == 1) {
    std::int32_t size = sieve::sizeOf(loss[0]);
    std::int32_t slope = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      size = std::max(size, sieve::sizeOf(points[i][0]));
      slope = std::max(slope, sieve::sizeOf(gradient[i][0]));
    }
    return slope > calm && std::max(size, slope) < sieve::large ? 0 : 1;
  } else {
    // Most maps are of two variables, and a loop over so few costs as much as its body.
    return ~(points.size() == 2 ? sieve::ordinaryLanes<2>(points, loss, gradient, calm, lanes)
                                : sieve::ordinaryLanes<0>(points, loss, gradient, calm, lanes));
  }
}

} // namespace descent
