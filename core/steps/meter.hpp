#pragma once

#include "problems/problem.hpp"

namespace descent {

/// Evaluations that a method asked for. One pass over the rows may give both loss and gradient.
struct Cost {
  double loss = 0;
  double gradient = 0;
  double hessian = 0;
  double rows = 0;

  Cost& operator+=(const Cost& more) {
    loss += more.loss;
    gradient += more.gradient;
    hessian += more.hessian;
    rows += more.rows;
    return *this;
  }
};

/// The objective on the present batch, and what each lane has spent on it.
template <int W> struct Meter {
  void charge(Cost pass) {
    pass.rows = rowCount;
    shared += pass;
  }

  void charge(int lane, Cost pass) {
    pass.rows = rowCount;
    own[lane] += pass;
  }

  [[nodiscard]] Cost spent(int lane) const { return Cost(shared) += own[lane]; }

  std::shared_ptr<Objective<W>> objective;
  Rows rows{};
  double rowCount = 0;
  Cost shared{};
  std::array<Cost, W> own{};
};

/// θ or a loss beyond this size has diverged.
inline constexpr double divergenceLimit = 1e100;

} // namespace descent
