#include "landscape/surface.hpp"

#include "problems/problem.hpp"

namespace descent {

Surface::Surface(const Problem& sampled, Window area, int columns, int rows, std::span<const double> through)
    : problem(&sampled), window(area), nx(columns), ny(rows), base(through.begin(), through.end()),
      values(static_cast<std::size_t>(columns) * rows) {
  std::vector<double> xs(nx);
  std::vector<double> ys(ny);
  std::ranges::generate(xs, [this, i = 0]() mutable { return x(i++); });
  std::ranges::generate(ys, [this, j = 0]() mutable { return y(j++); });
  problem->fill({xs, ys, base}, values);
}

} // namespace descent
