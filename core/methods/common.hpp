#pragma once

#include "methods/step.hpp"

/// Parameters and small steps of arithmetic that several methods share.
namespace descent::rules {

inline constexpr std::string_view firstOrder = "Gradient and momentum";
inline constexpr std::string_view adaptive = "A step size for each coordinate";
inline constexpr std::string_view secondOrder = "Using curvature";

constexpr Parameter decay(std::string_view key, std::string_view label, double fallback, std::string_view help) {
  return {.key = key,
          .label = label,
          .symbol = key,
          .help = help,
          .fallback = fallback,
          .range = zeroToBelowOne,
          .slider = {0, 0.9999, Slider::Scale::NearOne},
          .schedulable = key == "beta"};
}

inline constexpr Parameter momentumBeta{.key = "beta",
                                        .label = "momentum",
                                        .symbol = "beta",
                                        .help = "The share of the last step's buffer that carries over.",
                                        .fallback = 0.9,
                                        .range = zeroToOne,
                                        .slider = {0, 0.999, Slider::Scale::NearOne},
                                        .schedulable = true};

inline constexpr Parameter gradientMemory = decay("beta1", "momentum", 0.9, "How slowly the average gradient forgets.");

constexpr Parameter squareMemory(std::string_view key, double fallback) {
  return decay(key, "memory of squares", fallback,
               "How slowly the measure of each coordinate's gradient size forgets.");
}

constexpr Parameter epsilon(double fallback, Interval range = nonNegative) {
  return {.key = "eps",
          .label = "floor",
          .symbol = "epsilon",
          .help = "Keeps the divisor away from 0.",
          .fallback = fallback,
          .range = range,
          .slider = logSlider(1e-10, 1)};
}

inline constexpr Parameter epsilonInside{.key = "epsInside",
                                         .label = "floor inside the root",
                                         .help = "Divide by √(v + ε), as some books do, instead of √v + ε.",
                                         .type = Parameter::Type::Flag,
                                         .fallback = 0};

inline constexpr std::array adamParameters{gradientMemory, squareMemory("beta2", 0.999), epsilon(1e-8)};

inline constexpr RuleLine takeGradient{"g = grad(theta)", "the gradient here"};
inline constexpr RuleLine averageGradient{"m = beta1 m + (1 - beta1) g", "average the gradients"};
inline constexpr RuleLine averageSquares{"v = beta2 v + (1 - beta2) g^2", "average their squares"};
inline constexpr RuleLine correctAverage{"m_hat = m/(1 - beta1^t)", "correct for starting at 0"};
inline constexpr RuleLine correctSquares{"v_hat = v/(1 - beta2^t)", "correct for starting at 0"};
inline constexpr RuleLine adamStep{"theta = theta - lr (m_hat/(sqrt(v_hat) + epsilon))",
                                   "step, coordinate by coordinate"};
inline constexpr RuleLine stepAlong{"theta = theta + lr s", "step along the direction"};

/// 0 where the divisor is, so that ε = 0 does not break a coordinate whose gradient is 0.
template <int W> Lanes<W> ratio(const Lanes<W>& top, const Lanes<W>& bottom) {
  return top.binaryExpr(bottom, [](double a, double b) { return b == 0 ? 0.0 : a / b; });
}

template <int W> Lanes<W> flooredRoot(const Lanes<W>& v, const Lanes<W>& eps, bool inside = false) {
  return inside ? Lanes<W>((v + eps).sqrt()) : Lanes<W>(v.sqrt() + eps);
}

template <int W> void average(Lanes<W>& mean, const Lanes<W>& beta, const Lanes<W>& sample) {
  mean = beta * mean + (1 - beta) * sample;
}

/// Steps against `pull(i)` with the step size η/`divisor(i)` in each coordinate.
template <int W, class Pull, class Divisor> void stepEachCoordinate(Step<W>& step, Pull pull, Divisor divisor) {
  for (const auto i : step.coordinates()) {
    step.next[i] = step.theta[i] - step.lr * ratio<W>(pull(i), divisor(i));
  }
  step.note(Role::Rates, "", [&](std::size_t i) { return ratio<W>(step.lr, divisor(i)); });
}

/// Adam's two running averages. They are the first four entries of `memoryOfMoments`, and their
/// betas the first two settings.
template <int W> class Moments {
public:
  Moments(Step<W>& step, const Points<W>& g)
      : m(step.memory[0]), v(step.memory[1]), weight1(step.memory[2][0]), weight2(step.memory[3][0]) {
    const auto [beta1, beta2] = firstOf<2>(step.settings);
    // The average of ones is 1 − βᵗ, with no power to compute and no cancellation.
    average<W>(weight1, beta1, Lanes<W>::Ones());
    average<W>(weight2, beta2, Lanes<W>::Ones());
    for (const auto i : step.coordinates()) {
      average<W>(m[i], beta1, g[i]);
      average<W>(v[i], beta2, g[i].square());
    }
    step.note(Role::After, "m_hat", mHat());
    step.note(Role::After, "v_hat", vHat());
    step.noteNumbers(Role::Memory, "", {beta1[0], 1 - beta1[0], 1 / weight1[0]});
  }

  [[nodiscard]] auto mHat() const {
    return [this](std::size_t i) -> Lanes<W> { return m[i] / weight1; };
  }

  [[nodiscard]] auto vHat() const {
    return [this](std::size_t i) -> Lanes<W> { return v[i] / weight2; };
  }

  [[nodiscard]] auto divisor(const Lanes<W>& eps, bool inside = false) const {
    return [this, &eps, inside](std::size_t i) { return flooredRoot<W>(vHat()(i), eps, inside); };
  }

  Points<W>& m;
  Points<W>& v;
  Lanes<W>& weight1;
  Lanes<W>& weight2;
};

template <class... More> constexpr auto memoryOfMoments(More... more) {
  constexpr auto scalar = Memory::Shape::Scalar;
  return std::array{Memory{"m"}, Memory{"v"}, Memory{"", scalar}, Memory{"", scalar}, more...};
}

} // namespace descent::rules
