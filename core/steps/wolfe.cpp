#include "steps/search.hpp"

#include <algorithm>

namespace descent {
namespace {

Conditions wolfeConditions(const Settings& settings) { return {settings[0].number, settings[1].number}; }

/// Where the cubic through both trials is lowest, as a share of the way from a to b; NaN if nowhere.
double cubicMinimum(const Trial& a, const Trial& b) {
  const double width = b.alpha - a.alpha;
  const double slopeA = a.slope * width;
  const double slopeB = b.slope * width;
  const double bend = 3 * (b.value - a.value) - 2 * slopeA - slopeB;
  const double twist = slopeA + slopeB - 2 * (b.value - a.value);
  return -slopeA / (bend + std::sqrt(bend * bend - 3 * twist * slopeA));
}

/// Grows α until an acceptable one is enclosed, and then narrows in on it.
class Wolfe final : public Search {
public:
  explicit Wolfe(const Settings& settings) : conditions_(wolfeConditions(settings)) {}

  Verdict begin(const Line& line) override {
    line_ = line;
    best_ = line.origin;
    other_.reset();
    return tryAt(std::max(line.guess, 4 * line.shortest));
  }

  Verdict tell(const Trial& trial) override {
    const Trial earlier = best_;
    if (!conditions_.decreasesEnough(line_.origin, trial) || trial.value >= best_.value) {
      if (!other_ && isLostInRounding(trial)) {
        return tryAt(growth * trial.alpha);
      }
      other_ = trial;
    } else if (conditions_.flattensEnough(line_.origin, trial)) {
      return accept(trial.alpha);
    } else {
      if (trial.slope * (other_ ? other_->alpha - best_.alpha : 1) >= 0) {
        other_ = best_;
      }
      best_ = trial;
    }
    return other_ ? narrow(*other_) : grow(earlier);
  }

private:
  static constexpr double growth = 4;

  /// A trial so short that φ cannot tell it from the start, while the slope says to go on.
  [[nodiscard]] bool isLostInRounding(const Trial& trial) const {
    constexpr double rounding = 1e-14;
    return std::abs(trial.value - best_.value) <= rounding * std::abs(best_.value) && trial.slope < 0 &&
           !conditions_.flattensEnough(line_.origin, trial);
  }

  [[nodiscard]] Verdict grow(const Trial& earlier) const {
    const double share = cubicMinimum(earlier, best_);
    const double clamped = share > 1 ? std::clamp(share, 1.1, 1 + growth) : 1 + growth;
    return tryAt(earlier.alpha + clamped * (best_.alpha - earlier.alpha));
  }

  [[nodiscard]] Verdict narrow(const Trial& other) const {
    const double width = other.alpha - best_.alpha;
    if (std::abs(width) <= std::max(line_.shortest, 1e-15 * best_.alpha)) {
      return noStep;
    }
    // Keeping a tenth away from each end makes the bracket shrink whatever the cubic says.
    const double share = other.value < infinity ? cubicMinimum(best_, other) : 0.25;
    return tryAt(best_.alpha + width * (std::isnan(share) ? 0.5 : std::clamp(share, 0.1, 0.9)));
  }

  Conditions conditions_;
  Line line_;
  Trial best_;                 ///< The lowest trial that decreases enough.
  std::optional<Trial> other_; ///< The far end of the bracket, once there is one.
};

constexpr std::array wolfeParameters{
    decreaseAsked("c1"),
    Parameter{.key = "c2",
              .label = "slope left",
              .symbol = "c2",
              .help = "The share of the slope that may remain after the step.",
              .fallback = 0.9,
              .range = betweenZeroAndOne,
              .slider = {0.01, 0.99}},
};

} // namespace

constinit const SearchKind wolfeSearch{
    .key = "wolfe",
    .name = "Strong Wolfe",
    .equation = "an α with φ(α) ≤ φ(0) + c₁αφ′(0) and |φ′(α)| ≤ c₂|φ′(0)|",
    .parameters = wolfeParameters,
    .needsSlope = true,
    .make = [](const Settings& settings) -> std::unique_ptr<Search> { return std::make_unique<Wolfe>(settings); },
    .conditions = wolfeConditions,
    .check = [](const Settings& settings) -> std::optional<Objection> {
      return settings[0].number < settings[1].number ? std::nullopt
                                                     : std::optional(Objection{"c1", "Must be below c2."});
    },
};

} // namespace descent
