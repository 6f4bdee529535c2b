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

  [[nodiscard]] std::size_t at(std::size_t position) const { return indices != nullptr ? indices[position] : position; }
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
  [[nodiscard]] virtual Fault diagnose(std::span<const double> /*theta*/, const Rows& /*rows*/,
                                       std::span<const double> /*constants*/) const {
    return Fault::Overflow;
  }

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

} // namespace descent
