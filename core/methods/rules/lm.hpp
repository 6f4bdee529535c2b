#pragma once

#include "methods/common.hpp"

namespace descent::rules {

/// The damping is chosen through a trust region, in variables scaled by the largest curvature each
/// has shown. That makes the method indifferent to units, and cautious far from the answer.
struct LevenbergMarquardt {
  static constexpr std::array memory{Memory{"", Memory::Shape::Matrix}, Memory{""}, Memory{"", Memory::Shape::Scalar}};
  static constexpr std::array rule{
      takeGradient,
      RuleLine{"s = -(G + lambda D)^-1 g", "G is the Gauss–Newton matrix and D its largest diagonal so far; λ rises "
                                           "until the step lowers the loss"},
      RuleLine{"theta = theta + s", "step"},
  };
  static constexpr MethodInfo info{
      .key = "lm",
      .name = "Levenberg–Marquardt",
      .family = secondOrder,
      .summary = "For least squares: Newton's method from first derivatives alone, damped as much as it needs.",
      .source = "Levenberg, 1944; Marquardt, 1963; with the trust region of Moré, 1978",
      .memory = memory,
      .rule = rule,
      .stepSize = MethodInfo::StepSize::Own,
      .needsLeastSquares = true,
      .needsSpectrum = true,
  };

  struct Proposal {
    double damping = 0;
    double length = 0;       ///< In scaled variables.
    double expectedFall = 0; ///< By the quadratic model.
  };

  /// The least damping that keeps the step within `radius`, by Newton's method on 1/length.
  static Proposal dampWithin(const Spectrum& system, double radius) {
    const auto c = system.components.array();
    double damping = 1e-15 * system.largestSize();
    double length = 0;
    for (int round = 0; round < 50; ++round) {
      const auto shifted = system.values.array() + damping;
      length = std::sqrt((c / shifted).square().sum());
      if (!(length > 1.1 * radius)) {
        break;
      }
      damping += (length / radius - 1) / ((c / (shifted * length)).square() / shifted).sum();
    }
    const auto shifted = system.values.array() + damping;
    return {damping, length, ((c / shifted).square() * (shifted + damping)).sum() / 2};
  }

  template <int W> static std::optional<Proposal> propose(Step<W>& step, int lane) {
    const auto [gaussNewton, scales, radii] = firstOf<3>(step.memory);
    Spectrum& system = *step.spectrum;
    system.load<W>(gaussNewton, lane);
    double size = 0;
    for (const auto i : step.coordinates()) {
      const auto k = static_cast<Eigen::Index>(i);
      scales[i][lane] = std::max(scales[i][lane], std::sqrt(system.matrix(k, k)));
      system.scale[k] = scales[i][lane] > 0 ? scales[i][lane] : 1;
      size = std::hypot(size, system.scale[k] * step.theta[i][lane]);
    }
    if (!system.decompose() || system.largestSize() == 0) {
      return {};
    }
    system.values = system.values.cwiseMax(0);
    system.project<W>(step.gradientHere, lane);
    double& radius = radii[0][lane];
    // The first step may be as large as θ itself. A start at 0 gives no such scale.
    const double first = size > 0 ? size : infinity;
    radius = radius > 0 ? radius : first;
    const Proposal proposal = dampWithin(system, radius);
    system.solveNegated<W>(step.direction, lane, proposal.damping);
    const auto moves = [&](auto i) { return step.theta[i][lane] + step.direction[i][lane] != step.theta[i][lane]; };
    const bool canShow =
        proposal.expectedFall > 1e-17 * step.loss[lane] && std::ranges::any_of(step.coordinates(), moves);
    return canShow ? std::optional(proposal) : std::nullopt;
  }

  /// Whether to take a step that achieved `share` of the fall that the model promised.
  static bool judge(double share, const Proposal& proposal, double& radius) {
    if (!(share > 0.25)) {
      radius = proposal.length * (share > 0 ? 0.5 : 0.25);
    } else if (share > 0.75) {
      radius = std::max(radius, (std::abs(share - 1) < 1e-6 ? 100 : 2) * proposal.length);
    }
    return share > 1e-4;
  }

  template <int W> static void update(Step<W>& step) {
    step.gradient();
    step.curvature(Curvature::GaussNewton, step.memory[0]);
    step.meter.shared.loss += step.t == 1 ? 1 : 0;
    std::array<Proposal, W> proposals{};
    for (Mask<W> trying = step.running; std::ranges::any_of(trying, std::identity{});) {
      for (int lane = 0; lane < W; ++lane) {
        if (const auto proposal = trying[lane] ? propose(step, lane) : std::nullopt) {
          proposals[lane] = *proposal;
        } else if (std::exchange(trying[lane], false)) {
          step.giveUp(lane);
        }
      }
      step.follow();
      step.probe = step.next;
      step.lossAtProbe(trying);
      for (int lane = 0; lane < W; ++lane) {
        if (trying[lane]) {
          const double share = (step.loss[lane] - step.probeLoss[lane]) / proposals[lane].expectedFall;
          trying[lane] = !judge(share, proposals[lane], step.memory[2][0][lane]);
        }
      }
    }
    if (step.isTraced() && !step.stuck[0]) {
      step.noteModel("G", proposals[0].damping, 0);
      step.noteNumbers(Role::After, "lambda", {proposals[0].damping});
      const Eigen::MatrixXd diagonal = step.spectrum->scale.cwiseAbs2().asDiagonal();
      step.noteMatrix(Role::After, "D", diagonal);
    }
  }
};

} // namespace descent::rules
