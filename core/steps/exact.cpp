#include "steps/search.hpp"

#include <algorithm>

namespace descent {
namespace {

/// Walks out from 0 in strides short enough to hide no minimum, and then closes in on the first
/// change of sign in φ′. Slopes decide, because values lose half their digits near a minimum.
class Exact final : public Search {
public:
  Verdict begin(const Line& line) override {
    line_ = line;
    // Among subnormal numbers a stride or a bracket could round back to what it was, for ever.
    line_.shortest = std::max(line.shortest, std::numeric_limits<double>::denorm_min());
    low_ = line.origin;
    bend_ = 0;
    high_.reset();
    return tryAt(std::max(line.guess / 64, 4 * line.shortest));
  }

  Verdict tell(const Trial& trial) override {
    if (!high_ && isSurprising(trial) && trial.alpha - low_.alpha > finestStride()) {
      return tryAt(low_.alpha + (trial.alpha - low_.alpha) / (low_.alpha > 0 ? 2 : 8));
    }
    if (trial.slope < 0 && trial.value <= low_.value + noise()) {
      bend_ = (trial.slope - low_.slope) / (trial.alpha - low_.alpha);
      low_ = trial;
    } else {
      widths_ = high_ ? widths_ : std::array{infinity, infinity};
      high_ = trial;
    }
    // Strides are bolder while α is well short of the guess, or moves θ by under a ten-thousandth.
    const bool isEarly = low_.alpha < std::max(line_.guess / 8, 1e12 * line_.shortest);
    return high_ ? closeIn(*high_) : tryAt(std::max(low_.alpha * (isEarly ? 2 : 1.25), low_.alpha + line_.shortest));
  }

private:
  [[nodiscard]] double noise() const { return 1e-11 * std::max(1.0, std::abs(low_.value)); }
  [[nodiscard]] double finestStride() const { return std::max(0.03 * low_.alpha, 64 * line_.shortest); }

  /// Whether φ strays from the parabola that the last stride suggested.
  [[nodiscard]] bool isSurprising(const Trial& trial) const {
    const double stride = trial.alpha - low_.alpha;
    const double allowed = 0.1 * std::max(std::abs(low_.slope), std::abs(trial.slope));
    const double slopeError = std::abs(trial.slope - (low_.slope + bend_ * stride));
    const double valueError = std::abs(trial.value - low_.value - stride * (trial.slope + low_.slope) / 2);
    const bool isAsExpected = slopeError <= allowed && valueError <= allowed * stride + noise();
    return !isAsExpected;
  }

  Verdict closeIn(const Trial& high) {
    const double width = high.alpha - low_.alpha;
    const double precision = std::max(1e-10 * high.alpha, line_.shortest);
    const bool crosses = high.value < infinity && high.slope >= 0;
    const double secant = low_.alpha + width * (low_.slope / (low_.slope - high.slope));
    if (width <= precision) {
      const bool highIsCloser = crosses && high.slope <= -low_.slope && high.value <= low_.value + noise();
      return highIsCloser ? accept(high.alpha) : accept(low_.alpha);
    }
    // Halving takes over whenever two secant steps have not halved the bracket.
    const bool isSlow = width > widths_[0] / 2;
    widths_ = {widths_[1], width};
    const double margin = 0.45 * precision;
    return tryAt(crosses && !isSlow ? std::clamp(secant, low_.alpha + margin, high.alpha - margin)
                                    : low_.alpha + width / 2);
  }

  Line line_;
  Trial low_;                 ///< The furthest trial up to which φ only falls.
  std::optional<Trial> high_; ///< The nearest trial past the minimiser.
  double bend_ = 0;
  std::array<double, 2> widths_{};
};

} // namespace

constinit const SearchKind exactSearch{
    .key = "exact",
    .name = "Exact line search",
    .equation = "the first local minimiser of φ for α > 0, to 1e-9 relative",
    .needsSlope = true,
    .make = [](const Settings&) -> std::unique_ptr<Search> { return std::make_unique<Exact>(); },
};

} // namespace descent
