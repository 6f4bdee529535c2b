#include "landscape/levels.hpp"

#include "base/parameter.hpp"
#include "base/random.hpp"

#include <algorithm>
#include <cmath>

namespace descent {
namespace {

double roundStep(double rough) {
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  for (const double mantissa : {1.0, 2.0, 2.5, 5.0}) {
    if (mantissa * decade * 1.2 >= rough) {
      return mantissa * decade;
    }
  }
  return 10 * decade;
}

/// The multiples of `step` strictly between two numbers.
std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> values;
  const double first = std::floor(low / step) + 1;
  for (int index = 0; index < (high - low) / step + 1 && (first + index) * step < high; ++index) {
    values.push_back((first + index) * step);
  }
  return values;
}

std::vector<double> logLevels(const Spread& spread, int count) {
  const double top = spread.high - spread.low;
  const double bottom = std::clamp(spread.quantile(0.001) - spread.low, 1e-7 * top, 1e-2 * top);
  const double decades = std::log10(top / bottom);
  const double step = decades > count ? 1 : 1 / std::round(count / decades);
  // The grid's minimum jitters as it moves, so the ladder stands on a rounded one.
  const double unit = std::pow(10, std::floor(std::log10(bottom)));
  const double floor = std::floor(spread.low / unit + 0.5) * unit;
  std::vector<double> levels = multiples(step, std::log10(bottom), std::log10(top));
  for (double& level : levels) {
    level = floor + std::pow(10, level);
  }
  return levels;
}

Spacing likelySpacing(const Spread& spread) {
  const auto height = [&](double share) { return (spread.quantile(share) - spread.low) / (spread.high - spread.low); };
  if (height(0.5) < 0.15 && height(0.1) < height(0.5) / 3) {
    return Spacing::Log;
  }
  return height(0.9) - height(0.1) > 0.2 || height(0.9) - height(0.1) < 1e-3 ? Spacing::Even : Spacing::Quantile;
}

} // namespace

Spread::Spread(std::span<const double> values) : low(infinity), high(-infinity) {
  // Drawn at random, since a regular sample could beat against the grid or the function.
  constexpr std::size_t sampleSize = 4096;
  Random random(1);
  for (std::size_t index = 0; index < std::min(sampleSize, values.size()); ++index) {
    const double value =
        values[values.size() > sampleSize ? random.below(static_cast<std::uint32_t>(values.size())) : index];
    if (std::isfinite(value)) {
      sample.push_back(value);
    }
  }
  if (sample.empty()) {
    return;
  }
  std::ranges::sort(sample);
  for (const double value : values) {
    low = value < low && value > -infinity ? value : low;
    high = value > high && value < infinity ? value : high;
  }
  const double bulk = quantile(0.99) - quantile(0.01);
  const double middle = quantile(0.9) - quantile(0.1);
  if (middle > 1e-3 * bulk) {
    low = quantile(0.01) - low > 3 * bulk ? quantile(0.01) : low;
    high = high - quantile(0.99) > 3 * bulk ? quantile(0.99) : high;
  }
}

double Spread::quantile(double share) const {
  return sample[static_cast<std::size_t>(share * static_cast<double>(sample.size() - 1))];
}

Levels chooseLevels(std::span<const double> values, Spacing spacing, int count) {
  const Spread spread(values);
  const double range = spread.high - spread.low;
  if (!std::isnormal(range) || range <= 1e-14 * std::abs(spread.high)) {
    return {spacing == Spacing::Auto ? Spacing::Even : spacing, {}};
  }
  Levels levels{spacing == Spacing::Auto ? likelySpacing(spread) : spacing, {}};
  if (levels.spacing == Spacing::Even) {
    levels.values = multiples(roundStep(range / count), spread.low, spread.high);
  } else if (levels.spacing == Spacing::Log) {
    levels.values = logLevels(spread, count);
  } else {
    for (int index = 0; index < count; ++index) {
      levels.values.push_back(spread.quantile((index + 0.5) / count));
    }
  }
  levels.values.erase(std::ranges::unique(levels.values).begin(), levels.values.end());
  return levels;
}

std::vector<double> heightsOf(std::span<const double> values, std::span<const double> levels) {
  std::vector<double> heights(values.size());
  std::size_t band = 1;
  std::ranges::transform(values, heights.begin(), [&](double value) -> double {
    if (!std::isfinite(value) || levels.size() < 2) {
      return std::isfinite(value) ? 0.5 : NAN;
    }
    while (band > 1 && value < levels[band - 1]) {
      --band;
    }
    while (band + 1 < levels.size() && value > levels[band]) {
      ++band;
    }
    const double place = static_cast<double>(band) + (value - levels[band - 1]) / (levels[band] - levels[band - 1]);
    return std::clamp(place / static_cast<double>(levels.size() + 1), 0.0, 1.0);
  });
  return heights;
}

} // namespace descent
