#pragma once

#include "landscape/probe.hpp"

#include <cstdint>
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

  [[nodiscard]] Spot spotOf(int i, int j) const;
  [[nodiscard]] bool wasMoved(int node) const { return marks_[node] == Mark::Moved; }

  /// Whether straight lines round this node stay within `tolerance` cells of the true contours.
  bool isSmooth(int i, int j, double tolerance);

  std::vector<std::uint16_t> bands;

private:
  enum class Mark : unsigned char { Unknown, Smooth, Rough, Moved };
  struct Fold;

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
