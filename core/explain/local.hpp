#pragma once

#include "base/spectrum.hpp"
#include "base/vector.hpp"
#include "run/run.hpp"

#include <numeric>

namespace descent {

/// A symmetric matrix's eigenvalues, rising, each with its unit vector. Empty if it is not finite.
struct Axes {
  explicit Axes(std::span<const double> matrix) {
    const auto size = static_cast<Eigen::Index>(std::lround(std::sqrt(matrix.size())));
    if (size == 0) {
      return;
    }
    Spectrum spectrum(size);
    spectrum.load<1>(spread<1>(matrix), 0);
    for (Eigen::Index i = spectrum.decompose() ? 0 : size; i < size; ++i) {
      const std::span<const double> vector(&spectrum.vectors()(0, i), size);
      // An eigenvector's sign is arbitrary; this choice keeps drawings steady.
      const double sign = vector[vector[0] == 0 ? size - 1 : 0] < 0 ? -1 : 1;
      values.push_back(spectrum.values[i]);
      vectors.push_back(scaled(sign, vector));
    }
  }

  /// The Hessian's at a point. Of a spectrum that was given, only its two ends.
  Axes(const Problem& problem, std::span<const double> point)
      : Axes(problem.knownCurvatures.size() > 1 ? Vector() : evaluate(problem, point).hessian) {
    if (const Vector& known = problem.knownCurvatures; known.size() > 1) {
      const auto [least, most] = std::ranges::minmax_element(known);
      values = {*least, *most};
      vectors = {problem.knownAxis(least - known.begin()), problem.knownAxis(most - known.begin())};
    }
  }

  Vector values;
  std::vector<Vector> vectors;
};

/// The run's constant step size, if theory can say how it behaves on a quadratic.
inline std::optional<double> analysableStepSize(const RunSpec& spec) {
  const auto* lr = std::get_if<double>(&spec.lr);
  return lr != nullptr && spec.method->contraction != nullptr && !spec.beta ? std::optional(*lr) : std::nullopt;
}

/// The largest constant step size with which errors along an axis of this curvature do not grow; 0 if there is none.
inline double stabilityLimit(const RunSpec& spec, double curvature) {
  double stable = 0;
  double unstable = 8 / curvature;
  for (int round = 0; round < 56; ++round) {
    const double middle = (stable + unstable) / 2;
    (spec.method->contraction(middle, spec.settings, curvature) <= 1 + 1e-14 ? stable : unstable) = middle;
  }
  return stable * curvature > 1e-9 ? stable : 0;
}

/// A step of a run, taken again with its trace on.
struct Replay {
  Replay(Run& run, int index) : runner(run.rewindTo(index)), rows(runner.rows()) {
    batch.assign(rows.indices, rows.indices + rows.count);
    rows.indices = batch.empty() ? nullptr : batch.data();
    wasTaken = runner.advance(trace);
  }
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  [[nodiscard]] const Vector& before(std::string_view name) const { return trace.find(Role::Before, name)->values; }
  [[nodiscard]] const Vector& after(std::string_view name) const { return trace.find(Role::After, name)->values; }
  [[nodiscard]] double lr() const { return before("lr")[0]; }

  /// s, in θ ← θ + ηs.
  [[nodiscard]] Vector direction() const {
    const Note* stated = trace.find(Role::Direction);
    return stated != nullptr ? stated->values
                             : scaled(lr() > 0 ? 1 / lr() : 0, moved(after("theta"), -1, before("theta")));
  }

  Runner<1> runner;
  Rows rows; ///< That the step used.
  std::vector<std::uint32_t> batch;
  Trace trace;
  bool wasTaken = false;
};

} // namespace descent
