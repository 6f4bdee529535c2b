#pragma once

#include "methods/common.hpp"

namespace descent::rules {

struct RAdam {
  static constexpr auto memory = memoryOfMoments();
  static constexpr std::array rule{
      takeGradient,
      averageGradient,
      averageSquares,
      correctAverage,
      RuleLine{"rho_max = 2/(1 - beta2) - 1", "how many gradients v can stand for"},
      RuleLine{"rho = rho_max - 2 t beta2^t/(1 - beta2^t)", "how many it stands for so far"},
      RuleLine{"theta = theta - lr m_hat", "while ρ ≤ 5, step with momentum alone", "early"},
      RuleLine{"r = sqrt((rho - 4)(rho - 2) rho_max/((rho_max - 4)(rho_max - 2) rho))",
               "after that, how far to trust v", "rectified"},
      RuleLine{"theta = theta - lr r (m_hat sqrt(1 - beta2^t)/(sqrt(v) + epsilon))", adamStep.caption, "rectified"},
  };
  static constexpr MethodInfo info{
      .key = "radam",
      .name = "RAdam",
      .family = adaptive,
      .summary = "Adam with a built-in warm-up: it rescales only once its average of squares can be trusted.",
      .source = "Liu and others, 2020; agrees with PyTorch's RAdam",
      .parameters = adamParameters,
      .memory = memory,
      .rule = rule,
      .typedForm = "# 0 while ρ ≤ 5, and 1 after that\non = max(0, sign(rho - 5))\n"
                   "# how far to trust v\nr = sqrt(abs((rho - 4)(rho - 2) rho_max/((rho_max - 4)(rho_max - 2) rho)))\n"
                   "# step\ntheta = theta - lr m_hat (1 - on + on r sqrt(1 - beta2^t)/(sqrt(v) + epsilon))\n",
  };

  template <int W> static void update(Step<W>& step) {
    const auto [beta1, beta2, eps] = firstOf<3>(step.settings);
    const Moments<W> moments(step, step.gradient());
    const Lanes<W> most = 2 / (1 - beta2) - 1;
    const Lanes<W> rho = most - 2.0 * step.t * (1 - moments.weight2) / moments.weight2;
    const Lanes<W> r = ((rho - 4) * (rho - 2) * most / ((most - 4) * (most - 2) * rho)).sqrt();
    const Lanes<W> trust = r * moments.weight2.sqrt();
    stepEachCoordinate(step, moments.mHat(), [&](auto i, int lane) {
      const double rectified = flooredRoot(moments.v[i][lane], eps[lane]) / trust[lane];
      return rho[lane] > 5 ? rectified : 1;
    });
    step.noteNumbers(Role::After, "rho_max", {most[0]});
    step.noteNumbers(Role::After, "rho", {rho[0]});
    step.noteNumbers(Role::After, "r", {r[0]});
    step.noteNumbers(Role::Branch, rho[0] > 5 ? "rectified" : "early");
  }
};

} // namespace descent::rules
