#include "landscape/contours.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "landscape/chain.hpp"
#include "landscape/mesh.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace descent {
namespace {

/// Marching squares for every level at once. Each edge makes its links once, for both its cells.
class Marcher {
public:
  Marcher(const Surface& surface, const Mesh& mesh, Probe& probe, std::span<const double> levels, double tolerance)
      : surface_(surface), mesh_(mesh), probe_(probe), levels_(levels), tolerance_(tolerance), tops_(surface.nx) {}

  [[gnu::noinline]] void march() {
    const int nx = surface_.nx;
    links.reserve(surface_.values.size() / 4);
    for (int j = 0; j + 1 < surface_.ny; ++j) {
      if (links.size() > limits::contourPoints) {
        throw InputError("levels", "The contours need over " + std::to_string(limits::contourPoints) +
                                       " points. Ask for fewer levels or a smaller size.");
      }
      const std::uint16_t* below = &mesh_.bands[static_cast<std::size_t>(j) * nx];
      const std::uint16_t* above = below + nx;
      for (int i = 0; i + 1 < nx; ++i) {
        // Most cells lie in one band, and can be passed over four at a time.
        while (i + 5 < nx && four(below + i) == four(below + i + 1) && four(below + i) == four(above + i) &&
               below[i] == above[i + 4]) {
          i += 4;
        }
        const std::array<int, 4> bands{below[i], below[i + 1], above[i + 1], above[i]};
        const int lowest = std::ranges::min(bands);
        const int highest = std::ranges::max(bands);
        if (lowest != highest && highest != Mesh::hole) {
          crossCell(i, j, bands, lowest, highest);
        }
      }
    }
  }

  std::vector<Link> links;
  std::vector<Bracket> roughCrossings;

private:
  /// An edge's link for a level is at `origin` + level.
  struct Edge {
    int cell = -1; ///< The cell that is next to use it.
    int origin = 0;
  };

  static std::uint64_t four(const std::uint16_t* bands) {
    std::uint64_t packed = 0;
    std::memcpy(&packed, bands, sizeof packed);
    return packed;
  }

  /// Makes an edge's links, and returns its origin.
  [[gnu::always_inline]] int crossEdge(int i, int j, int otherI, int otherJ) {
    const int a = j * surface_.nx + i;
    const int b = otherJ * surface_.nx + otherI;
    const int lowest = std::min(mesh_.bands[a], mesh_.bands[b]);
    const int highest = std::max(mesh_.bands[a], mesh_.bands[b]);
    const int origin = static_cast<int>(links.size()) - lowest;
    if (lowest == highest) {
      return origin;
    }
    const bool isRough = !mesh_.isSmooth(i, j, tolerance_);
    const Spot from = mesh_.spotOf(i, j);
    const Spot to = mesh_.spotOf(otherI, otherJ);
    for (int level = lowest; level < highest; ++level) {
      const double excessFrom = surface_.values[a] - levels_[level];
      const double excessTo = surface_.values[b] - levels_[level];
      if (isRough) {
        roughCrossings.push_back({static_cast<int>(links.size()), from, to, excessFrom, excessTo});
      }
      links.push_back(
          {from.towards(to, excessFrom / (excessFrom - excessTo)), -1, static_cast<std::uint16_t>(level), isRough});
    }
    return origin;
  }

  /// Corners and edges are numbered anticlockwise from the lower left; edge k leaves corner k.
  void crossCell(int i, int j, const std::array<int, 4>& bands, int lowest, int highest) {
    const int cell = j * surface_.nx + i;
    const std::array<int, 4> origins{
        tops_[i].cell == cell ? tops_[i].origin : crossEdge(i, j, i + 1, j),
        crossEdge(i + 1, j, i + 1, j + 1),
        crossEdge(i, j + 1, i + 1, j + 1),
        right_.cell == cell ? right_.origin : crossEdge(i, j, i, j + 1),
    };
    right_ = {cell + 1, origins[1]};
    tops_[i] = {cell + surface_.nx, origins[2]};

    std::optional<double> pass;
    for (int level = lowest; level < highest; ++level) {
      unsigned high = 0;
      for (unsigned corner = 0; corner < 4; ++corner) {
        high |= static_cast<unsigned>(bands[corner] > level) << corner;
      }
      // A line enters by an edge that runs from high to low, and leaves by one from low to high.
      const unsigned nextIsHigh = (high >> 1U) | ((high & 1U) << 3U);
      const int entry = std::countr_zero(high & ~nextIsHigh);
      if (high != 0b0101U && high != 0b1010U) [[likely]] {
        links[origins[entry] + level].next = origins[std::countr_zero(~high & nextIsHigh)] + level;
        continue;
      }
      pass = pass ? pass : passHeight(i, j, entry == 0);
      for (const int edge : {entry, entry + 2}) {
        links[origins[edge] + level].next = origins[(edge + (pass < levels_[level] ? 3 : 1)) % 4] + level;
      }
    }
  }

  /// The height below which a saddle cell's high corners are joined to each other.
  double passHeight(int i, int j, bool firstIsHigh) {
    // A picture of noise has saddle cells everywhere, and gains nothing from exact ones.
    constexpr int mostExactSaddles = 4000;
    const Spot corner{static_cast<double>(i), static_cast<double>(j)};
    const Probe::Pass pass = ++saddles_ <= mostExactSaddles ? probe_.passIn(corner) : Probe::Pass{NAN, false};
    if (pass.isAtSaddle) {
      return pass.value;
    }
    const int a = j * surface_.nx + i;
    const std::array nodes{a, a + 1, a + surface_.nx + 1, a + surface_.nx};
    const auto moved = [&](int k) { return static_cast<int>(mesh_.wasMoved(nodes[k])); };
    const auto value = [&](int k) { return surface_.values[nodes[k]]; };
    // Moved nodes lie along one valley or ridge, which joins them.
    if (const int lead = moved(0) + moved(2) - moved(1) - moved(3); lead != 0) {
      return std::numeric_limits<double>::max() * ((lead > 0) == firstIsHigh ? 1 : -1);
    }
    return std::isnan(pass.value) ? (value(0) + value(1) + value(2) + value(3)) / 4 : pass.value;
  }

  const Surface& surface_;
  const Mesh& mesh_;
  Probe& probe_;
  std::span<const double> levels_;
  double tolerance_;
  std::vector<Edge> tops_;
  Edge right_;
  int saddles_ = 0;
};

Contours join(const std::vector<Link>& links, const Surface& surface) {
  enum class State : unsigned char { Head, Follower, Used };
  std::vector<State> states(links.size(), State::Head);
  for (const Link& link : links) {
    if (link.next >= 0 && !link.isBroken) {
      states[link.next] = State::Follower;
    }
  }
  Contours contours;
  contours.points.reserve(2 * links.size() + 64);
  const auto follow = [&](int head) {
    const std::size_t begin = contours.points.size();
    const Spot* last = nullptr;
    for (int at = head; at >= 0 && !links[at].isBroken; at = links[at].next) {
      const Spot& spot = links[at].spot;
      if (last == nullptr || spot != *last) {
        contours.points.push_back(surface.x(spot.u));
        contours.points.push_back(surface.y(spot.v));
      }
      last = &spot;
      if (std::exchange(states[at], State::Used) == State::Used) {
        break;
      }
    }
    if (contours.points.size() < begin + 4) {
      contours.points.resize(begin);
      return;
    }
    contours.ends.push_back(static_cast<std::uint32_t>(contours.points.size()));
    contours.levels.push_back(links[head].level);
  };
  // Open lines first; whatever is left forms loops.
  for (const State wanted : {State::Head, State::Follower}) {
    for (std::size_t head = 0; head < links.size(); ++head) {
      if (states[head] == wanted) {
        follow(static_cast<int>(head));
      }
    }
  }
  return contours;
}

} // namespace

Contours traceContours(Surface surface, std::span<const double> levels, double tolerance) {
  Probe probe(surface);
  Mesh mesh(surface, levels, probe);
  Marcher marcher(surface, mesh, probe, levels, tolerance);
  marcher.march();
  Refiner refiner(surface, probe, levels, tolerance, marcher.links);
  refiner.solve(marcher.roughCrossings);
  refiner.subdivide();
  return join(marcher.links, surface);
}

} // namespace descent
