#include "problems/evaluate.hpp"

namespace descent {

void Problem::fill(const Grid& grid, std::span<double> values) const {
  const auto place = [&](std::size_t node, auto& theta, int lane) {
    theta[0][lane] = grid.xs[node % grid.xs.size()];
    theta[1][lane] = grid.ys[node / grid.xs.size()];
  };
  Sampler(*this, grid.base).sample(values.size(), false, place, [&](std::size_t node, double value, auto&, int) {
    values[node] = value;
  });
}

} // namespace descent
