#pragma once

#include "scene/race.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace descent::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
using Vector = std::vector<double>;

inline Json formula(const std::string& text) { return {{"kind", "formula"}, {"formula", text}}; }

inline StatedProblem stated(const Json& problem, std::size_t dimension = 2) {
  return readProblem(Field(problem), dimension);
}

inline Evaluation at(const std::string& text, const Vector& point) {
  return evaluate(*stated(formula(text), point.size()).problem, point);
}

inline double uniform(Random& random, double low, double high) {
  return low + (high - low) * random.below(1'000'000) / 1e6;
}

/// A curve through 23 noisy points, which is no multiple of any batch size in the tests.
inline Json fitOf(const std::string& model, const std::string& reduction = "mean") {
  Random random(3);
  Json problem{{"kind", "fit"}, {"model", model}, {"parameters", Json::array({"w", "b"})}, {"reduction", reduction}};
  for (int row = 0; row < 23; ++row) {
    const double x = uniform(random, -1, 2);
    problem["data"]["x"].push_back(x);
    problem["data"]["y"].push_back(0.7 * x + 0.4 + uniform(random, -0.3, 0.3));
  }
  return problem;
}

inline Json sceneOf(const Json& problem, const Vector& start, const Json& run, int steps, double tolerance = 1e-6) {
  return {{"version", 1},   {"problem", problem},     {"start", start},
          {"steps", steps}, {"tolerance", tolerance}, {"runs", Json::array({run})}};
}

/// A scene's runs, taken to their end.
struct Finished {
  explicit Finished(const Json& scene, int chunk = 1'000'000, const Json& options = Json::object())
      : race(readScene(Field(scene)), Field(options)), run(race.runs[0]), history(run.history()) {
    while (race.advance(chunk)) {
    }
  }

  Race race;
  Run& run;
  const History& history;
};

} // namespace descent::test
