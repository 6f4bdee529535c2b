#include "landscape/mesh.hpp"

#include "base/parameter.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace descent {

/// Three places along a grid line, of which the middle one is the most extreme so far.
struct Mesh::Fold {
  int i = 0;
  int j = 0;
  bool alongX = true;
  double sign = 1; ///< 1 in a valley, −1 on a ridge. Heights are values times this.
  std::array<double, 3> offsets{-1, 0, 1};
  std::array<double, 3> heights{};
  std::uint16_t band = 0; ///< Of the middle place.
  double trial = 0;

  [[nodiscard]] Spot at(double offset) const { return {i + (alongX ? offset : 0), j + (alongX ? 0 : offset)}; }

  /// Golden-section search, which needs no smoothness.
  Spot next() {
    const double left = offsets[0] - offsets[1];
    const double right = offsets[2] - offsets[1];
    trial = offsets[1] + 0.382 * (right > -left ? right : left);
    return at(trial);
  }

  void learn(double value) {
    const double height = std::isfinite(value) ? sign * value : infinity;
    const std::size_t side = trial < offsets[1] ? 0 : 2;
    const std::size_t place = height < heights[1] ? 1 : side;
    if (place == 1) {
      offsets[2 - side] = offsets[1];
      heights[2 - side] = heights[1];
    }
    offsets[place] = trial;
    heights[place] = height;
  }
};

Mesh::Mesh(Surface& surface, std::span<const double> levels, Probe& probe)
    : bands(surface.values.size()), surface_(surface), levels_(levels), marks_(surface.values.size()) {
  assignBands();
  probe.pursue(findFolds(), std::mem_fn(&Fold::next), [&](Fold& fold, double value) {
    fold.learn(value);
    fold.band = bandOf(fold.sign * fold.heights[1]);
    const bool goesOn = fold.offsets[2] - fold.offsets[0] > 1e-5 && mayChangeBand(fold);
    if (!goesOn) {
      settle(fold);
    }
    return goesOn;
  });
}

std::uint16_t Mesh::bandOf(double value) const {
  return std::isfinite(value) ? static_cast<std::uint16_t>(std::ranges::upper_bound(levels_, value) - levels_.begin())
                              : hole;
}

void Mesh::assignBands() {
  const double largest = std::numeric_limits<double>::max();
  const double* values = surface_.values.data();
  const std::size_t count = bands.size();
  for (std::size_t node = 0; node < count;) {
    const std::uint16_t band = bands[node] = bandOf(values[node]);
    ++node;
    if (band == hole) {
      continue;
    }
    // Neighbours mostly share a band, which spares the search.
    const double low = band > 0 ? levels_[band - 1] : -largest;
    const double high = band < levels_.size() ? levels_[band] : infinity;
    for (; node < count && values[node] >= low && values[node] < high; ++node) {
      bands[node] = band;
    }
  }
}

bool Mesh::mayChangeBand(const Fold& fold) const {
  const auto& [left, middle, right] = fold.heights;
  const double lean = (fold.offsets[2] - fold.offsets[1]) / (fold.offsets[1] - fold.offsets[0]);
  // A convex function dips no further than its secants reach; three times that allows for cusps.
  const double dip = 3 * std::max((left - middle) * lean, (right - middle) / lean);
  const double reach = fold.sign * (middle - dip);
  return fold.sign > 0 ? fold.band > 0 && reach < levels_[fold.band - 1]
                       : fold.band < levels_.size() && reach >= levels_[fold.band];
}

std::optional<Mesh::Fold> Mesh::foldAt(int i, int j) const {
  const double* here = &surface_.values[static_cast<std::size_t>(j) * surface_.nx + i];
  const auto bend = [&](bool inside, int step) { return inside ? std::abs(here[-step] + here[step] - 2 * *here) : 0; };
  // Only across the fold, so that it has one moved node in each row or each column.
  const double bendX = bend(i > 0 && i + 1 < surface_.nx, 1);
  const double bendY = bend(j > 0 && j + 1 < surface_.ny, surface_.nx);
  const bool alongX = !(bendY > bendX);
  const double strongest = alongX ? bendX : bendY;
  if (!(strongest > 0) || !std::isfinite(strongest)) {
    return {};
  }
  const int step = alongX ? 1 : surface_.nx;
  const double sign = here[-step] > *here ? 1 : -1;
  const Fold fold{.i = i,
                  .j = j,
                  .alongX = alongX,
                  .sign = sign,
                  .heights = {sign * here[-step], sign * *here, sign * here[step]},
                  .band = bands[j * surface_.nx + i]};
  const bool isExtreme = fold.heights[0] > fold.heights[1] && fold.heights[2] >= fold.heights[1];
  return isExtreme && mayChangeBand(fold) ? std::optional(fold) : std::nullopt;
}

std::vector<Mesh::Fold> Mesh::findFolds() const {
  std::vector<Fold> folds;
  const auto consider = [&](int i, int j) {
    if (const auto fold = foldAt(i, j)) {
      folds.push_back(*fold);
    }
  };
  const int nx = surface_.nx;
  std::vector<double> turns(nx);
  for (int j = 0; j < surface_.ny; ++j) {
    const double* row = &surface_.values[static_cast<std::size_t>(j) * nx];
    const double* below = j > 0 ? row - nx : row;
    const double* above = j + 1 < surface_.ny ? row + nx : row;
    consider(0, j);
    // Two loops, so that the first can be vectorised.
    for (int i = 1; i + 1 < nx; ++i) {
      turns[i] = std::min((row[i] - row[i - 1]) * (row[i + 1] - row[i]), (row[i] - below[i]) * (above[i] - row[i]));
    }
    for (int i = 1; i + 1 < nx; ++i) {
      if (turns[i] <= 0) [[unlikely]] {
        consider(i, j);
      }
    }
    consider(nx - 1, j);
  }
  return folds;
}

void Mesh::settle(const Fold& fold) {
  const int node = fold.j * surface_.nx + fold.i;
  if (fold.band == bands[node]) {
    return;
  }
  for (int j = std::max(fold.j - 1, 0); j <= std::min(fold.j + 1, surface_.ny - 1); ++j) {
    for (int i = std::max(fold.i - 1, 0); i <= std::min(fold.i + 1, surface_.nx - 1); ++i) {
      Mark& mark = marks_[j * surface_.nx + i];
      mark = std::max(mark, Mark::BesideMoved);
    }
  }
  marks_[node] = Mark::Moved;
  moved_[node] = fold.at(fold.offsets[1]);
  surface_.values[node] = fold.sign * fold.heights[1];
  bands[node] = fold.band;
}

Spot Mesh::movedSpot(int node) const { return moved_.at(node); }

} // namespace descent
