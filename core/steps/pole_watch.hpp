#pragma once

#include "steps/search.hpp"

namespace descent {

/// Beside a pole, doubles run out long before φ passes any limit, so a pole is told by its shape.
/// As the slope steepens S times, a logarithm falls by ln S times the slope and distance it began
/// with. A pole falls at least that far, and a cusp such as √|x| less.
class PoleWatch {
public:
  PoleWatch() = default;
  explicit PoleWatch(const Trial& origin) : origin_(origin), lowest_(origin), steep_(origin) {}

  void see(const Trial& trial) {
    if (trial.value < lowest_.value && (trial.slope < 0 || trial.slope < -lowest_.slope)) {
      lowest_ = trial;
      steep_ = isNearEnough(steep_) ? steep_ : trial;
    }
  }

  [[nodiscard]] bool isPole() const {
    const double steepening = lowest_.slope / steep_.slope;
    const double distance = lowest_.alpha - steep_.alpha;
    return isNearEnough(steep_) && steepening > 1e3 && distance < 0.05 * lowest_.alpha &&
           steep_.value - lowest_.value > 0.9 * std::log(steepening) * -steep_.slope * distance;
  }

private:
  /// Near enough for the pole to outweigh the rest of the function.
  [[nodiscard]] bool isNearEnough(const Trial& trial) const { return trial.slope < 1e4 * origin_.slope; }

  Trial origin_;
  Trial lowest_;
  Trial steep_; ///< The first trial that was near enough.
};

} // namespace descent
