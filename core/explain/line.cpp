#include "explain/account.hpp"
#include "explain/queries.hpp"
#include "landscape/curve.hpp"
#include "scene/race.hpp"

namespace descent::queries {
namespace {

Json acceptableIntervals(const Run& run, const Replay& replay, const Conditions& conditions, double reach) {
  const int samples = affordable(workOfEvaluation(run.problem(), run.spec()), 20, 2, 400);
  const Vector& theta = replay.before("theta");
  const Vector s = replay.direction();
  const Trial origin{0, replay.before("loss")[0], inner(replay.before("gradient"), s)};
  const auto alphaAt = [&](std::size_t index) { return reach * static_cast<double>(index + 1) / samples; };
  const auto along = [&](std::size_t index, std::size_t i) { return theta[i] + alphaAt(index) * s[i]; };
  Json intervals = Json::array();
  bool isInside = false;
  Sampler(run.problem(), theta, replay.rows)
      .sampleAt(samples, true, along, [&](auto index, double value, auto& gradient, int lane) {
        const Trial trial{alphaAt(index), value, inner(laneOf<blockWidth>(gradient, lane), s)};
        const bool passes = conditions.decreasesEnough(origin, trial) && conditions.flattensEnough(origin, trial);
        if (passes && !isInside) {
          intervals.push_back({index == 0 ? 0 : trial.alpha, 0});
        }
        if (passes) {
          intervals.back()[1] = trial.alpha;
        }
        isInside = passes;
      });
  return intervals;
}

void addSearch(Json& json, const Run& run, const Replay& replay, double reach) {
  for (const Trial& trial : replay.trace.trials) {
    json["trials"].push_back({{"alpha", trial.alpha}, {"value", trial.value}});
  }
  const auto* search = std::get_if<SearchChoice>(&run.spec().lr);
  if (search != nullptr && search->kind->conditions != nullptr) {
    const Conditions conditions = search->kind->conditions(search->settings);
    json["armijoEnd"] =
        json["loss"].get<double>() + conditions.decrease.value_or(0) * reach * json["slope"].get<double>();
    json["acceptable"] = acceptableIntervals(run, replay, conditions, reach);
  }
}

} // namespace

Reply line(Race& race, const Field& request) {
  Run& run = race.run(request);
  const Replay replay(run, readStep(request, run));
  const Vector& theta = replay.before("theta");
  // A run's step sees only its batch, but a chosen direction is tried on the whole landscape.
  const bool isChosen = request["angle"].exists();
  const Evaluation here = isChosen ? descent::evaluate(run.problem(), theta, false)
                                   : Evaluation{replay.before("loss")[0], replay.before("gradient"), {}};
  Vector s = replay.direction();
  double reach = 2.5 * (replay.lr() > 0 ? replay.lr() : 1);
  if (isChosen) {
    const double degrees = request["angle"].number();
    const double angle = degrees * std::numbers::pi / 180;
    s.assign(s.size(), 0);
    s[0] = std::copysign(1, std::cos(angle));
    if (s.size() > 1) {
      // Along an axis, the rounding of π would leave 6e-17 in place of 0.
      const auto exact = [&](double part) { return std::fmod(degrees, 90) == 0 ? std::round(part) + 0.0 : part; };
      s[0] = exact(std::cos(angle));
      s[1] = exact(std::sin(angle));
    }
    reach = request["reach"].number(positive);
  } else {
    // Early trials can be so far out that showing them would hide the choice.
    for (const Trial& trial : replay.trace.trials) {
      reach = trial.alpha < 9 * replay.lr() ? std::max(reach, 1.1 * trial.alpha) : reach;
    }
  }
  const int samples = affordable(run.problem().work(isChosen ? 0 : replay.rows.count), 20, 5, 301);
  Curve curve = sampleCurve(run.problem(), theta, s, 0, reach, samples, isChosen ? Rows{} : replay.rows);
  Reply reply;
  Json& json = reply.fields;
  addDescentTest(json, s, here.gradient);
  json["loss"] = here.value;
  json["reach"] = reach;
  json["tangentEnd"] = here.value + reach * inner(s, here.gradient);
  json["low"] = curve.low;
  json["high"] = curve.high;
  json["trials"] = json["acceptable"] = Json::array();
  if (!isChosen) {
    Lanes<1> value;
    run.problem().objective<1>()->value(spread<1>(replay.after("theta")), replay.rows, value);
    json["choice"] = {{"alpha", replay.lr()}, {"value", value[0]}};
    addSearch(json, run, replay, reach);
  }
  reply.add("points", std::move(curve.points));
  return reply;
}

} // namespace descent::queries
