#pragma once

#include "methods/common.hpp"

/// What the methods that learn curvature from successive gradients share.
namespace descent::rules {

template <class... More> constexpr auto memoryOfLastStep(More... more) {
  return std::array{Memory{"theta_old"}, Memory{"g_old"}, Memory{"d"}, Memory{"y"}, more...};
}

inline constexpr RuleLine lastMove{"d = theta - theta_old", "the last move", "learning"};
inline constexpr RuleLine gradientChange{"y = g - g_old", "how the gradient changed", "learning"};

/// The last move d and the change y in the gradient along it, in `memoryOfLastStep`.
template <int W> struct Secant {
  Secant(Step<W>& step, const Points<W>& g) : d(step.memory[2]), y(step.memory[3]) {
    const auto [oldTheta, oldGradient] = firstOf<2>(step.memory);
    if (step.t > 1) {
      // Two batches' gradients cannot be compared, so the old one is taken afresh on this batch.
      if (step.isBatched) {
        step.probe = oldTheta;
        oldGradient = step.gradientAtProbe();
      }
      step.note(Role::Before, "g_old", oldGradient);
      for (const auto i : step.coordinates()) {
        d[i] = step.theta[i] - oldTheta[i];
        y[i] = g[i] - oldGradient[i];
      }
      oldGradientSquared = dot<W>(oldGradient, oldGradient);
      step.noteNumbers(Role::Branch, "learning");
    }
    oldTheta = step.theta;
    oldGradient = g;
  }

  /// 1/(yᵀd), or 0 where the curvature condition yᵀd > 0 fails and the pair must be left out.
  Lanes<W> guardedInverse(Step<W>& step) const {
    // Measured against its own terms, the test does not depend on the scale of any variable.
    Lanes<W> rounding = Lanes<W>::Zero();
    for (const auto i : step.coordinates()) {
      rounding += 1e-12 * (y[i] * d[i]).abs();
    }
    Lanes<W> inverse = dot<W>(y, d);
    for (int lane = 0; lane < W; ++lane) {
      const bool holds = inverse[lane] > rounding[lane] && std::isnormal(inverse[lane]);
      inverse[lane] = holds ? 1 / inverse[lane] : 0;
      if (!holds && step.t > 1) {
        step.flag(lane, Flag::SkippedUpdate);
      }
    }
    return inverse;
  }

  Points<W>& d;
  Points<W>& y;
  Lanes<W> oldGradientSquared = Lanes<W>::Zero();
};

/// Follows the direction. Where a search finds no step along one that was `learnt`, the lane
/// forgets what it learnt and tries −g before it gives up.
template <int W, class Forget> void followOrRestart(Step<W>& step, const Mask<W>& learnt, Forget forget) {
  step.follow();
  Mask<W> restarting{};
  for (int lane = 0; lane < W; ++lane) {
    const bool wasReplaced = (step.flags[lane] & (1U << std::to_underlying(Flag::UphillDirection))) != 0;
    restarting[lane] = step.running[lane] && step.stuck[lane] && learnt[lane] && !wasReplaced;
    if (wasReplaced || restarting[lane]) {
      forget(lane);
    }
    if (restarting[lane]) {
      step.stuck[lane] = false;
      step.wellScaled[lane] = false;
      step.flag(lane, Flag::Restart);
      for (const auto i : step.coordinates()) {
        step.direction[i][lane] = -step.gradientHere[i][lane];
      }
    }
  }
  if (std::ranges::any_of(restarting, std::identity{})) {
    step.follow(restarting);
  }
}

} // namespace descent::rules
