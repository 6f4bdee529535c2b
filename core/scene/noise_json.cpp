#include "base/vector.hpp"
#include "scene/survey_json.hpp"
#include "survey/cloud.hpp"
#include "survey/knob.hpp"
#include "survey/variance.hpp"

namespace descent {
namespace {

void checkRows(const Problem& problem) {
  if (problem.rowCount == 0) {
    throw InputError("problem",
                     R"(Noise comes from batches of rows, so this needs a problem of kind "fit" or "network".)");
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

} // namespace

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
    reply.fields["signal"] = inner(gradient, gradient);
    reply.lend("sizes", variance->sizes);
    reply.lend("measured", std::span(variance->measured).first(variance->sizes.size()));
    reply.add("predicted", variance->predicted());
    return reply;
  };
}

} // namespace descent
