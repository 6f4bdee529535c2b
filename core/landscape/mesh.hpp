#pragma once

#include "landscape/probe.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace descent {

/// A surface prepared for tracing. Each node has a band: the number of levels at or below it.
/// A valley or ridge thinner than a cell would slip between the nodes and break into beads, so the
/// nodes beside one are moved onto it.
class Mesh {
public:
  static constexpr std::uint16_t hole = 0xFFFF;

  /// `levels` are in rising order.
  Mesh(Surface& surface, std::span<const double> levels, Probe& probe);

  [[nodiscard]] Spot spotOf(int i, int j) const {
    const int node = j * surface_.nx + i;
    return wasMoved(node) ? movedSpot(node) : Spot{static_cast<double>(i), static_cast<double>(j)};
  }

  [[nodiscard]] bool wasMoved(int node) const { return marks_[node] == Mark::Moved; }

  /// Whether straight lines round this node stay within `tolerance` cells of the true contours.
  [[nodiscard]] bool isSmooth(int i, int j, double tolerance) const {
    const int nx = surface_.nx;
    if (marks_[j * nx + i] != Mark::Still || i == 0 || j == 0 || i + 1 == nx || j + 1 == surface_.ny) {
      return false;
    }
    const double* f = &surface_.values[static_cast<std::size_t>(j) * nx + i];
    const double bend = std::abs(f[-1] + f[1] - 2 * *f) + std::abs(f[-nx] + f[nx] - 2 * *f) +
                        std::abs(f[nx + 1] - f[nx - 1] - f[1 - nx] + f[-1 - nx]) / 2;
    const double slope = std::max(std::abs(f[1] - f[-1]), std::abs(f[nx] - f[-nx])) / 2;
    // A chord misses a parabola by an eighth of its second difference.
    return bend / 8 < tolerance * slope;
  }

  std::vector<std::uint16_t> bands;

private:
  enum class Mark : unsigned char { Still, BesideMoved, Moved };
  struct Fold;

  [[nodiscard]] Spot movedSpot(int node) const;
  [[nodiscard]] std::uint16_t bandOf(double value) const;
  [[nodiscard]] bool mayChangeBand(const Fold& fold) const;
  [[nodiscard]] std::optional<Fold> foldAt(int i, int j) const;
  [[nodiscard]] std::vector<Fold> findFolds() const;
  void assignBands();
  void settle(const Fold& fold);

  Surface& surface_;
  std::span<const double> levels_;
  std::vector<Mark> marks_;
  std::unordered_map<int, Spot> moved_;
};

} // namespace descent
