#pragma once

#include "base/text.hpp"
#include "run/run.hpp"
#include "run/work.hpp"
#include "scene/reply.hpp"
#include "scene/scene.hpp"

#include <deque>

namespace descent {

/// A scene's runs, under way or finished.
class Race {
public:
  /// `options` may hold `lossEvery`, and a page's `mostWork` for one step of all the runs.
  Race(Scene read, const Field& options) : scene(std::move(read)) {
    options.allowOnly({"lossEvery", "mostWork"});
    if (options["mostWork"].exists()) {
      checkWork(options["mostWork"].number());
    }
    const double lossEvery = options["lossEvery"].exists() ? options["lossEvery"].integer(fromOne) : 1;
    for (const auto& [spec, start] : scene.runs) {
      runs.emplace_back(scene.stated.problem, spec, start, scene.seed, scene.stopping, static_cast<int>(lossEvery));
    }
  }

  /// Takes up to `count` steps in each run. True while any may have more.
  bool advance(int count) {
    bool goesOn = false;
    for (Run& run : runs) {
      goesOn = run.advance(count) || goesOn;
    }
    return goesOn;
  }

  Run& run(const Field& request) {
    return runs[static_cast<std::size_t>(
        request["run"].integer({.low = 0, .high = static_cast<double>(runs.size()) - 1}))];
  }

  Scene scene;
  std::deque<Run> runs;
  std::optional<double> bestKnownLoss; ///< Found when first needed.

private:
  void checkWork(double most) const {
    const Problem& problem = *scene.stated.problem;
    double work = problem.work();
    for (const SceneRun& run : scene.runs) {
      work += problem.work() + workOfStep(problem, run.spec);
    }
    if (work > most) {
      throw InputError("runs", "One step of these runs would hold up the page for about " + brief(work / 1e9, 2) +
                                   " seconds, and the most is " + brief(most / 1e9) +
                                   ". Use fewer runs, rows or variables, or run the scene with the command.");
    }
  }
};

} // namespace descent
