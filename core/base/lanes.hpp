#pragma once

#include <Eigen/Core>
#include <array>
#include <span>
#include <vector>

/// One run is the one-lane case of many. Code over lanes must give each lane the same bits whatever
/// the width, so it uses only correctly rounded array operations and sums in a fixed order.
namespace descent {

/// The lanes of many runs at once.
inline constexpr int blockWidth = 64;

/// One number for each lane.
template <int W> using Lanes = Eigen::Array<double, W, 1>;

/// One vector for each lane, coordinate by coordinate.
template <int W> using Points = std::vector<Lanes<W>>;

template <int W> using Mask = std::array<bool, static_cast<std::size_t>(W)>;

template <int W> [[gnu::noinline]] Points<W> zeros(std::size_t size) { return Points<W>(size, Lanes<W>::Zero()); }

template <int W> Lanes<W> dot(const Lanes<W>* a, const Lanes<W>* b, std::size_t size) {
  Lanes<W> sum = a[0] * b[0];
  for (std::size_t i = 1; i < size; ++i) {
    sum += a[i] * b[i];
  }
  return sum;
}

template <int W> Lanes<W> dot(const Points<W>& a, const Points<W>& b) { return dot<W>(a.data(), b.data(), a.size()); }

template <int W> std::vector<double> laneOf(const Points<W>& points, int lane) {
  std::vector<double> values;
  values.reserve(points.size());
  for (const auto& coordinate : points) {
    values.push_back(coordinate[lane]);
  }
  return values;
}

/// The same point in every lane.
template <int W> Points<W> spread(std::span<const double> point) {
  Points<W> points;
  points.reserve(point.size());
  for (const double coordinate : point) {
    points.emplace_back(Lanes<W>::Constant(coordinate));
  }
  return points;
}

} // namespace descent
