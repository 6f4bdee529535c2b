#include "base/decimal.hpp"
#include "base/text.hpp"
#include "explain/local.hpp"
#include "explain/queries.hpp"
#include "scene/race.hpp"
#include "scene/run_json.hpp"
#include "scene/suggestions.hpp"

namespace descent::queries {
namespace {

struct Remedy {
  std::string label;
  Json run;
  Vector start;
  bool mayDiverge = false; ///< Leaving a saddle is progress even where the function then falls for ever.
};

/// To the nearest round fraction of `scale`, so that the new start is easy to read.
Vector tidied(Vector point, double scale) {
  for (double& coordinate : point) {
    coordinate = tidy(coordinate, scale / 100);
  }
  return point;
}

Vector lowestInView(const Run& run, const Window& window) {
  constexpr int side = 32;
  const auto coordinate = [&](std::size_t node, std::size_t i) {
    const auto [row, column] = std::pair(node / side, node % side);
    return i > 1    ? run.start()[i]
           : i == 0 ? Surface::along(window.xMin, window.xMax, static_cast<double>(column), side)
                    : Surface::along(window.yMin, window.yMax, static_cast<double>(row), side);
  };
  std::pair<double, std::size_t> lowest{infinity, 0};
  Sampler(run.problem(), run.start())
      .sampleAt(std::size_t{side} * side, false, coordinate, [&](std::size_t node, double value, auto&, int) {
        lowest = std::isfinite(value) ? std::min(lowest, {value, node}) : lowest;
      });
  Vector point(run.start().size());
  std::ranges::generate(point, [&, i = std::size_t{0}]() mutable { return coordinate(lowest.second, i++); });
  return point;
}

std::vector<Remedy> newSettings(const Scene& scene, const Json& written, const Vector& start) {
  std::vector<Remedy> remedies;
  const Json retuned = suggestRun(scene, Field(written));
  const Json lr = retuned.value("lr", Json());
  const bool wasConstant = written.value("lr", Json()).is_number();
  const std::string size =
      lr.is_number() ? (wasConstant ? "Use step size " : "Hold the step size at ") + brief(lr.get<double>()) : "";
  remedies.push_back({lr.is_number() ? size : "Use a line search", retuned, start});

  Json plain = written;
  for (const Parameter& parameter : readMethod(Field(written)["method"]).parameters) {
    plain.erase(parameter.key);
  }
  remedies.push_back({"Use the method's usual settings", suggestRun(scene, Field(plain)), start});
  return remedies;
}

/// The gentlest changes come first.
std::vector<Remedy> candidates(const Scene& scene, const Run& run, const Json& written) {
  std::vector<Remedy> remedies = newSettings(scene, written, {run.start().begin(), run.start().end()});
  if (!scene.window || run.problem().work() > 1e4) {
    return remedies;
  }
  const Window& window = *scene.window;
  const double width = window.xMax - window.xMin;
  if (const auto ending = run.quickEnding(); ending == Ending::Saddle || ending == Ending::Maximum) {
    const Axes axes(run.problem(), run.point(run.pointCount() - 1));
    if (!axes.vectors.empty()) {
      const Vector nudged = tidied(moved(run.start(), width / 100, axes.vectors[0]), width);
      remedies.insert(remedies.begin(), {"Nudge the start", written, nudged, true});
    }
  }
  const Vector lowest = lowestInView(run, window);
  const Vector away = moved(run.start(), -1, lowest);
  for (const double share : {0.75, 0.5, 0.25, 0.1}) {
    const double kept = share * std::min(1.0, width / lengthOf(away));
    remedies.push_back({run.pointCount() > 0 ? "Start nearer the low ground" : "Move the start", written,
                        tidied(moved(lowest, kept, away), width)});
  }
  return remedies;
}

/// Only a change that is seen to work is offered.
bool helps(const Race& race, const Run& old, const Remedy& remedy) {
  const Stopping stopping{
      std::min(race.scene.stopping.steps, affordable(workOfStep(old.problem(), old.spec()), 40, 1, 2000)),
      race.scene.stopping.tolerance};
  Run trial(race.scene.stated.problem, readRun(Field(remedy.run), old.problem()), remedy.start, race.scene.seed,
            stopping, std::max(1, stopping.steps));
  trial.advance(stopping.steps + 1);
  if (old.pointCount() == 0) {
    return trial.stepsTaken() > 0;
  }
  if (trial.status() != Status::MaxSteps) {
    return (remedy.mayDiverge && trial.status() == Status::Diverged) || trial.quickEnding() == Ending::Minimum;
  }
  const Vector& loss = trial.history().loss;
  const double before = old.history().loss.empty() ? infinity : old.history().loss.back();
  return loss.back() < std::min(before, loss.front()) - 1e-3 * std::abs(loss.front());
}

} // namespace

Reply remedy(Race& race, const Field& request) {
  const Run& run = race.run(request);
  if (std::max(run.problem().work(), workOfStep(run.problem(), run.spec())) > 4e6) {
    return {};
  }
  race.scene.window = request["window"].exists() ? std::optional(readWindow(request["window"])) : std::nullopt;
  const Json& written = race.scene.complete["runs"][static_cast<std::size_t>(request["run"].number())];
  for (const Remedy& each : candidates(race.scene, run, written)) {
    if ((each.run != written || !std::ranges::equal(each.start, run.start())) && helps(race, run, each)) {
      Json json;
      json["remedy"]["label"] = each.label;
      json["remedy"]["run"] = each.run;
      json["remedy"]["start"] = each.start;
      return json;
    }
  }
  return {};
}

} // namespace descent::queries
