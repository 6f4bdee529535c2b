#pragma once

#include "landscape/surface.hpp"
#include "run/run.hpp"

namespace descent {

/// Whether the whole of a path is worth showing. Otherwise only its start is.
inline bool settles(const Run& run) {
  const std::vector<double>& loss = run.history().loss;
  return run.status() != Status::Diverged && !loss.empty() && loss.back() <= loss.front();
}

/// Finds a window round a start and other points. Each has its first two coordinates, or its only one.
class Framing {
public:
  explicit Framing(std::span<const double> start)
      : size_(std::max(1.0, sizeOf(start))), box_{start[0], start[0], second(start), second(start)} {}

  void include(std::span<const double> point) {
    box_ = {std::min(box_.xMin, point[0]), std::max(box_.xMax, point[0]), std::min(box_.yMin, second(point)),
            std::max(box_.yMax, second(point))};
  }

  /// Does not chase a run that blows up.
  void include(const Run& run) {
    // A run still falling at its end may be on its way to infinity.
    const double reach = (run.status() == Status::Converged ? 1e4 : 20) * size_;
    for (std::size_t index = 0; index < run.pointCount(); ++index) {
      if (index > 0 && (!settles(run) || sizeOf(run.point(index)) > reach)) {
        break;
      }
      include(run.point(index));
    }
  }

  /// The margin is a `share` of the longer side. A unit of x counts for `stretch` units of y.
  [[nodiscard]] std::array<double, 4> window(double share, double stretch = 1) const {
    const double extent = std::max(stretch * (box_.xMax - box_.xMin), box_.yMax - box_.yMin);
    const double margin = extent > 1e-6 * size_ ? share * extent : 2 * size_;
    return {box_.xMin - margin / stretch, box_.xMax + margin / stretch, box_.yMin - margin, box_.yMax + margin};
  }

private:
  static double second(std::span<const double> point) { return point.size() > 1 ? point[1] : 0; }
  static double sizeOf(std::span<const double> point) { return std::max(std::abs(point[0]), std::abs(second(point))); }

  double size_;
  Window box_;
};

} // namespace descent
