#include "problems/datasets.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace descent {
namespace {

constexpr double pi = std::numbers::pi;

double uniform(Random& random) {
  constexpr std::uint32_t count = 1U << 30U;
  return (random.below(count) + 0.5) / count;
}

double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(uniform(random)));
  return radius * std::cos(2 * pi * uniform(random));
}

/// A point of class `side`, which is ±1, for u and v in (0, 1).
std::array<double, 2> pointOf(Dataset dataset, double side, double u, double v) {
  const auto polar = [](double radius, double angle) {
    return std::array{radius * std::cos(angle), radius * std::sin(angle)};
  };
  switch (dataset) {
  case Dataset::Moons: return {side * (0.5 - std::cos(pi * u)), side * (0.25 - std::sin(pi * u))};
  case Dataset::Circles: return polar(1 - 0.4 * side, 2 * pi * u);
  case Dataset::Xor: return {3 * u - 1.5, (u > 0.5 ? -side : side) * 1.5 * v};
  case Dataset::Spiral: return polar(side * (0.2 + 1.6 * u), 2.5 * pi * u);
  default: return {4 * u - 2, std::sin(2.5 * (4 * u - 2))};
  }
}

} // namespace

Columns makeRows(Dataset dataset, std::size_t count, double noise, Random& random) {
  const bool hasClasses = dataset != Dataset::Wave;
  Columns columns(hasClasses ? 3 : 2);
  for (std::size_t row = 0; row < count; ++row) {
    const double u = uniform(random);
    const std::array<double, 2> point = pointOf(dataset, row % 2 == 0 ? -1 : 1, u, uniform(random));
    for (const std::size_t axis : {0, 1}) {
      const double blur = hasClasses || axis == 1 ? noise * normal(random) : 0;
      columns[axis].push_back(std::round(1000 * (point[axis] + blur)) / 1000 + 0);
    }
    if (hasClasses) {
      columns[2].push_back(static_cast<double>(row % 2));
    }
  }
  return columns;
}

Columns holdOut(Columns& training, double share, Random random) {
  const std::size_t count = training[0].size();
  auto wanted = std::min(static_cast<std::size_t>(std::round(share * static_cast<double>(count))), count - 1);
  Columns kept(training.size());
  Columns held(training.size());
  for (std::size_t row = 0; row < count; ++row) {
    const bool isHeld = random.below(count - row) < wanted;
    wanted -= isHeld ? 1 : 0;
    for (std::size_t column = 0; column < training.size(); ++column) {
      (isHeld ? held : kept)[column].push_back(training[column][row]);
    }
  }
  training.swap(kept);
  return held;
}

Scale standardise(std::vector<double>& column, std::vector<double>& other) {
  const auto count = static_cast<double>(column.size());
  // Measured from the first value, so that a constant column comes out as exactly 0.
  const double mean = column[0] + std::accumulate(column.begin(), column.end(), 0.0, [&](double sum, double x) {
                                    return sum + (x - column[0]);
                                  }) / count;
  const double squares = std::accumulate(column.begin(), column.end(), 0.0,
                                         [&](double sum, double x) { return sum + (x - mean) * (x - mean); });
  const Scale scale{mean, squares > 0 ? std::sqrt(squares / count) : 1};
  for (auto* numbers : {&column, &other}) {
    for (double& x : *numbers) {
      x = (x - scale.mean) / scale.deviation;
    }
  }
  return scale;
}

} // namespace descent
