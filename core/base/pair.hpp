#pragma once

#include <cstdint>
#include <cstring>

namespace descent {

/// Two lanes in one register, for the few things that compilers will not vectorise well unaided.
using Pair = double __attribute__((vector_size(16)));
using PairOfBits = std::uint64_t __attribute__((vector_size(16)));

[[gnu::always_inline]] inline Pair pairAt(const double* lanes) {
  Pair pair;
  std::memcpy(&pair, lanes, sizeof pair);
  return pair;
}

[[gnu::always_inline]] inline void setPair(double* lanes, Pair pair) { std::memcpy(lanes, &pair, sizeof pair); }

} // namespace descent
