#pragma once

#include "base/error.hpp"
#include "base/lanes.hpp"
#include "formula/names.hpp"

#include <cstdint>
#include <memory>

namespace descent {

/// The rows of data that an evaluation uses. The default is every training row.
struct Rows {
  const std::uint32_t* indices = nullptr;
  std::size_t count = 0;
  std::size_t laneStride = 0; ///< From one lane's indices to the next's; 0 where they share them.
  double weight = 1;
  bool validation = false;
};

enum class Curvature : unsigned char {
  Hessian,
  GaussNewton, ///< The part of a least-squares Hessian that first derivatives give.
};

/// What a method sees of a problem. It holds working memory, so each run has its own.
template <int W> class Objective {
public:
  virtual ~Objective() = default;

  virtual void value(const Points<W>& theta, const Rows& rows, Lanes<W>& value) = 0;
  virtual void gradient(const Points<W>& theta, const Rows& rows, Lanes<W>& value, Points<W>& gradient) = 0;
  virtual void curvature(Curvature kind, const Points<W>& theta, const Rows& rows, Points<W>& matrix) = 0;

  /// Gives each lane its own values of a formula's constants, or with none, leaves them be. They are read
  /// from `constants` itself, so call it again after changing them.
  virtual void useConstants(const Points<W>& /*constants*/) {}

  /// Lanes from here on need not be computed.
  int lanesInUse = W;
};

/// The nodes of a grid in the plane of the first two variables. The others are held at `base`.
struct Grid {
  std::span<const double> xs;
  std::span<const double> ys;
  std::span<const double> base;
};

class Program;

/// An objective function, fixed once it is built.
class Problem {
public:
  explicit Problem(Names names) : variables(std::move(names)) {}
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  /// The objective refers to this problem, which must outlive it.
  template <int W> [[nodiscard]] std::unique_ptr<Objective<W>> objective() const {
    if constexpr (W == 1) {
      return single();
    } else {
      return block();
    }
  }

  /// Fills `values` row after row.
  virtual void fill(const Grid& grid, std::span<double> values) const;

  /// Why the value or gradient is not finite at `theta`. Any `constants` replace a formula's own.
  [[nodiscard]] virtual Fault diagnose(std::span<const double> theta, const Rows& rows,
                                       std::span<const double> constants) const = 0;

  /// Its expressions, if it was given as a formula or a model.
  [[nodiscard]] virtual Program* program() const { return nullptr; }

  /// Where a scene starts if it does not say; nowhere, for most.
  [[nodiscard]] virtual std::vector<double> usualStart(std::uint64_t /*seed*/) const { return {}; }

  /// The eigenvector for one of `knownCurvatures`.
  [[nodiscard]] virtual std::vector<double> knownAxis(std::size_t /*index*/) const { return {}; }

  /// A network's output at `theta`, as a function of its inputs.
  [[nodiscard]] virtual std::shared_ptr<const Problem> prediction(std::span<const double> /*theta*/,
                                                                  bool /*asProbability*/) const {
    return nullptr;
  }

  /// The same problem on about `count` of its rows, evenly spread; or null, if it has no more than that.
  [[nodiscard]] virtual std::shared_ptr<const Problem> thinned(std::size_t /*count*/) const { return nullptr; }

  // Work is a rough count of nanoseconds, from sizes alone, so that what depends on it is the same everywhere.

  /// The work of a value and gradient, on all the rows unless told.
  [[nodiscard]] double work(std::size_t rows = 0) const {
    return workInRow * static_cast<double>(rows > 0 ? rows : std::max<std::size_t>(1, rowCount));
  }
  /// The work of finding the Hessian and its eigenvectors.
  [[nodiscard]] double curvatureWork() const {
    const auto n = static_cast<double>(dimension());
    return n * (work() + 4 * n * n);
  }
  /// The same, where the spectrum will do if it was given.
  [[nodiscard]] double axesWork() const { return knownCurvatures.empty() ? curvatureWork() : work(); }

  [[nodiscard]] std::size_t dimension() const { return variables.size(); }

  Names variables;
  std::size_t rowCount = 0;
  std::size_t validationRowCount = 0;
  double workInRow = 1;                ///< Or of the whole, if it has no rows.
  std::vector<double> knownCurvatures; ///< The Hessian's eigenvalues, where they were given.
  bool sumsRows = false;
  bool isLeastSquares = false;
  bool isQuadratic = false;

protected:
  [[nodiscard]] virtual std::unique_ptr<Objective<1>> single() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Objective<blockWidth>> block() const = 0;
};

/// Evaluates any number of points, a block of lanes at a time. `place(index, point, lane)` sets the
/// coordinates that differ from `base`, and `take(index, value, gradient, lane)` receives the result.
class Sampler {
public:
  Sampler(const Problem& problem, std::span<const double> base, const Rows& rows = {})
      : objective_(problem.objective<blockWidth>()), rows_(rows), theta_(spread<blockWidth>(base)), gradient_(theta_) {}

  template <class Place, class Take> void sample(std::size_t count, bool withGradient, Place place, Take take) {
    for (std::size_t first = 0; first < count; first += blockWidth) {
      const int lanes = static_cast<int>(std::min<std::size_t>(blockWidth, count - first));
      for (int lane = 0; lane < lanes; ++lane) {
        place(first + lane, theta_, lane);
      }
      objective_->lanesInUse = lanes;
      if (withGradient) {
        objective_->gradient(theta_, rows_, value_, gradient_);
      } else {
        objective_->value(theta_, rows_, value_);
      }
      for (int lane = 0; lane < lanes; ++lane) {
        take(first + lane, value_[lane], gradient_, lane);
      }
    }
  }

private:
  std::unique_ptr<Objective<blockWidth>> objective_;
  Rows rows_;
  Points<blockWidth> theta_;
  Points<blockWidth> gradient_;
  Lanes<blockWidth> value_ = Lanes<blockWidth>::Zero();
};

inline void Problem::fill(const Grid& grid, std::span<double> values) const {
  const auto place = [&](std::size_t node, auto& theta, int lane) {
    theta[0][lane] = grid.xs[node % grid.xs.size()];
    theta[1][lane] = grid.ys[node / grid.xs.size()];
  };
  Sampler(*this, grid.base).sample(values.size(), false, place, [&](std::size_t node, double value, auto&, int) {
    values[node] = value;
  });
}

struct Evaluation {
  double value = 0;
  std::vector<double> gradient;
  std::vector<double> hessian;
};

inline Evaluation evaluate(const Problem& problem, std::span<const double> point, bool withHessian = true,
                           std::span<const double> constants = {}) {
  const auto objective = problem.objective<1>();
  const Points<1> held = spread<1>(constants);
  objective->useConstants(held);
  const Points<1> theta = spread<1>(point);
  Lanes<1> value;
  Points<1> gradient = theta;
  Points<1> hessian = zeros<1>(withHessian ? point.size() * point.size() : 0);
  objective->gradient(theta, {}, value, gradient);
  if (withHessian) {
    objective->curvature(Curvature::Hessian, theta, {}, hessian);
  }
  // The formula for a derivative may well have a value where the function has none, as 1/x does for log x.
  if (std::isnan(value[0])) {
    std::ranges::fill(gradient, value);
    std::ranges::fill(hessian, value);
  }
  return {value[0], laneOf<1>(gradient, 0), laneOf<1>(hessian, 0)};
}

} // namespace descent
