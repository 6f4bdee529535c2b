#include "scene/inquiry.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "problems/program.hpp"
#include "scene/run_json.hpp"
#include "scene/sweep_json.hpp"
#include "survey/basins.hpp"
#include "survey/cloud.hpp"
#include "survey/finder.hpp"
#include "survey/theory.hpp"
#include "survey/variance.hpp"

namespace descent {
namespace {

constexpr auto kindNames = std::to_array<std::string_view>({"basins", "sweep", "finder", "tune", "cloud", "variance"});

int wholeOr(const Field& field, int usual, Interval range) {
  return field.exists() ? static_cast<int>(field.integer(range)) : usual;
}

void lend(Reply& reply, const Outcomes& outcomes) {
  reply.lend("status", outcomes.status);
  reply.lend("steps", outcomes.steps);
  reply.lend("loss", outcomes.loss);
  reply.lend("end", outcomes.end);
}

Json describe(const Outcomes& outcomes, std::size_t index) {
  Json json;
  json["status"] = statusNames[outcomes.status[index]];
  json["steps"] = outcomes.steps[index];
  json["loss"] = outcomes.loss[index];
  return json;
}

Json describePlaces(const std::vector<Landmark>& landmarks) {
  Json json = Json::array();
  for (const Landmark& landmark : landmarks) {
    Json& entry = json.emplace_back();
    entry["kind"] = endingNames[std::to_underlying(landmark.kind)];
    entry["point"] = landmark.point;
    entry["loss"] = landmark.loss;
  }
  return json;
}

void checkSize(const Field& field, double cells, const Problem& problem) {
  const double most = std::floor(limits::surveyNumbers / (static_cast<double>(problem.dimension()) + 3));
  if (cells > most) {
    field.refuse("With this many variables there can be at most " + show(most) + " runs, not " + show(cells) + ".");
  }
}

/// A page that redraws a map passes the `places` that it knows, and then gets only what drawing needs.
void askBasins(Inquiry& inquiry, const Field& request, const Field& options, const StatedProblem* known) {
  request.allowOnly({"problem", "window", "size", "steps", "tolerance", "seed", "run", "through"});
  std::ignore = request["size"].numbersOfLength(2, "[nx, ny]");
  const std::vector<double> size = request["size"].numbers({.low = 1, .high = limits::gridSide}, true);
  const Field through = request["through"];
  const std::size_t usual = size[1] == 1 ? 1 : 2;
  inquiry.stated =
      known != nullptr ? *known : readProblem(request["problem"], through.exists() ? through.numbers().size() : usual);
  const Problem& problem = *inquiry.stated.problem;
  if (size[0] < 2 || (size[1] == 1) != (problem.dimension() == 1)) {
    request["size"].expect(problem.dimension() == 1 ? "[nx, 1] for one variable, with nx at least 2"
                                                    : "at least 2 each way");
  }
  if (problem.dimension() > 2 && !through.exists()) {
    through.refuse("This problem has " + std::to_string(problem.dimension()) +
                   " variables, so the starts lie in a slice. Give a point for it to pass through.");
  }
  checkSize(request["size"], size[0] * size[1], problem);
  const Window window = readWindow(request["window"]);
  Setup setup{.spec = readRun(request["run"], problem),
              .start = through.exists() ? readPoint(through, problem) : std::vector<double>(problem.dimension()),
              .seed = readSeed(request)};
  const auto basins =
      std::make_shared<Basins>(problem, std::move(setup), readStopping(request), window, size[0], size[1]);
  std::optional<std::vector<Landmark>> places;
  if (options["places"].exists()) {
    places.emplace();
    for (const Field& place : options["places"].items("a list of places")) {
      places->push_back({readPoint(place["point"], problem), place["loss"].number(),
                         static_cast<Ending>(place["kind"].choice(endingNames))});
    }
  }
  inquiry.survey = basins;
  inquiry.prepare = [=, &problem] {
    basins->expect(places ? *places : findLandmarks(problem, window), places.has_value());
  };
  inquiry.result = [=, &problem] {
    Reply reply;
    reply.fields["dimension"] = problem.dimension();
    reply.fields["places"] = describePlaces(basins->places);
    lend(reply, basins->outcomes);
    reply.lend("basin", basins->basin);
    return reply;
  };
}

Setup setupOf(const Scene& scene, std::size_t run) {
  const Program* program = scene.stated.problem->program();
  return {scene.runs[run].spec, scene.runs[run].start, program != nullptr ? program->constants : std::vector<double>(),
          scene.seed};
}

Setup chosenSetup(const Scene& scene, const Field& options) {
  if (scene.runs.empty()) {
    throw InputError("runs", "This needs a scene with at least one run.");
  }
  return setupOf(scene, wholeOr(options["run"], 0, {.low = 0, .high = static_cast<double>(scene.runs.size()) - 1}));
}

void askSweep(Inquiry& inquiry, const Scene& scene, const Field& options) {
  options.allowOnly({"run", "x", "y"});
  const StatedProblem& stated = inquiry.stated;
  const Problem& problem = *stated.problem;
  const auto sweep = readSweep(options, scene, chosenSetup(scene, options));
  checkSize(options, static_cast<double>(sweep->cellCount), problem);
  inquiry.survey = sweep;
  inquiry.plan.fields = describeAxes(stated, *sweep);
  inquiry.setup = [=](const Field& at) { return toJson(sweep->setupAt(at["x"].number(), at["y"].number()), stated); };
  inquiry.result = [=, &problem] {
    Reply reply(describeAxes(stated, *sweep));
    reply.fields["dimension"] = problem.dimension();
    reply.lend("x.values", sweep->x.values);
    reply.lend("y.values", sweep->y.values);
    lend(reply, sweep->outcomes);
    // Runs on different functions, or from different starts, are no contest.
    if (std::max(sweep->x.knob.place, sweep->y.knob.place) < Knob::Place::Constant) {
      if (const auto best = sweep->outcomes.best(evaluate(problem, sweep->base.start, false).value)) {
        reply.fields["best"] = *best;
      }
    }
    if (auto theory = theoryOf(problem, *sweep)) {
      if (theory->rate) {
        reply.fields["theory"]["rate"] = *theory->rate;
      }
      reply.add("theory.boundary", std::move(theory->boundary));
      reply.add("theory.optimum", std::move(theory->optimum));
    }
    return reply;
  };
}

Json describeTrial(const Finder& finder, std::size_t cell, std::size_t trial) {
  RunSpec spec = finder.setups[cell].spec;
  setStepSize(spec, finder.found[cell].stepSizes[trial]);
  Json json = describe(finder.found[cell].outcomes, trial);
  json["lr"] = finder.found[cell].stepSizes[trial];
  json["run"] = toJson(spec);
  return json;
}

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

void checkRows(const Problem& problem) {
  if (problem.rowCount == 0) {
    throw InputError("problem", R"(Noise comes from batches of rows, so this needs a problem of kind "fit".)");
  }
  if (problem.rowCount > limits::noisyRows) {
    throw InputError("problem.data", "Each seed keeps its own order of the rows, so there can be at most " +
                                         std::to_string(limits::noisyRows) + " of them.");
  }
}

std::vector<int> readFrames(const Field& options, int steps) {
  if (!options["at"].exists()) {
    return framesUpTo(steps, wholeOr(options["frames"], 101, {.low = 2, .high = limits::cloudPoints}));
  }
  const std::vector<double> at = options["at"].numbers({.low = 0, .high = static_cast<double>(steps)}, true);
  if (std::ranges::adjacent_find(at, std::greater_equal{}) != at.end()) {
    options["at"].refuse("Must be in rising order, with no step twice.");
  }
  return {at.begin(), at.end()};
}

void askCloud(Inquiry& inquiry, const Scene& scene, const Field& options) {
  options.allowOnly({"run", "seeds", "at", "frames", "escape"});
  const Problem& problem = *scene.stated.problem;
  checkRows(problem);
  Setup setup = chosenSetup(scene, options);
  if (!setup.spec.batch) {
    options["run"].refuse(R"(This run has no "batch", so every seed would take the same path.)");
  }
  const int seeds = wholeOr(options["seeds"], 1000, {.low = 1, .high = limits::seeds});
  std::vector<int> frames = readFrames(options, scene.stopping.steps);
  if (frames.size() > limits::cloudPoints / seeds) {
    options.refuse("Seeds times frames can be at most " + std::to_string(limits::cloudPoints) + ".");
  }
  checkSize(options["seeds"], 2.0 * seeds, problem);
  // No short descent reaches the bottom of a network's loss, so there the count would be slow and mean little.
  const bool countsEscapes = options["escape"].exists() ? options["escape"].flag() : !scene.stated.isNetwork;
  const auto cloud =
      std::make_shared<Cloud>(problem, std::move(setup), scene.stopping, seeds, std::move(frames), countsEscapes);
  inquiry.survey = cloud;
  inquiry.result = [=, &problem] {
    Reply reply;
    reply.fields["dimension"] = problem.dimension();
    reply.add("at", {cloud->frames.begin(), cloud->frames.end()});
    reply.lend("points", cloud->points);
    reply.add("spread", cloud->spread());
    auto bands = cloud->quantiles();
    for (std::size_t band = 0; band < bands.size(); ++band) {
      reply.add(std::array{"bands.p5", "bands.p25", "bands.median", "bands.p75", "bands.p95"}[band],
                std::move(bands[band]));
    }
    lend(reply, cloud->outcomes);
    if (cloud->followsEscape && !std::isnan(cloud->bottoms.loss.back())) {
      const std::vector<double>& ends = cloud->bottoms.end;
      Json& escape = reply.fields["escape"];
      escape["share"] = cloud->escapedShare();
      escape["point"] = std::vector(ends.end() - static_cast<std::ptrdiff_t>(problem.dimension()), ends.end());
      escape["loss"] = cloud->bottoms.loss.back();
      reply.lend("escape.bottoms", std::span(cloud->bottoms.loss).first(cloud->seeds));
    }
    return reply;
  };
}

void askVariance(Inquiry& inquiry, const Scene& scene, const Field& options) {
  options.allowOnly({"run", "point", "sizes", "draws"});
  const Problem& problem = *scene.stated.problem;
  checkRows(problem);
  Setup setup = chosenSetup(scene, options);
  if (options["point"].exists()) {
    setup.start = readPoint(options["point"], problem);
  }
  const auto rows = static_cast<double>(problem.rowCount);
  std::vector<double> sizes{1};
  if (options["sizes"].exists()) {
    sizes = options["sizes"].numbers({.low = 1, .high = rows}, true);
  } else if (rows > 1) {
    sizes = spreadOver(logSlider(1, rows), 16, true);
  }
  const auto variance = std::make_shared<Variance>(problem, setup, std::move(sizes),
                                                   wholeOr(options["draws"], 1000, {.low = 1, .high = limits::seeds}));
  inquiry.survey = variance;
  inquiry.result = [=, &problem] {
    const std::vector<double> gradient = evaluate(problem, setup.start, false).gradient;
    Reply reply;
    reply.fields["withReplacement"] = variance->replaces;
    reply.fields["signal"] = std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0);
    reply.lend("sizes", variance->sizes);
    reply.lend("measured", std::span(variance->measured).first(variance->sizes.size()));
    reply.add("predicted", variance->predicted());
    return reply;
  };
}

} // namespace

Inquiry::Inquiry(std::string_view kind, const Field& subject, const Field& options, const StatedProblem* known) {
  const Json name(kind);
  if (const std::size_t index = Field(name).choice(kindNames); index == 0) {
    askBasins(*this, subject, options, known);
  } else {
    const Scene scene = readScene(subject, known);
    stated = scene.stated;
    std::array{askSweep, askFinder, askTune, askCloud, askVariance}[index - 1](*this, scene, options);
  }
  plan.fields["cells"] = survey->cellCount;
  plan.fields["grain"] = survey->grain;
  plan.fields["recordWidth"] = survey->recordWidth;
}

Reply queries::landmarks(const StatedProblem& stated, const Field& request) {
  Reply reply;
  reply.fields["places"] = describePlaces(findLandmarks(*stated.problem, readWindow(request["window"])));
  return reply;
}

} // namespace descent
