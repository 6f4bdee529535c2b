#pragma once

#include "base/limits.hpp"
#include "base/text.hpp"
#include "problems/program.hpp"
#include "scene/inquiry.hpp"
#include "scene/run_json.hpp"
#include "survey/survey.hpp"

namespace descent {

/// Each kind of survey reads its question into an inquiry.
void askBasins(Inquiry& inquiry, const Field& request, const Field& options, const StatedProblem* known);
void askSweep(Inquiry& inquiry, const Scene& scene, const Field& options);
void askFinder(Inquiry& inquiry, const Scene& scene, const Field& options);
void askTune(Inquiry& inquiry, const Scene& scene, const Field& options);
void askCloud(Inquiry& inquiry, const Scene& scene, const Field& options);
void askVariance(Inquiry& inquiry, const Scene& scene, const Field& options);

/// The `run`, `start` and `constants` that a scene needs to be this setup.
Json toJson(const Setup& setup, const StatedProblem& stated);

inline int wholeOr(const Field& field, int usual, Interval range) {
  return field.exists() ? static_cast<int>(field.integer(range)) : usual;
}

inline void lend(Reply& reply, const Outcomes& outcomes) {
  reply.lend("status", outcomes.status);
  reply.lend("steps", outcomes.steps);
  reply.lend("loss", outcomes.loss);
  reply.lend("end", outcomes.end);
}

inline void checkSize(const Field& field, double cells, const Problem& problem) {
  const double most = std::floor(limits::surveyNumbers / (static_cast<double>(problem.dimension()) + 3));
  if (cells > most) {
    field.refuse("With this many variables there can be at most " + show(most) + " runs, not " + show(cells) + ".");
  }
}

inline Setup setupOf(const Scene& scene, std::size_t run) {
  const Program* program = scene.stated.problem->program();
  return {scene.runs[run].spec, scene.runs[run].start, program != nullptr ? program->constants : std::vector<double>(),
          scene.seed};
}

inline Setup chosenSetup(const Scene& scene, const Field& options) {
  if (scene.runs.empty()) {
    throw InputError("runs", "This needs a scene with at least one run.");
  }
  return setupOf(scene, wholeOr(options["run"], 0, {.low = 0, .high = static_cast<double>(scene.runs.size()) - 1}));
}

} // namespace descent
