#pragma once

#include "methods/secant.hpp"

namespace descent::rules {

struct LBfgs {
  static constexpr std::array parameters{Parameter{.key = "memory",
                                                   .label = "memory",
                                                   .help = "How many past steps the model is built from.",
                                                   .type = Parameter::Type::Integer,
                                                   .fallback = 10,
                                                   .range = {.low = 1, .high = 1000},
                                                   .slider = {1, 30}}};
  static constexpr Memory pastVectors{"", Memory::Shape::Custom, [](std::size_t n, const Settings& s) {
                                        return n * static_cast<std::size_t>(s[0].number);
                                      }};
  static constexpr Memory pastNumbers{
      "", Memory::Shape::Custom, [](std::size_t, const Settings& s) { return static_cast<std::size_t>(s[0].number); }};
  static constexpr auto memory =
      memoryOfLastStep(pastVectors, pastVectors, pastNumbers, pastNumbers, Memory{"", Memory::Shape::Scalar});
  static constexpr std::array rule{
      takeGradient,
      lastMove,
      gradientChange,
      RuleLine{"s = -B g", "B is the BFGS model of the last few pairs (d, y), built on (yᵀd/yᵀy) I and never stored"},
      stepAlong,
  };
  static constexpr MethodInfo info{
      .key = "lbfgs",
      .name = "L-BFGS",
      .family = secondOrder,
      .summary = "BFGS from the last few steps only, so it suits very many variables.",
      .source = "Nocedal, 1980; Nocedal and Wright, chapter 7",
      .parameters = parameters,
      .memory = memory,
      .rule = rule,
      .stepSize = MethodInfo::StepSize::Searched,
      .takesSearch = true,
  };

  /// The pairs, in a ring. One that was left out has ρ = 0, and so changes nothing.
  template <int W> struct Pairs {
    explicit Pairs(Step<W>& step)
        : ds(step.memory[4]), ys(step.memory[5]), rhos(step.memory[6]), alphas(step.memory[7]),
          scale(step.memory[8][0]), n(step.theta.size()), newest(step.t % rhos.size()),
          count(std::min<std::size_t>(step.t, rhos.size())) {}

    [[nodiscard]] std::size_t slot(std::size_t age) const { return (newest + rhos.size() - age) % rhos.size(); }

    /// The two-loop recursion: replaces q with B·q.
    void multiply(Points<W>& q) {
      for (std::size_t age = 0; age < count; ++age) {
        const std::size_t k = slot(age);
        alphas[k] = rhos[k] * dot<W>(&ds[k * n], q.data(), n);
        for (std::size_t i = 0; i < n; ++i) {
          q[i] -= alphas[k] * ys[k * n + i];
        }
      }
      for (auto& coordinate : q) {
        coordinate *= (scale > 0).select(scale, 1.0);
      }
      for (std::size_t age = count; age-- > 0;) {
        const std::size_t k = slot(age);
        const Lanes<W> change = alphas[k] - rhos[k] * dot<W>(&ys[k * n], q.data(), n);
        for (std::size_t i = 0; i < n; ++i) {
          q[i] += change * ds[k * n + i];
        }
      }
    }

    Points<W>& ds;
    Points<W>& ys;
    Points<W>& rhos;
    Points<W>& alphas;
    Lanes<W>& scale; ///< 0 until a pair has been learnt.
    std::size_t n;
    std::size_t newest;
    std::size_t count;
  };

  template <int W> static void noteInverse(Step<W>& step, Pairs<W>& pairs, Role role) {
    if (!step.isTraced()) {
      return;
    }
    Points<W> inverse;
    for (const auto j : step.coordinates()) {
      Points<W> column = zeros<W>(pairs.n);
      column[j].setOnes();
      pairs.multiply(column);
      inverse.insert(inverse.end(), column.begin(), column.end());
    }
    step.note(role, "B", inverse, pairs.n);
  }

  template <int W> static void update(Step<W>& step) {
    const auto& g = step.gradient();
    const Secant<W> last(step, g);
    const Lanes<W> rho = last.guardedInverse(step);
    Pairs<W> pairs(step);
    pairs.rhos[pairs.newest] = rho;
    pairs.scale = (rho > 0).select(1 / (rho * dot<W>(last.y, last.y)), pairs.scale);
    for (const auto i : step.coordinates()) {
      pairs.ds[pairs.newest * pairs.n + i] = last.d[i];
      pairs.ys[pairs.newest * pairs.n + i] = last.y[i];
      step.direction[i] = -g[i];
    }
    pairs.multiply(step.direction);
    for (int lane = 0; lane < W; ++lane) {
      step.wellScaled[lane] = pairs.scale[lane] > 0;
    }
    noteInverse(step, pairs, Role::After);
    followOrRestart<W>(step, Mask<W>(step.wellScaled), [&](int lane) {
      pairs.scale[lane] = 0;
      for (auto& each : pairs.rhos) {
        each[lane] = 0;
      }
    });
    noteInverse(step, pairs, Role::InverseModel);
  }
};

} // namespace descent::rules
