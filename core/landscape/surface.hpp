#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace descent {

class Problem;

struct Window {
  double xMin = -1;
  double xMax = 1;
  double yMin = -1;
  double yMax = 1;
};

/// A place on a grid, in cells from its first node.
struct Spot {
  double u = 0;
  double v = 0;

  [[nodiscard]] Spot towards(Spot other, double share) const {
    return {u + share * (other.u - u), v + share * (other.v - v)};
  }
  bool operator==(const Spot&) const = default;
};

/// The objective at the nodes of a grid, edges included, row after row from `yMin`.
/// With more than two variables, it is the slice through `base`.
struct Surface {
  Surface(const Problem& sampled, Window area, int columns, int rows, std::span<const double> through);

  [[nodiscard]] double x(double u) const { return along(window.xMin, window.xMax, u, nx); }
  [[nodiscard]] double y(double v) const { return along(window.yMin, window.yMax, v, ny); }
  [[nodiscard]] bool covers(Spot spot) const {
    return spot.u >= 0 && spot.v >= 0 && spot.u <= nx - 1 && spot.v <= ny - 1;
  }

  static double along(double low, double high, double cells, int nodes) {
    return cells == nodes - 1 ? high : low + (high - low) * (cells / (nodes - 1));
  }

  const Problem* problem;
  Window window;
  int nx;
  int ny;
  std::vector<double> base;
  std::vector<double> values;
};

} // namespace descent
