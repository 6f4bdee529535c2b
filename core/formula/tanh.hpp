#pragma once

#include "base/held.hpp"

#include <cmath>

namespace descent {

/// tanh a to within two units in the last place, with no branch. `decay` is exp(−|2a|), which its derivative needs too.
[[gnu::always_inline]] inline double hyperbolicTangent(double a, double decay) {
  // Near 0, 1 − decay would cancel. There Lambert's continued fraction, cut off after 17, is exact in doubles.
  const double x = std::abs(a);
  const double z = x * x;
  const double top = (held<11486475.0> + z * held<810810.0>)+z * z * (held<12870.0> + z * held<44.0>);
  const double bottom =
      (held<34459425.0> + z * held<16216200.0>)+z * z * (held<945945.0> + z * (held<13860.0> + z * held<45.0>));
  const double one = held<1.0>;
  const bool isSmall = x < held<0.75>;
  return std::copysign((isSmall ? x : one) - (isSmall ? x * z * top : decay + decay) / (isSmall ? bottom : one + decay),
                       a);
}

} // namespace descent
