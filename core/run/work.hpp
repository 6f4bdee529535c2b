#pragma once

#include "methods/method.hpp"
#include "problems/problem.hpp"
#include "run/spec.hpp"

/// What a run will cost, as `Problem::work` counts it. Whatever is only for showing is sized by this, so that a page
/// stays responsive on a large problem.
namespace descent {

/// Of one evaluation that a run makes.
inline double workOfEvaluation(const Problem& problem, const RunSpec& spec) {
  return problem.work(spec.batch ? std::min(spec.batch->size, problem.rowCount) : 0);
}

inline double workOfStep(const Problem& problem, const RunSpec& spec) {
  const auto n = static_cast<double>(problem.dimension());
  const auto* search = std::get_if<SearchChoice>(&spec.lr);
  const double trials = search != nullptr ? search->kind->trials(search->settings) : 0;
  double work = 50 + (trials + spec.method->evaluations + spec.method->evaluationsForEachVariable * n) *
                         workOfEvaluation(problem, spec);
  for (const Memory& memory : spec.method->memory) {
    work += 2 * static_cast<double>(memory.size(problem.dimension(), spec.settings));
  }
  return work + (spec.method->needsSpectrum ? problem.curvatureWork() : 0);
}

/// The method for taking a point down to a minimum. With many variables, a whole matrix costs more than it saves.
inline std::string_view quasiNewtonFor(const Problem& problem) { return problem.dimension() > 50 ? "lbfgs" : "bfgs"; }

/// How many things of this `work` fit in so many milliseconds, between `least` and `most`.
inline int affordable(double work, double milliseconds, int least, int most) {
  return static_cast<int>(std::clamp<double>(1e6 * milliseconds / work, least, std::max(least, most)));
}

} // namespace descent
