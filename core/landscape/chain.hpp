#pragma once

#include "landscape/probe.hpp"

#include <cstdint>

namespace descent {

/// A point of a contour, linked to the next. Higher ground lies on the left.
struct Link {
  Spot spot;
  int next = -1;
  std::uint16_t level = 0;
  bool isRough = false;  ///< The contour may bend sharply here.
  bool isBroken = false; ///< The function jumps past the level here instead of reaching it.
};

/// Two places with a level between their values, and the link that belongs where it is met.
struct Bracket {
  int link = 0;
  Spot from;
  Spot to;
  double excessFrom = 0; ///< The value less the level.
  double excessTo = 0;
};

/// Moves links onto their true level, and adds links where the chords between them stray.
class Refiner {
public:
  Refiner(const Surface& surface, Probe& probe, std::span<const double> levels, double tolerance,
          std::vector<Link>& links)
      : surface_(surface), probe_(probe), levels_(levels), tolerance_(tolerance), links_(links) {}

  void solve(std::span<const Bracket> brackets);
  void subdivide();

private:
  /// Returns the links whose chords are new.
  std::vector<int> splitStrayChords(const std::vector<int>& chords);

  const Surface& surface_;
  Probe& probe_;
  std::span<const double> levels_;
  double tolerance_;
  std::vector<Link>& links_;
};

} // namespace descent
