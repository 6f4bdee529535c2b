#pragma once

#include "methods/common.hpp"

namespace descent::rules {

struct Newton {
  static constexpr std::array parameters{
      Parameter{.key = "hessian",
                .label = "Hessian",
                .help = "Modified replaces each eigenvalue by its size, so that the step goes downhill. Raw takes the "
                        "Hessian as it is, and is drawn to saddles and maxima too.",
                .type = Parameter::Type::Choice,
                .fallback = 0,
                .choices = {"modified", "raw"}},
      Parameter{.key = "damping",
                .label = "damping",
                .symbol = "lambda",
                .help =
                    "Added to the Hessian's diagonal. More gives shorter steps, closer to the gradient's direction.",
                .fallback = 0,
                .range = nonNegative,
                .slider = {0, 10}}};
  static constexpr std::array memory{Memory{"", Memory::Shape::Matrix}};
  static constexpr std::array rule{
      takeGradient,
      RuleLine{"s = -(H + lambda I)^-1 g", "aim at the quadratic model's flat point; H is the Hessian", "hessian=raw"},
      RuleLine{"s = -(H + lambda I)^-1 g",
               "aim at the model's lowest point; H is the Hessian with its eigenvalues made positive",
               "hessian=modified"},
      stepAlong,
  };
  static constexpr MethodInfo info{
      .key = "newton",
      .name = "Newton",
      .family = secondOrder,
      .summary = "Fits a quadratic with the exact Hessian and jumps to its flat point.",
      .source = "Nocedal and Wright, Numerical Optimization, chapter 3",
      .parameters = parameters,
      .memory = memory,
      .rule = rule,
      .stepSize = MethodInfo::StepSize::One,
      .takesSearch = true,
      .needsSpectrum = true,
  };

  static bool prepareRaw(Spectrum& system, double damping) {
    system.matrix.diagonal().array() += damping;
    system.scaleToUnitDiagonal();
    return system.decompose() && !system.isSingular();
  }

  static bool prepareModified(Spectrum& system, double damping) {
    if (!system.decompose()) {
      return false;
    }
    const double largest = system.largestSize();
    system.values = system.values.array().abs().max(largest == 0 ? 1 : 1e-12 * largest) + damping;
    return true;
  }

  template <int W> static void update(Step<W>& step) {
    const auto [hessian, damping] = firstOf<2>(step.settings);
    const bool isRaw = hessian[0] != 0;
    const auto& g = step.gradient();
    Spectrum& system = *step.spectrum;
    step.curvature(Curvature::Hessian, step.memory[0]);
    for (int lane = 0; lane < W; ++lane) {
      if (!step.running[lane]) {
        continue;
      }
      system.load<W>(step.memory[0], lane);
      if (isRaw ? prepareRaw(system, damping[lane]) : prepareModified(system, damping[lane])) {
        system.project<W>(g, lane);
        system.solveNegated<W>(step.direction, lane);
        step.noteModel("H", 0, damping[0]);
      } else {
        step.giveUp(lane);
      }
    }
    step.wellScaled.fill(true);
    step.stopsIfUphill = isRaw;
    step.follow();
  }
};

} // namespace descent::rules
