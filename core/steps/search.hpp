#pragma once

#include "base/parameter.hpp"

#include <cmath>
#include <memory>
#include <span>

namespace descent {

/// φ(α) = J(θ + αs) and its slope. Where J is undefined or infinite, the value is +∞.
struct Trial {
  double alpha = 0;
  double value = 0;
  double slope = 0;
};

struct Line {
  Trial origin;
  double guess = 1;    ///< A likely α.
  double shortest = 0; ///< An α under which θ does not change.
};

struct Verdict {
  enum class Kind : unsigned char { Try, Accept, NoStep };

  Kind kind = Kind::NoStep;
  double alpha = 0;
  bool goesUphill = false;
};

/// A line search asks for a trial and is told the result. Since it never calls the objective, the
/// trials of many lanes can be evaluated together.
class Search {
public:
  virtual ~Search() = default;
  virtual Verdict begin(const Line& line) = 0;
  virtual Verdict tell(const Trial& trial) = 0;
};

/// The tests that a search puts to a step, for drawing.
struct Conditions {
  std::optional<double> decrease{};  ///< φ(α) ≤ φ(0) + decrease·αφ′(0)
  std::optional<double> curvature{}; ///< |φ′(α)| ≤ curvature·|φ′(0)|

  /// As a difference, so that rounding cannot pass a step that gains nothing.
  [[nodiscard]] bool decreasesEnough(const Trial& origin, const Trial& trial) const {
    return !decrease ||
           (trial.value < origin.value && trial.value - origin.value <= *decrease * trial.alpha * origin.slope);
  }

  [[nodiscard]] bool flattensEnough(const Trial& origin, const Trial& trial) const {
    return !curvature || std::abs(trial.slope) <= -*curvature * origin.slope;
  }
};

constexpr Parameter decreaseAsked(std::string_view key) {
  return {.key = key,
          .label = "decrease asked",
          .symbol = key,
          .help = "The share of the tangent's fall that a step must achieve.",
          .fallback = 1e-4,
          .range = betweenZeroAndOne,
          .slider = logSlider(1e-4, 0.9)};
}

/// A search is given up after this many trials: enough to cross the whole range of doubles by factors of 0.99.
inline constexpr int longestSearch = 150'000;

struct SearchKind {
  std::string_view key;
  std::string_view name;
  std::string_view equation;
  std::span<const Parameter> parameters{};
  bool needsSlope = false;

  std::unique_ptr<Search> (*make)(const Settings&) = nullptr;
  Conditions (*conditions)(const Settings&) = nullptr;
  /// About the most trials in one search.
  double (*trials)(const Settings&) = [](const Settings&) { return 40.0; };
  std::optional<Objection> (*check)(const Settings&) = nullptr;
};

extern const SearchKind exactSearch;
extern const SearchKind candidatesSearch;
extern const SearchKind armijoSearch;
extern const SearchKind wolfeSearch;

struct SearchChoice {
  const SearchKind* kind = nullptr;
  Settings settings;
};

inline Verdict tryAt(double alpha) { return {Verdict::Kind::Try, alpha}; }
inline Verdict accept(double alpha) { return {Verdict::Kind::Accept, alpha}; }
inline constexpr Verdict noStep{};

inline std::span<const SearchKind* const> searchKinds() {
  static constexpr std::array kinds{&exactSearch, &candidatesSearch, &armijoSearch, &wolfeSearch};
  return kinds;
}

} // namespace descent
