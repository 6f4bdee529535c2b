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

namespace sieve {

[[gnu::always_inline]] inline unsigned bitsOf(PairOfBits holds) {
#ifdef __wasm_simd128__
  return wasm_i64x2_bitmask(std::bit_cast<v128_t>(holds));
#else
  return (holds[0] & 1) | (holds[1] & 2);
#endif
}

/// Just under the square of the size at which a run has diverged.
inline constexpr double large = 0.99 * divergenceLimit * divergenceLimit;

/// `Size` is the number of variables, or 0 if that is known only from `points`.
template <std::size_t Size>
[[gnu::always_inline]] inline LaneSet ordinaryLanes(const Points<blockWidth>& points, const Lanes<blockWidth>& loss,
                                                    const Points<blockWidth>& gradient, double calm, int count) {
  // More at once would not fit in registers.
  constexpr int pairs = 2;
  const auto eachPair = [](auto body) { body(0), body(1); };
  LaneSet ordinary = 0;
  // From the last lanes down, so that earlier bits move up by a fixed amount.
  for (int first = (count - 1) / (2 * pairs) * (2 * pairs); first >= 0; first -= 2 * pairs) {
    const auto square = [&](const Lanes<blockWidth>& lanes, int pair) {
      const Pair values = pairAt(lanes.data() + first + std::ptrdiff_t{2} * pair);
      return values * values;
    };
    std::array<Pair, pairs> size;
    std::array<Pair, pairs> steepness;
    eachPair([&](int pair) {
      size[pair] = square(loss, pair) + square(points[0], pair);
      steepness[pair] = square(gradient[0], pair);
    });
    for (std::size_t i = 1; i < (Size > 0 ? Size : points.size()); ++i) {
      eachPair([&](int pair) {
        size[pair] += square(points[i], pair);
        steepness[pair] += square(gradient[i], pair);
      });
    }
    unsigned bits = 0;
    eachPair([&](int pair) {
      bits |= bitsOf(std::bit_cast<PairOfBits>((steepness[pair] > calm) & (size[pair] + steepness[pair] < held<large>)))
              << (2 * pair);
    });
    ordinary = ordinary << (2 * pairs) | bits;
  }
  return ordinary;
}

} // namespace sieve

/// The lanes that may have failed or converged at `points`, found in one pass, so that the exact tests
/// are put to few. The others have a squared gradient above `calm`, and nothing large or not finite.
template <int W>
[[gnu::always_inline]] inline LaneSet doubtfulLanes(const Points<W>& points, const Lanes<W>& loss,
                                                    const Points<W>& gradient, double calm, int count) {
  if constexpr (W == 1) {
    const double steepness = dot<W>(gradient, gradient)[0];
    return steepness > calm && loss[0] * loss[0] + dot<W>(points, points)[0] + steepness < sieve::large ? 0 : 1;
  } else {
    // Most maps are of two variables, and a loop over so few costs as much as its body.
    return ~(points.size() == 2 ? sieve::ordinaryLanes<2>(points, loss, gradient, calm, count)
                                : sieve::ordinaryLanes<0>(points, loss, gradient, calm, count));
  }
}

} // namespace descent
