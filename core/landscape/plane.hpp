#pragma once

#include "landscape/surface.hpp"

#include <array>
#include <memory>

namespace descent {

/// The points origin + a·axes[0] + b·axes[1].
struct Plane {
  std::vector<double> origin;
  std::array<std::vector<double>, 2> axes;
};

/// A problem as a function of a plane's a and b.
std::shared_ptr<const Problem> sliceOf(std::shared_ptr<const Problem> problem, Plane plane);

/// The piecewise cubic through a grid of at least 4 × 4 values, row after row. It is exact for a quadratic, which it
/// `extends` beyond the window; otherwise it is level there.
std::shared_ptr<const Problem> interpolantOf(Window window, int columns, std::vector<double> values, bool extends);

struct Principal {
  std::array<std::vector<double>, 2> axes;
  std::array<double, 2> shares{}; ///< Of the points' variance.
};

/// The two directions in which points vary most.
Principal principalAxes(std::vector<std::vector<double>> points);

} // namespace descent
