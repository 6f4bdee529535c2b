#include "base/text.hpp"
#include "explain/local.hpp"
#include "explain/queries.hpp"
#include "scene/race.hpp"

namespace descent::queries {
namespace {

std::string counted(int steps) { return std::to_string(steps) + (steps == 1 ? " step" : " steps"); }

std::string briefly(std::span<const double> point) {
  constexpr std::size_t mostShown = 4;
  std::string text;
  for (std::size_t i = 0; i < std::min(point.size(), mostShown + 1); ++i) {
    text += (i > 0 ? ", " : "") + (i < mostShown ? brief(point[i]) : "…");
  }
  return point.size() > 1 ? "(" + text + ")" : text;
}

std::string describeInstability(const std::string& place, double curvature, double limit, double lr) {
  const std::string stable = limit > 0 ? "only for step sizes under " + brief(limit) : "for no step size";
  return place + " steepest curvature is " + brief(curvature, 4) + ", so with these settings the method is stable " +
         stable + ". This run uses " + brief(lr) + ", so its overshoots do not die away.";
}

/// Looks along the path, from its lowest point, for a place too curved for the run's step size.
std::optional<std::string> instability(const Run& run) {
  const auto lr = run.problem().axesWork() > 2e7 ? std::nullopt : analysableStepSize(run.spec());
  const auto looks = static_cast<std::size_t>(affordable(run.problem().axesWork(), 3, 1, 30));
  const Vector& loss = run.history().loss;
  const std::size_t lowest = loss.empty() ? 0 : (std::ranges::min_element(loss) - loss.begin()) * run.lossEvery();
  for (std::size_t index = lowest; lr && index < std::min(run.pointCount(), lowest + looks); ++index) {
    const Axes axes(run.problem(), run.point(index));
    const double curvature = axes.values.empty() ? 0 : axes.values.back();
    const double limit = curvature > 0 ? stabilityLimit(run.spec(), curvature) : infinity;
    if (*lr >= limit * (1 - 1e-9)) {
      const std::string place = run.problem().isQuadratic ? "The" : "At " + briefly(run.point(index)) + " the";
      return describeInstability(place, curvature, limit, *lr);
    }
  }
  return {};
}

struct Verdict {
  std::string headline;
  std::string reason;
  bool isTroubled = true;
};

Verdict converged(const Run& run, const Evaluation& end, std::optional<Ending> ending) {
  const std::string after = run.stepsTaken() > 0 ? " in " + counted(run.stepsTaken()) : " without a step";
  if (!ending || ending == Ending::Minimum) {
    return {(ending ? "Reached a minimum" : "Came to rest") + after, "", false};
  }
  const Axes axes(run.problem(), run.point(run.pointCount() - 1));
  const std::string slope = "The slope is only " + brief(lengthOf(end.gradient)) + " here";
  if (ending == Ending::Flat && lengthOf(end.gradient) > 1) {
    return {"Stopped at a sharp point" + after,
            "No step lowers the loss of " + brief(end.value) + ", though the slope is " +
                brief(lengthOf(end.gradient)) + ".",
            false};
  }
  if (ending == Ending::Flat || axes.values.empty()) {
    const auto least = std::ranges::min_element(axes.values, {}, [](double value) { return std::abs(value); });
    return {"Stopped on flat ground" + after,
            slope + (least == axes.values.end() ? "" : ", and the least curvature is " + brief(*least)) +
                ". It may be a plateau, an inflection or a very flat minimum: the slope cannot tell."};
  }
  return {(ending == Ending::Saddle ? "Stopped at a saddle" : "Stopped at a maximum") + after,
          slope + ", but the ground curves down (" + brief(axes.values[0]) + ")" +
              (end.gradient.size() > 1 ? " along " + briefly(axes.vectors[0]) : "") +
              ", so lower points lie close by."};
}

Verdict stalled(Run& run, const Evaluation& end) {
  const std::string slope = brief(lengthOf(end.gradient));
  const Replay replay(run, run.stepsTaken());
  std::string reason = "The step size has decayed to " + brief(replay.lr()) +
                       ", too small to move θ, while the slope is still " + slope + ".";
  if (replay.runner.step().stuck[0]) {
    const bool hasDirection = !replay.trace.trials.empty() ||
                              run.spec().method->stepSize == MethodInfo::StepSize::Own || lengthOf(end.gradient) == 0;
    reason = hasDirection
                 ? "No step from a loss of " + brief(end.value) + " passes the method's tests, though the slope is " +
                       slope + ". A kink, an edge of the function or the limit of rounding lies ahead."
                 : "The slope is " + slope + ", but the Hessian here is singular or points the step uphill.";
  }
  return {"Stalled after " + counted(run.stepsTaken()), reason};
}

Verdict judge(Run& run) {
  const std::string after = " after " + counted(run.stepsTaken());
  if (run.pointCount() == 0) {
    const bool isUndefined = run.status() == Status::Undefined;
    return {isUndefined ? "Undefined at the start" : "Too large at the start",
            "The function or its slope " + std::string(isUndefined ? "has no finite value" : "is beyond 1e100") +
                " at " + briefly(run.start()) + "."};
  }
  const auto last = run.point(run.pointCount() - 1);
  const Evaluation end = evaluate(run.problem(), last, false);
  const double first = run.history().loss[0];
  const std::string change = "The loss went from " + brief(first) + " to " + brief(end.value);
  switch (run.status()) {
  case Status::Running: return {"Running: " + counted(run.stepsTaken()) + " so far", "", false};
  case Status::Converged: return converged(run, end, run.quickEnding());
  case Status::Stalled: return stalled(run, end);
  case Status::Undefined:
    return {"Left the function's domain" + after,
            "The next step leads from " + briefly(last) + " to where the function or its slope has no finite value."};
  case Status::Diverged:
    if (std::holds_alternative<SearchChoice>(run.spec().lr) && end.value <= first) {
      return {"Diverged" + after, "Along the next step from " + briefly(last) + ", the loss falls without bound."};
    }
    if (end.value < first) {
      return {"Diverged" + after,
              instability(run).value_or(change +
                                        ", and the next step passes 1e100. The function may fall for ever this way.")};
    }
    return {"Diverged" + after, instability(run).value_or(change + ": the steps overshoot by more and more.")};
  default:
    if (end.value >= first && run.stepsTaken() > 0 && lengthOf(end.gradient) > 0) {
      return {(end.value > first + std::abs(first) ? "Growing" : "No lower") + after,
              instability(run).value_or(change + ": the steps are too large to settle, or too small to move.")};
    }
    return {"Not settled" + after, change + ", and the slope is still " + brief(lengthOf(end.gradient)) + ".", false};
  }
}

} // namespace

Reply outcome(Race& race, const Field& request) {
  const Verdict verdict = judge(race.run(request));
  Json json;
  json["headline"] = verdict.headline;
  json["reason"] = verdict.reason;
  json["isTroubled"] = verdict.isTroubled;
  return json;
}

} // namespace descent::queries
