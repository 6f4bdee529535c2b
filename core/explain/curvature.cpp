#include "explain/local.hpp"
#include "explain/queries.hpp"
#include "scene/race.hpp"

namespace descent::queries {
namespace {

/// The factor by which errors shrink each step: a straight line through their logarithms, from
/// when the start is forgotten until rounding takes over. Pairs smooth out an oscillation.
double measuredRate(const Vector& errors, double rounding) {
  Vector logs;
  for (std::size_t k = 0; k + 1 < errors.size() && std::hypot(errors[k], errors[k + 1]) > rounding; ++k) {
    logs.push_back(std::log(std::hypot(errors[k], errors[k + 1])));
  }
  const std::size_t first = logs.size() / 4;
  const double middle = static_cast<double>(first + logs.size() - 1) / 2;
  double moment = 0;
  double spread = 0;
  for (std::size_t k = first; k < logs.size(); ++k) {
    const double offset = static_cast<double>(k) - middle;
    moment += offset * logs[k];
    spread += offset * offset;
  }
  return std::exp(moment / spread);
}

} // namespace

Reply curvature(const StatedProblem& stated, const Field& request) {
  const Axes axes(*stated.problem, readPoint(request["point"], *stated.problem));
  Json json;
  json["values"] = axes.values;
  if (!axes.values.empty()) {
    json["flattest"] = axes.vectors.front();
    json["steepest"] = axes.vectors.back();
  }
  if (!axes.values.empty() && axes.values.back() > 0) {
    json["stepLimit"] = 2 / axes.values.back();
  }
  if (!axes.values.empty() && axes.values.front() > 1e-14 * axes.values.back() && axes.values.front() > 0) {
    json["kappa"] = axes.values.back() / axes.values.front();
    json["axisRatio"] = std::sqrt(axes.values.back() / axes.values.front());
  }
  return json;
}

/// A quadratic falls apart along its axes. This follows the flattest and the steepest.
Reply modes(Race& race, const Field& request) {
  constexpr std::size_t mostPoints = 5000;
  const Run& run = race.run(request);
  const Evaluation origin = descent::evaluate(run.problem(), Vector(run.problem().dimension()), false);
  const Axes axes(run.problem(), Vector(run.problem().dimension()));
  Reply reply;
  Json& json = reply.fields;
  json["modes"] = Json::array();
  if (axes.values.empty()) {
    return reply;
  }
  const std::size_t last = axes.values.size() - 1;
  for (const std::size_t axis : last > 0 ? std::vector<std::size_t>{0, last} : std::vector<std::size_t>{0}) {
    const double curvature = axes.values[axis];
    const double pull = -inner(origin.gradient, axes.vectors[axis]);
    const double centre = std::abs(curvature) > 1e-14 * std::abs(axes.values[last]) ? pull / curvature : NAN;
    Vector z;
    Vector errors;
    for (std::size_t index = 0; index < std::min(run.pointCount(), mostPoints); ++index) {
      z.push_back(inner(run.point(index), axes.vectors[axis]));
      errors.push_back(std::abs(z.back() - centre));
    }
    const auto lr = analysableStepSize(run.spec());
    const std::string name = std::to_string(json["modes"].size());
    Json& mode = json["modes"].emplace_back();
    mode["curvature"] = curvature;
    mode["pull"] = pull;
    mode["centre"] = centre;
    mode["predicted"] =
        lr && !run.spec().batch ? run.spec().method->contraction(*lr, run.spec().settings, curvature) : NAN;
    mode["measured"] = measuredRate(errors, 1e-12 * (lengthOf(run.start()) + std::abs(centre)));
    reply.add("z." + name, std::move(z));
    reply.add("errors." + name, std::move(errors));
  }
  return reply;
}

} // namespace descent::queries
