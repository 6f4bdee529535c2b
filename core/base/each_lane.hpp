#pragma once

#include <cstddef>

namespace descent {

/// Calls `body(lane)` for `count` lanes, rounded up to a multiple of 8, in one vectorised pass. No lane
/// may read what another writes: compilers cannot prove that of arrays, and are told it here.
template <class Body> [[gnu::always_inline]] inline void eachLane(int count, Body body) {
  const std::size_t padded = (static_cast<std::size_t>(count) + 7) / 8 * 8;
#ifdef __clang__
#pragma clang loop vectorize(assume_safety) interleave_count(4) unroll(disable)
#endif
  for (std::size_t lane = 0; lane < padded; ++lane) {
    body(lane);
  }
}

/// The same, for the first `count` of W lanes.
template <int W, class Body> [[gnu::always_inline]] inline void eachLane(int count, Body body) {
  if constexpr (W == 1) {
    body(0);
  } else if constexpr (W == 2) {
    body(0);
    body(1);
  } else {
    static_assert(W % 8 == 0);
    eachLane(count, [&](std::size_t lane) { body(static_cast<int>(lane)); });
  }
}

} // namespace descent
