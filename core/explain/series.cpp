#include "explain/local.hpp"
#include "explain/queries.hpp"
#include "scene/race.hpp"
#include "scene/run_json.hpp"

namespace descent::queries {
namespace {

/// The lowest loss of any run that did not diverge, polished by a quasi-Newton run from there.
double findBestLoss(const Race& race) {
  const Problem& problem = *race.scene.stated.problem;
  const Json method{{"method", quasiNewtonFor(problem)}};
  const RunSpec polish = readRun(Field(method), problem);
  const int steps = affordable(3 * problem.work() * static_cast<double>(race.runs.size()), 150, 0, 200);
  double best = infinity;
  const auto polishFrom = [&](std::span<const double> start) {
    Run finish(race.scene.stated.problem, polish, start, 1, {steps, 0});
    finish.advance(steps);
    if (finish.pointCount() > 0 && finish.status() != Status::Diverged) {
      best = std::min(best, finish.history().loss.back());
    }
  };
  for (const Run& run : race.runs) {
    const Vector& loss = run.history().loss;
    if (!loss.empty()) {
      const auto lowest = std::ranges::min_element(loss);
      best = std::min(best, *lowest);
      polishFrom(run.point((lowest - loss.begin()) * run.lossEvery()));
    }
  }
  return best;
}

Vector gradientNorms(const Run& run) {
  Vector norms(run.history().loss.size());
  const auto onPath = [&](std::size_t index, std::size_t i) { return run.point(index * run.lossEvery())[i]; };
  Sampler(run.problem(), run.start())
      .sampleAt(norms.size(), true, onPath, [&](auto index, double, auto& gradient, int lane) {
        for (const auto& part : gradient) {
          norms[index] = std::hypot(norms[index], part[lane]);
        }
      });
  return norms;
}

} // namespace

Reply series(Race& race, const Field& request) {
  const Run& run = race.run(request);
  Reply reply;
  if (request["name"].text() == "gradient") {
    reply.add("values", gradientNorms(run));
    return reply;
  }
  const double best = race.bestKnownLoss ? *race.bestKnownLoss : race.bestKnownLoss.emplace(findBestLoss(race));
  Vector gaps = run.history().loss;
  for (double& gap : gaps) {
    gap -= best;
  }
  reply.fields["best"] = best;
  reply.add("values", std::move(gaps));
  return reply;
}

} // namespace descent::queries
