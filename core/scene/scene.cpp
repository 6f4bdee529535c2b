#include "scene/scene.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "problems/problem.hpp"
#include "scene/challenge_json.hpp"
#include "scene/run_json.hpp"
#include "scene/view_json.hpp"

namespace descent {
namespace {

constexpr int formatVersion = 1;

void checkVersion(const Field& version) {
  if (version.exists() && version.json().is_number() && version.number() > formatVersion) {
    version.refuse("This scene is in format " + show(version.number()) + ", and this release reads only format " +
                   show(formatVersion) + ". Update Descent Lab to open it.");
  }
  if (!version.exists() || version.json() != formatVersion) {
    version.expect(show(formatVersion));
  }
}

void checkHistorySize(const Field& steps, const Scene& scene) {
  constexpr double columnsBesideTheta = 8;
  const double eachStep =
      static_cast<double>(scene.runs.size()) * (static_cast<double>(scene.start.size()) + columnsBesideTheta);
  if (eachStep * scene.stopping.steps > limits::recordedNumbers) {
    steps.refuse("The history of this many steps would not fit in memory. With these runs and variables, the most is " +
                 show(std::floor(limits::recordedNumbers / eachStep)) + ".");
  }
}

} // namespace

Window readWindow(const Field& field) {
  const std::vector<double> edges = field.numbersOfLength(4, "[xmin, xmax, ymin, ymax]");
  const auto isSpan = [](double low, double high) { return low < high && std::isfinite(high - low); };
  if (!isSpan(edges[0], edges[1]) || !isSpan(edges[2], edges[3])) {
    field.refuse("Must be [xmin, xmax, ymin, ymax], with each min below its max.");
  }
  return {edges[0], edges[1], edges[2], edges[3]};
}

Stopping readStopping(const Field& field) {
  Stopping stopping{static_cast<int>(field["steps"].integer({.low = 0, .high = limits::steps}))};
  if (field["tolerance"].exists()) {
    stopping.tolerance = field["tolerance"].number(nonNegative);
  }
  return stopping;
}

std::uint64_t readSeed(const Field& field) {
  return field["seed"].exists() ? static_cast<std::uint64_t>(field["seed"].integer({.low = 0, .high = 0x1p53 - 1})) : 1;
}

Scene readScene(const Field& field, const StatedProblem* known) {
  checkVersion(field["version"]);
  field.allowOnly({"version", "problem", "start", "steps", "tolerance", "seed", "runs", "view", "challenge"});
  Scene scene;
  scene.stated = known != nullptr
                     ? *known
                     : readProblem(field["problem"], field["start"].exists() ? field["start"].numbers().size() : 0);
  const Problem& problem = *scene.stated.problem;
  scene.seed = readSeed(field);
  scene.start = field["start"].exists() ? std::vector<double>() : problem.usualStart(scene.seed);
  if (scene.start.empty()) {
    scene.start = readPoint(field["start"], problem);
  }
  scene.stopping = readStopping(field);
  scene.complete = {{"start", scene.start},
                    {"steps", scene.stopping.steps},
                    {"tolerance", scene.stopping.tolerance},
                    {"seed", scene.seed},
                    {"runs", Json::array()}};

  const std::vector<Field> runs = field["runs"].items("a list of runs");
  if (runs.size() > limits::runs) {
    field["runs"].refuse("A scene can have at most " + std::to_string(limits::runs) + " runs.");
  }
  for (const Field& run : runs) {
    SceneRun& added = scene.runs.emplace_back(readRun(run, problem), scene.start);
    Json json = toJson(added.spec);
    if (run["start"].exists()) {
      json["start"] = added.start = readPoint(run["start"], problem);
    }
    if (run["label"].exists()) {
      json["label"] = run["label"].text();
    }
    scene.complete["runs"].push_back(std::move(json));
  }
  checkHistorySize(field["steps"], scene);
  if (field["challenge"].exists()) {
    scene.complete["challenge"] = readChallenge(field["challenge"], scene);
  }

  if (const Field view = field["view"]; view.exists()) {
    checkView(view);
    scene.window = view["window"].exists() ? std::optional(readWindow(view["window"])) : std::nullopt;
    scene.complete["view"] = view.json();
  }
  return scene;
}

} // namespace descent
