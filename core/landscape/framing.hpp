#pragma once

#include "landscape/surface.hpp"
#include "run/run.hpp"

namespace descent {

/// Finds a window round the start and the runs' paths that does not chase a run that blows up.
class Framing {
public:
  Framing(const Problem& problem, std::span<const double> start)
      : start_(start), startLoss_(evaluate(problem, start, false).value),
        box_{start[0], start[0], second(start), second(start)} {}

  void include(const Run& run) {
    if (run.pointCount() == 0) {
      return;
    }
    const std::vector<double>& loss = run.history().loss;
    const bool settles = run.status() != Status::Diverged && !loss.empty() && loss.back() <= startLoss_;
    // A run still falling at its end may be on its way to infinity.
    const double reach =
        (run.status() == Status::Converged ? 1e4 : 20) * std::max({1.0, std::abs(start_[0]), std::abs(second(start_))});
    for (std::size_t index = 0; index < (settles ? run.pointCount() : 1); ++index) {
      const auto point = run.point(index);
      if (index > 0 && std::max(std::abs(point[0]), std::abs(second(point))) > reach) {
        break;
      }
      box_ = {std::min(box_.xMin, point[0]), std::max(box_.xMax, point[0]), std::min(box_.yMin, second(point)),
              std::max(box_.yMax, second(point))};
    }
  }

  /// A unit of x counts for `stretch` units of y.
  [[nodiscard]] Window window(double stretch = 1) const {
    const double extent = std::max(stretch * (box_.xMax - box_.xMin), box_.yMax - box_.yMin);
    const double size = std::max({1.0, std::abs(start_[0]), std::abs(second(start_))});
    const double margin = extent > 1e-6 * size ? 0.3 * extent : 2 * size;
    return {box_.xMin - margin / stretch, box_.xMax + margin / stretch, box_.yMin - margin, box_.yMax + margin};
  }

private:
  static double second(std::span<const double> point) { return point.size() > 1 ? point[1] : 0; }

  std::span<const double> start_;
  double startLoss_;
  Window box_;
};

} // namespace descent
