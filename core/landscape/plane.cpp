#include "landscape/plane.hpp"

#include "explain/local.hpp"
#include "problems/pointwise.hpp"

namespace descent {
namespace {

class Slice final : public PointwiseProblem {
public:
  Slice(std::shared_ptr<const Problem> whole, Plane plane)
      : PointwiseProblem({"x", "y"}), whole_(std::move(whole)), plane_(std::move(plane)),
        objective_(whole_->objective<1>()), point_(zeros<1>(whole_->dimension())), gradient_(point_) {
    isQuadratic = whole_->isQuadratic;
    workInRow = whole_->work() + static_cast<double>(whole_->dimension());
  }

  double at(const double* place, const Rows& rows, double* gradient) const override {
    for (std::size_t i = 0; i < point_.size(); ++i) {
      point_[i][0] = plane_.origin[i] + place[0] * plane_.axes[0][i] + place[1] * plane_.axes[1][i];
    }
    Lanes<1> value;
    if (gradient == nullptr) {
      objective_->value(point_, rows, value);
      return value[0];
    }
    objective_->gradient(point_, rows, value, gradient_);
    for (const int axis : {0, 1}) {
      gradient[axis] = inner(plane_.axes[axis], {gradient_[0].data(), gradient_.size()});
    }
    return value[0];
  }

private:
  std::shared_ptr<const Problem> whole_;
  Plane plane_;
  std::unique_ptr<Objective<1>> objective_;
  mutable Points<1> point_;
  mutable Points<1> gradient_;
};

class Interpolant final : public PointwiseProblem {
public:
  Interpolant(Window window, int columns, std::vector<double> values, bool extends)
      : PointwiseProblem({"x", "y"}), window_(window), columns_(columns), values_(std::move(values)),
        extends_(extends) {}

  double at(const double* place, const Rows& /*rows*/, double* gradient) const override {
    const Stencil across = stencil(place[0], window_.xMin, window_.xMax, columns_);
    const Stencil up = stencil(place[1], window_.yMin, window_.yMax, static_cast<int>(values_.size()) / columns_);
    double value = 0;
    for (int j = 0; j < 4; ++j) {
      const std::span<const double> row(&values_[(up.first + j) * columns_ + across.first], 4);
      const double along = inner(across.weights, row);
      value += up.weights[j] * along;
      if (gradient != nullptr) {
        gradient[0] += up.weights[j] * inner(across.slopes, row);
        gradient[1] += up.slopes[j] * along;
      }
    }
    return value;
  }

private:
  /// Lagrange's weights for four nodes in a row, and their derivatives.
  struct Stencil {
    int first;
    std::array<double, 4> weights;
    std::array<double, 4> slopes;
  };

  [[nodiscard]] Stencil stencil(double value, double low, double high, int nodes) const {
    const double scale = (nodes - 1) / (high - low);
    const double cells = extends_ ? (value - low) * scale : std::clamp((value - low) * scale, 0.0, nodes - 1.0);
    const int first = cells > 1 ? static_cast<int>(std::min(cells - 1, nodes - 4.0)) : 0;
    const double a = cells - first;
    const auto [b, c, d] = std::array{a - 1, a - 2, a - 3};
    const auto slope = [&](double x, double y, double z) { return scale * (x * y + y * z + z * x); };
    return {first,
            {-b * c * d / 6, a * c * d / 2, -a * b * d / 2, a * b * c / 6},
            {-slope(b, c, d) / 6, slope(a, c, d) / 2, -slope(a, b, d) / 2, slope(a, b, c) / 6}};
  }

  Window window_;
  int columns_;
  std::vector<double> values_;
  bool extends_;
};

/// The part of `vector` at right angles to a unit `other`, with length 1; or nothing, if too little is left.
Vector unitAcross(const Vector& vector, const Vector& other) {
  const Vector rest = moved(vector, -inner(vector, other), other);
  return lengthOf(rest) > 1e-6 * lengthOf(vector) ? scaled(1 / lengthOf(rest), rest) : Vector();
}

} // namespace

std::shared_ptr<const Problem> sliceOf(std::shared_ptr<const Problem> problem, Plane plane) {
  return std::make_shared<Slice>(std::move(problem), std::move(plane));
}

std::shared_ptr<const Problem> interpolantOf(Window window, int columns, std::vector<double> values, bool extends) {
  return std::make_shared<Interpolant>(window, columns, std::move(values), extends);
}

/// Through the points' dot products, since there are few of them and they may have very many coordinates.
Principal principalAxes(std::vector<Vector> points) {
  const std::size_t size = points[0].size();
  Vector mean(size);
  for (const Vector& point : points) {
    mean = moved(mean, 1 / static_cast<double>(points.size()), point);
  }
  Vector products;
  for (Vector& point : points) {
    point = moved(point, -1, mean);
  }
  for (const Vector& a : points) {
    for (const Vector& b : points) {
      products.push_back(inner(a, b));
    }
  }
  const Axes spread(products);
  const double total = std::accumulate(spread.values.begin(), spread.values.end(), 0.0);
  Principal principal{{Vector(size), Vector(size)}};
  for (const std::size_t rank : {0, 1}) {
    const std::size_t index = spread.values.size() - 1 - rank;
    const bool varies = rank < spread.values.size() && spread.values[index] > 1e-12 * total;
    Vector direction(size);
    for (std::size_t k = 0; varies && k < points.size(); ++k) {
      // Signed so that the first point is on the left or below, which keeps drawings steady.
      direction = moved(direction, -spread.vectors[index][k], points[k]);
    }
    principal.shares[rank] = varies ? spread.values[index] / total : 0;
    // Points on a line, or at one place, leave the plane free: any coordinate will do.
    Vector axis = unitAcross(direction, principal.axes[0]);
    for (std::size_t i = 0; axis.empty(); ++i) {
      direction.assign(size, 0);
      direction[i] = 1;
      axis = unitAcross(direction, principal.axes[0]);
    }
    principal.axes[rank] = axis;
  }
  return principal;
}

} // namespace descent
