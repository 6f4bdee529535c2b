#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace descent {

enum class Spacing : unsigned char { Auto, Even, Log, Quantile };

inline constexpr std::array<std::string_view, 4> spacingNames{"auto", "even", "log", "quantile"};

/// The finite values of a picture, in brief.
struct Spread {
  explicit Spread(std::span<const double> values);

  [[nodiscard]] double quantile(double share) const;

  std::vector<double> sample; ///< In rising order; empty if nothing is finite.
  double low = 0;             ///< The least and greatest values, leaving out the spikes of poles.
  double high = 0;
};

struct Levels {
  Spacing spacing = Spacing::Even; ///< Never `Auto`.
  std::vector<double> values;
};

/// About `count` levels. Even and logarithmic ones fall on round numbers, so they hold still in a pan.
Levels chooseLevels(std::span<const double> values, Spacing spacing, int count);

/// Each value's height on a scale from 0 to 1 that spaces the levels evenly; NaN where it is not finite.
std::vector<double> heightsOf(std::span<const double> values, std::span<const double> levels);

} // namespace descent
