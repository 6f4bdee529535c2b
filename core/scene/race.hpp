#pragma once

#include "run/run.hpp"
#include "scene/reply.hpp"
#include "scene/scene.hpp"

#include <deque>

namespace descent {

/// A scene's runs, under way or finished.
class Race {
public:
  /// `options` may hold `lossEvery`.
  Race(Scene read, const Field& options) : scene(std::move(read)) {
    options.allowOnly({"lossEvery"});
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
};

} // namespace descent
