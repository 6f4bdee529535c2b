#include "scene/survey_json.hpp"
#include "survey/finder.hpp"

namespace descent {
namespace {

Json describeTrial(const Finder& finder, std::size_t cell, std::size_t trial) {
  RunSpec spec = finder.setups[cell].spec;
  setStepSize(spec, finder.found[cell].stepSizes[trial]);
  const Outcomes& outcomes = finder.found[cell].outcomes;
  Json json;
  json["status"] = statusNames[outcomes.status[trial]];
  json["steps"] = outcomes.steps[trial];
  json["loss"] = outcomes.loss[trial];
  json["lr"] = finder.found[cell].stepSizes[trial];
  json["run"] = toJson(spec);
  return json;
}

} // namespace

void askFinder(Inquiry& inquiry, const Scene& scene, const Field& options) {
  options.allowOnly({"run"});
  const Setup setup = chosenSetup(scene, options);
  if (setup.spec.method->stepSize == MethodInfo::StepSize::Own) {
    options["run"].refuse(std::string(setup.spec.method->key) + " takes no step size, so there is none to find.");
  }
  const auto finder = std::make_shared<Finder>(*scene.stated.problem, std::vector{setup}, scene.stopping);
  inquiry.survey = finder;
  inquiry.plan.fields["now"] = stepSizeOf(setup.spec);
  inquiry.setup = [=, stated = inquiry.stated](const Field& at) {
    Setup changed = setup;
    setStepSize(changed.spec, at["x"].number(positive));
    return toJson(changed, stated);
  };
  inquiry.result = [=] {
    Reply reply;
    reply.fields["coarseCount"] = finder->found[0].coarseCount;
    reply.lend("lr", finder->found[0].stepSizes);
    lend(reply, finder->found[0].outcomes);
    if (const auto best = finder->best(0, 1)) {
      reply.fields["best"] = describeTrial(*finder, 0, best->second);
    }
    return reply;
  };
}

void askTune(Inquiry& inquiry, const Scene& scene, const Field& options) {
  options.allowOnly({});
  std::vector<Setup> setups;
  std::vector<std::size_t> firsts{0};
  for (std::size_t run = 0; run < scene.runs.size(); ++run) {
    // A run with a line search, or with its own damping, tunes itself at every step.
    const RunSpec& spec = scene.runs[run].spec;
    if (spec.method->stepSize != MethodInfo::StepSize::Own && !std::holds_alternative<SearchChoice>(spec.lr)) {
      std::ranges::move(withEachMomentum(setupOf(scene, run)), std::back_inserter(setups));
    }
    firsts.push_back(setups.size());
  }
  const auto finder = std::make_shared<Finder>(*scene.stated.problem, std::move(setups), scene.stopping);
  inquiry.survey = finder;
  inquiry.result = [=] {
    Reply reply;
    reply.fields["best"] = Json::array();
    for (std::size_t run = 0; run + 1 < firsts.size(); ++run) {
      const auto best = finder->best(firsts[run], firsts[run + 1] - firsts[run]);
      reply.fields["best"].push_back(best ? describeTrial(*finder, best->first, best->second) : Json());
    }
    return reply;
  };
}

} // namespace descent
