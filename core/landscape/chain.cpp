#include "landscape/chain.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace descent {
namespace {

struct RootSearch {
  const Bracket* bracket = nullptr;
  std::array<double, 2> shares{0, 1};
  std::array<double, 2> excesses{};
  double trial = 0;
  int round = 0;

  /// Secant steps, with a halving every other round once two have not sufficed.
  Spot next() {
    const double secant = excesses[0] / (excesses[0] - excesses[1]);
    ++round;
    const bool halves = (round > 2 && round % 2 == 1) || std::isnan(secant);
    trial = std::lerp(shares[0], shares[1], halves ? 0.5 : secant);
    return spot();
  }

  [[nodiscard]] Spot spot() const { return bracket->from.towards(bracket->to, trial); }

  void learn(double excess) {
    const std::size_t side = (excess < 0) == (excesses[0] < 0) ? 0 : 1;
    shares[side] = trial;
    excesses[side] = excess;
  }

  /// Near a root the excess shrinks. At a jump it stays, and at a pole it grows on both sides.
  [[nodiscard]] bool isHopeless() const {
    const bool grows =
        std::abs(excesses[0]) > std::abs(bracket->excessFrom) && std::abs(excesses[1]) > std::abs(bracket->excessTo);
    return shares[1] - shares[0] < (grows ? 0.05 : 1e-10);
  }
};

/// Walks away from a chord's middle, in doubling steps, until it crosses the level. The tip of a
/// sharp corner can be several chord lengths away.
struct ChordCheck {
  int link = 0;
  Spot middle;
  Spot left; ///< One cell to the left of the middle.
  double length = 0;
  double reached = 0;
  double firstExcess = 0;
  double excess = 0; ///< At `reached`.
  double trial = 0;
};

} // namespace

void Refiner::solve(std::span<const Bracket> brackets) {
  std::vector<RootSearch> searches;
  searches.reserve(brackets.size());
  for (const Bracket& bracket : brackets) {
    searches.push_back({.bracket = &bracket, .excesses = {bracket.excessFrom, bracket.excessTo}});
  }
  probe_.pursue(
      std::move(searches), [](RootSearch& search) { return search.next(); },
      [&](RootSearch& search, double value) {
        const Bracket& bracket = *search.bracket;
        Link& link = links_[bracket.link];
        const double excess = value - levels_[link.level];
        const double nearest = std::min(std::abs(bracket.excessFrom), std::abs(bracket.excessTo));
        const double rounding =
            1e-12 * std::min(std::abs(bracket.excessTo - bracket.excessFrom), 1e3 * std::abs(value) + 1);
        link.spot = search.spot();
        if (std::abs(excess) <= tolerance_ / 2 * nearest + rounding) {
          return false;
        }
        search.learn(excess);
        link.isBroken = !std::isfinite(value) || search.isHopeless();
        return !link.isBroken;
      });
}

std::vector<int> Refiner::splitStrayChords(const std::vector<int>& chords) {
  std::vector<ChordCheck> checks;
  for (const int first : chords) {
    const Link& a = links_[first];
    const Link& b = links_[a.next];
    const Spot chord{b.spot.u - a.spot.u, b.spot.v - a.spot.v};
    const double length = std::sqrt(chord.u * chord.u + chord.v * chord.v);
    const Spot middle = a.spot.towards(b.spot, 0.5);
    if (!a.isBroken && !b.isBroken && length > 2 * tolerance_) {
      checks.push_back({first, middle, {middle.u - chord.v / length, middle.v + chord.u / length}, length});
    }
  }
  std::vector<Bracket> brackets;
  std::vector<int> split;
  const auto at = [](const ChordCheck& check, double offset) { return check.middle.towards(check.left, offset); };
  const auto insert = [&](const ChordCheck& check) {
    const int added = static_cast<int>(links_.size());
    links_.push_back(links_[check.link]);
    links_.back().spot = at(check, check.reached);
    links_[check.link].next = added;
    split.insert(split.end(), {check.link, added});
    return added;
  };
  const auto learn = [&](ChordCheck& check, double value) {
    const double excess = value - levels_[links_[check.link].level];
    if (!std::isfinite(value)) {
      links_[check.link].next = check.trial == 0 ? -1 : links_[check.link].next;
      return false;
    }
    check.firstExcess = check.trial == 0 ? excess : check.firstExcess;
    if ((excess < 0) != (check.firstExcess < 0)) {
      if (check.reached != 0) {
        brackets.push_back({insert(check), at(check, check.reached), at(check, check.trial), check.excess, excess});
      }
      return false;
    }
    // A level that runs through a saddle point is touched there, and not crossed.
    if (check.reached != 0 && std::abs(excess) > std::abs(check.excess) && check.excess / check.firstExcess < 0.15) {
      insert(check);
      return false;
    }
    check.reached = check.trial;
    check.excess = excess;
    check.trial = check.trial == 0 ? std::copysign(tolerance_, -excess) : 2 * check.trial;
    return excess != 0 && std::abs(check.reached) < std::min(4 * check.length, 2.0) &&
           surface_.covers(at(check, check.trial));
  };
  probe_.pursue(std::move(checks), [&](ChordCheck& check) { return at(check, check.trial); }, learn);
  solve(brackets);
  return split;
}

void Refiner::subdivide() {
  std::vector<int> chords;
  for (std::size_t index = 0; index < links_.size(); ++index) {
    const Link& link = links_[index];
    if (link.next >= 0 && (link.isRough || links_[link.next].isRough)) {
      chords.push_back(static_cast<int>(index));
    }
  }
  // A corner halves its miss with each round, and a curve quarters it.
  constexpr int rounds = 7;
  for (int round = 0; round < rounds && !chords.empty(); ++round) {
    chords = splitStrayChords(chords);
  }
}

} // namespace descent
