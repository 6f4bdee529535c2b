#pragma once

#include "methods/secant.hpp"

namespace descent::rules {

struct Bfgs {
  static constexpr auto memory =
      memoryOfLastStep(Memory{"B", Memory::Shape::Matrix}, Memory{"", Memory::Shape::Scalar});
  static constexpr std::array rule{
      takeGradient,
      lastMove,
      gradientChange,
      RuleLine{"rho = 1/(y^T d)", "one over the curvature seen, or 0 if that is not positive", "learning"},
      RuleLine{"B = (I - rho d y^T) B (I - rho y d^T) + rho d d^T", "correct the inverse Hessian, which starts as I",
               "learning"},
      RuleLine{"s = -B g", "aim at the model's lowest point"},
      stepAlong,
  };
  static constexpr MethodInfo info{
      .key = "bfgs",
      .name = "BFGS",
      .family = secondOrder,
      .summary = "Learns the inverse Hessian from how the gradient changes, and needs no second derivatives.",
      .source = "Broyden, Fletcher, Goldfarb and Shanno, 1970; Nocedal and Wright, chapter 6",
      .memory = memory,
      .rule = rule,
      .stepSize = MethodInfo::StepSize::Searched,
      .takesSearch = true,
  };

  template <int W> static void update(Step<W>& step) {
    const std::size_t n = step.theta.size();
    auto& inverse = step.memory[4];
    auto& pairsLearnt = step.memory[5][0];
    const auto forget = [&](int lane) {
      pairsLearnt[lane] = 0;
      for (std::size_t entry = 0; entry < inverse.size(); ++entry) {
        inverse[entry][lane] = entry % (n + 1) == 0 ? 1 : 0;
      }
    };
    for (int lane = 0; step.t == 1 && lane < W; ++lane) {
      forget(lane);
    }
    step.note(Role::Before, "B", inverse, n);

    const auto& g = step.gradient();
    const Secant<W> last(step, g);
    const Lanes<W> rho = last.guardedInverse(step);
    auto& pulled = step.direction; // B·y, until the direction is needed.
    for (const auto i : step.coordinates()) {
      pulled[i] = rho * dot<W>(&inverse[i * n], last.y.data(), n);
    }
    const Lanes<W> stretch = rho * (1 + dot<W>(last.y, pulled));
    for (const auto i : step.coordinates()) {
      for (const auto j : step.coordinates()) {
        inverse[i * n + j] += stretch * (last.d[i] * last.d[j]) - (last.d[i] * pulled[j] + pulled[i] * last.d[j]);
      }
    }
    for (const auto i : step.coordinates()) {
      step.direction[i] = -dot<W>(&inverse[i * n], g.data(), n);
    }
    Mask<W> learnt{};
    for (int lane = 0; lane < W; ++lane) {
      pairsLearnt[lane] += rho[lane] > 0 ? 1 : 0;
      learnt[lane] = pairsLearnt[lane] > 0;
      step.wellScaled[lane] = pairsLearnt[lane] >= static_cast<double>(n);
    }
    step.noteNumbers(Role::After, "rho", {rho[0]});
    step.note(Role::After, "B", inverse, n);
    followOrRestart(step, learnt, forget);
    step.note(Role::InverseModel, "", inverse, n);
  }
};

} // namespace descent::rules
