#pragma once

#include "base/held.hpp"

#include <cmath>

namespace descent {

/// `?:` in a form that stands-in for doubles can overload.
inline double choose(bool holds, double a, double b) { return holds ? a : b; }

/// tanh a to within two units in the last place, with no branch. `decay` is exp(−|2a|), which its derivative needs too.
template <class T> [[gnu::always_inline]] inline T hyperbolicTangent(const T& a, const T& decay) {
  using std::abs, std::copysign;
  // Near 0, 1 − decay would cancel. There Lambert's continued fraction, cut off after 17, is exact in doubles.
  const T x = abs(a);
  const T z = x * x;
  const T top = (held<11486475.0> + z * held<810810.0>)+z * z * (held<12870.0> + z * held<44.0>);
  const T bottom =
      (held<34459425.0> + z * held<16216200.0>)+z * z * (held<945945.0> + z * (held<13860.0> + z * held<45.0>));
  const T one = held<1.0>;
  const auto isSmall = x < held<0.75>;
  return copysign(
      choose(isSmall, x, one) - choose(isSmall, x * z * top, decay + decay) / choose(isSmall, bottom, one + decay), a);
}

} // namespace descent
