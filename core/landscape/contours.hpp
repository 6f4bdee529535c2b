#pragma once

#include "landscape/surface.hpp"

#include <cstdint>

namespace descent {

/// Joined lines, end to end in one array. A closed line repeats its first point.
struct Contours {
  std::vector<double> points;        ///< x, y, x, y…
  std::vector<std::uint32_t> ends;   ///< Where in `points` each line ends.
  std::vector<std::uint32_t> levels; ///< Each line's index among the levels.
};

/// Traces all levels (in rising order) in one pass, to within `tolerance` cells of the true lines.
Contours traceContours(Surface surface, std::span<const double> levels, double tolerance);

} // namespace descent
