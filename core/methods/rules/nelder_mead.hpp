#pragma once

#include "methods/common.hpp"

namespace descent::rules {

/// The simplex is kept in order of loss, and each step ends on its first corner.
struct NelderMead {
  static constexpr std::array parameters{
      Parameter{.key = "size",
                .label = "first simplex",
                .help = "Each of the other first corners moves one coordinate by this, times the coordinate's size if "
                        "that is over 1.",
                .fallback = 0.25,
                .range = positive,
                .slider = logSlider(1e-3, 10)}};
  static constexpr std::array memory{
      Memory{"", Memory::Shape::Custom, [](std::size_t n, const Settings&) { return (n + 1) * n; }},
      Memory{"", Memory::Shape::Custom, [](std::size_t n, const Settings&) { return n + 1; }}, Memory{""}};
  static constexpr std::array rule{
      RuleLine{"r = c + (c - w)", "reflect the worst corner w through the centre c of the others"},
      RuleLine{"p = c + 2(c - w)", "r is the best so far, so try twice as far", "expand"},
      RuleLine{"p = c + (c - w)/2", "r would be the worst corner, so try half as far", "outside"},
      RuleLine{"p = c - (c - w)/2", "r is no better than w, so try inside the simplex", "inside"},
      RuleLine{"w = a + (w - a)/2", "that is no good either, so every corner closes in on the best, a", "shrink"},
      RuleLine{"theta = b", "stand on the best corner b"},
  };
  static constexpr MethodInfo info{
      .key = "nelder-mead",
      .name = "Nelder–Mead",
      .family = "Without derivatives",
      .summary = "Rolls a simplex downhill by replacing its worst corner, and only ever compares losses.",
      .source = "Nelder and Mead, 1965, with the ties of Lagarias, Reeds, Wright and Wright, 1998; agrees with SciPy",
      .parameters = parameters,
      .memory = memory,
      .rule = rule,
      .stepSize = MethodInfo::StepSize::Own,
      .evaluationsForEachVariable = 1,
  };

  template <int W> class Simplex {
  public:
    explicit Simplex(Step<W>& step)
        : step_(step), n_(step.theta.size()), corners_(step.memory[0]), losses_(step.memory[1]),
          centre_(step.memory[2]) {}

    void begin() {
      std::ranges::copy(step_.theta, corners_.begin());
      losses_[0] = step_.loss;
      step_.meter.charge({.loss = 1});
      moveCorners(step_.running, [&](std::size_t corner, std::size_t i, int lane) {
        const double start = step_.theta[i][lane];
        return corner == i + 1 ? start + step_.settings[0][lane] * std::max(1.0, std::abs(start)) : start;
      });
    }

    void advance() {
      step_.note(Role::Outline, "simplex", corners_);
      findCentre();
      Lanes<W> reach = Lanes<W>::Ones();
      const Lanes<W> reflected = tryAt(reach, step_.running, "r");
      Mask<W> triesAgain{};
      for (int lane = 0; lane < W; ++lane) {
        const auto beats = [&](std::size_t corner) { return reflected[lane] < losses_[corner][lane]; };
        const double contraction = beats(n_) ? 0.5 : -0.5;
        const double unlessBest = beats(n_ - 1) ? 1 : contraction;
        reach[lane] = beats(0) ? 2 : unlessBest;
        triesAgain[lane] = step_.running[lane] && reach[lane] != 1;
      }
      const Lanes<W> second = std::ranges::contains(triesAgain, true) ? tryAt(reach, triesAgain, "p") : reflected;
      if (reach[0] != 1) {
        const std::string_view contraction = reach[0] > 0 ? "outside" : "inside";
        step_.noteNumbers(Role::Branch, reach[0] == 2 ? "expand" : contraction);
      }
      Mask<W> shrinks{};
      for (int lane = 0; lane < W; ++lane) {
        shrinks[lane] = step_.running[lane] && !replaceWorst(lane, reach[lane], reflected[lane], second[lane]);
      }
      if (std::ranges::contains(shrinks, true)) {
        shrink(shrinks);
      }
      std::copy_n(corners_.begin(), n_, step_.next.begin());
      step_.note(Role::After, "b", step_.next);
      step_.note(Role::Outline, "next simplex", corners_);
    }

  private:
    double& at(std::size_t corner, std::size_t i, int lane) { return corners_[corner * n_ + i][lane]; }

    double along(double reach, std::size_t i, int lane) {
      return centre_[i][lane] + reach * (centre_[i][lane] - at(n_, i, lane));
    }

    void findCentre() {
      for (std::size_t i = 0; i < n_; ++i) {
        centre_[i] = corners_[i];
        for (std::size_t corner = 1; corner < n_; ++corner) {
          centre_[i] += corners_[corner * n_ + i];
        }
        centre_[i] /= static_cast<double>(n_);
      }
      step_.note(Role::Before, "c", centre_);
      step_.note(Role::Before, "w", [&](std::size_t i, int lane) { return at(n_, i, lane); });
    }

    /// A point with no loss counts as infinitely high.
    Lanes<W> lossAtProbe(const Mask<W>& lanes) {
      const Lanes<W>& loss = step_.lossAtProbe(lanes);
      return loss.isNaN().select(infinity, loss);
    }

    Lanes<W> tryAt(const Lanes<W>& reach, const Mask<W>& lanes, std::string_view name) {
      step_.eachEntry([&](std::size_t i, int lane) { step_.probe[i][lane] = along(reach[lane], i, lane); });
      step_.note(Role::After, name, step_.probe);
      step_.note(Role::Trial, name, step_.probe);
      return lossAtProbe(lanes);
    }

    /// False if neither trial will do.
    bool replaceWorst(int lane, double reach, double reflected, double second) {
      if ((reach == 0.5 && !(second <= reflected)) || (reach == -0.5 && !(second < losses_[n_][lane]))) {
        return false;
      }
      const bool keepsReflection = reach == 1 || (reach == 2 && !(second < reflected));
      for (std::size_t i = 0; i < n_; ++i) {
        at(n_, i, lane) = along(keepsReflection ? 1 : reach, i, lane);
      }
      losses_[n_][lane] = keepsReflection ? reflected : second;
      rank(n_, lane);
      return true;
    }

    void shrink(const Mask<W>& lanes) {
      Mask<W> hasMoved{};
      Points<W>& best = centre_;
      std::copy_n(corners_.begin(), n_, best.begin());
      step_.note(Role::Before, "a", best);
      const auto halfway = [&](std::size_t corner, std::size_t i, int lane) {
        return best[i][lane] + (at(corner, i, lane) - best[i][lane]) / 2;
      };
      step_.noteNumbers(Role::Branch, "shrink");
      step_.note(Role::After, "w", [&](std::size_t i, int lane) { return halfway(n_, i, lane); });
      moveCorners(lanes, [&](std::size_t corner, std::size_t i, int lane) {
        hasMoved[lane] = hasMoved[lane] || halfway(corner, i, lane) != at(corner, i, lane);
        return halfway(corner, i, lane);
      });
      for (int lane = 0; lane < W; ++lane) {
        if (lanes[lane] && !hasMoved[lane]) {
          step_.giveUp(lane);
        }
      }
    }

    /// Puts every corner but the first at `place(corner, i, lane)`.
    void moveCorners(const Mask<W>& lanes, const std::function<double(std::size_t, std::size_t, int)>& place) {
      for (std::size_t corner = 1; corner <= n_; ++corner) {
        for (int lane = 0; lane < W; ++lane) {
          for (std::size_t i = 0; lanes[lane] && i < n_; ++i) {
            step_.probe[i][lane] = at(corner, i, lane) = place(corner, i, lane);
          }
        }
        const Lanes<W> loss = lossAtProbe(lanes);
        for (int lane = 0; lane < W; ++lane) {
          if (lanes[lane]) {
            losses_[corner][lane] = loss[lane];
            rank(corner, lane);
          }
        }
      }
    }

    /// Moves a corner ahead of those that it beats.
    void rank(std::size_t corner, int lane) {
      for (; corner > 0 && losses_[corner][lane] < losses_[corner - 1][lane]; --corner) {
        std::swap(losses_[corner][lane], losses_[corner - 1][lane]);
        for (std::size_t i = 0; i < n_; ++i) {
          std::swap(at(corner, i, lane), at(corner - 1, i, lane));
        }
      }
    }

    Step<W>& step_;
    std::size_t n_;
    Points<W>& corners_;
    Points<W>& losses_;
    Points<W>& centre_;
  };

  template <int W> static void update(Step<W>& step) {
    Simplex<W> simplex(step);
    if (step.t == 1) {
      simplex.begin();
    }
    simplex.advance();
  }
};

} // namespace descent::rules
