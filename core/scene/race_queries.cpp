#include "scene/race_queries.hpp"

#include "landscape/framing.hpp"
#include "scene/race.hpp"
#include "scene/suggestions.hpp"

namespace descent::queries {

Reply result(Race& race, const Field& request) {
  const Run& run = race.run(request);
  const History& history = run.history();
  Reply reply;
  reply.fields["status"] = statusNames[std::to_underlying(run.status())];
  if (const auto ending = request["isHurried"].flag() ? run.quickEnding() : run.ending()) {
    reply.fields["endsAt"] = endingNames[std::to_underlying(*ending)];
  }
  reply.fields["dimension"] = run.problem().dimension();
  reply.lend("theta", history.theta);
  reply.lend("loss", history.loss);
  reply.lend("lr", history.lr);
  if (run.spec().beta) {
    reply.lend("beta", history.beta);
  }
  if (run.problem().validationRowCount > 0) {
    reply.lend("validationLoss", history.validationLoss);
  }
  reply.lend("epoch", history.epoch);
  reply.lend("cost.loss", history.lossEvaluations);
  reply.lend("cost.gradient", history.gradientEvaluations);
  reply.lend("cost.hessian", history.hessianEvaluations);
  reply.lend("cost.rows", history.rowsTouched);
  for (std::size_t flag = 0; flag < flagNames.size(); ++flag) {
    reply.lend("flagged." + std::string(flagNames[flag]), history.flagged[flag]);
  }
  return reply;
}

Reply suggest(Race& race, const Field& request) { return suggestRun(race.scene, request["run"]); }

Reply frame(Race& race, const Field& request) {
  Framing framing(race.scene.start);
  for (const Run& run : race.runs) {
    framing.include(run);
  }
  double stretch = 1;
  if (request["stretches"].exists() && race.scene.start.size() == 2 && race.runs.at(0).pointCount() > 0) {
    const Run& run = race.runs[0];
    const std::vector<double> hessian = descent::evaluate(run.problem(), run.point(run.pointCount() - 1)).hessian;
    const double ratio = std::sqrt(hessian[0] / hessian[3]);
    stretch = std::isnormal(ratio) && std::max(ratio, 1 / ratio) > 8 ? ratio : 1;
  }
  Reply reply;
  reply.fields["isEven"] = stretch == 1;
  reply.fields["window"] = framing.window(0.3, stretch);
  return reply;
}

} // namespace descent::queries
