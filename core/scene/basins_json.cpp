#include "scene/survey_json.hpp"
#include "survey/basins.hpp"

namespace descent {
namespace {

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

} // namespace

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

Reply queries::landmarks(const StatedProblem& stated, const Field& request) {
  Reply reply;
  reply.fields["places"] = describePlaces(findLandmarks(*stated.problem, readWindow(request["window"])));
  return reply;
}

} // namespace descent
