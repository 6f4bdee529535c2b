// What every method must do, whatever else is added to the catalogue.
#include "explain/queries.hpp"
#include "formula/parser.hpp"
#include "scene/catalogue.hpp"
#include "scene/run_json.hpp"
#include "scene/suggestions.hpp"
#include "support.hpp"

#include <catch2/generators/catch_generators_range.hpp>

namespace descent::test {
namespace {

using StepSize = MethodInfo::StepSize;

const Method& eachMethod() { return methods()[GENERATE(Catch::Generators::range(std::size_t{0}, methods().size()))]; }

Json plainRun(const Method& method) {
  Json run{{"method", method.key}};
  if (method.stepSize == StepSize::Required) {
    run["lr"] = 0.05;
  }
  return run;
}

/// The method alone, and with each kind of part that it takes.
std::vector<Json> variantsOf(const Method& method) {
  std::vector<Json> runs{plainRun(method)};
  const auto add = [&](const char* key, const char* value) { runs.emplace_back(runs[0])[key] = parseJson(value); };
  if (method.stepSize != StepSize::Own) {
    add("lr", R"({"kind": "on-rise", "initial": 0.3, "factor": 0.5, "warmup": 3})");
    add("batch", R"({"size": 7})"); // Its last batch, of 2, takes the narrow machine.
  }
  if (method.takesSearch) {
    add("lr", R"({"kind": "exact"})");
    add("lr", R"({"kind": "armijo"})");
  }
  for (const Parameter& parameter : method.parameters) {
    if (parameter.schedulable) {
      add("beta", R"({"kind": "inverse", "initial": 0.9, "k": 0.1})");
    } else if (parameter.type == Parameter::Type::Flag) {
      runs.emplace_back(runs[0])[parameter.key] = true;
    }
    for (const std::string_view choice : choicesOf(parameter)) {
      runs.emplace_back(runs[0])[parameter.key] = choice;
    }
  }
  return runs;
}

Json curvedFit() { return fitOf("tanh(w x) + b"); }

/// Works a line of a rule out in the formula language, one coordinate at a time.
void checkByHand(const Json& line) {
  const auto values = line["values"].get<Vector>();
  for (std::size_t i = 0; i < values.size(); ++i) {
    Json problem = formula(line["text"]);
    problem["variables"] = Json::array({"unused"});
    for (const auto& [name, input] : line["inputs"].items()) {
      problem["constants"][name] = input[std::min(i, input.size() - 1)];
    }
    CHECK_THAT(evaluate(*stated(problem, 1).problem, Vector{0}).value,
               WithinRel(values[i], 1e-9) || WithinAbs(values[i], 1e-15));
  }
}

} // namespace

TEST_CASE("each method descends on a convex bowl") {
  const Method& method = eachMethod();
  CAPTURE(method.key);
  Json scene = sceneOf(fitOf("w x + b"), {-2, 3}, plainRun(method), 60);
  scene["runs"][0] = suggestRun(readScene(Field(scene)), Field(scene["runs"][0]));
  const Finished done(scene);
  CHECK(done.history.loss.back() < done.history.loss.front() / 10);
}

TEST_CASE("chunked, whole, traced and replayed runs agree bit for bit") {
  for (const Json& run : variantsOf(eachMethod())) {
    CAPTURE(run.dump());
    const Json scene = sceneOf(curvedFit(), {-0.4, 1.5}, run, 12);
    Finished whole(scene);
    for (const int chunk : {1, 5}) {
      const Finished chunked(scene, chunk);
      CHECK(chunked.history.theta == whole.history.theta);
      CHECK(chunked.history.rowsTouched == whole.history.rowsTouched);
      CHECK(chunked.run.status() == whole.run.status());
    }
    Runner<1> replay = whole.run.rewindTo(1);
    for (Trace trace; replay.advance(trace);) {
      REQUIRE(std::ranges::equal(laneOf<1>(replay.step().theta, 0), whole.run.point(replay.stepsTaken())));
    }
    CHECK(replay.stepsTaken() == whole.run.stepsTaken());
  }
}

TEST_CASE("a lane of a block equals the single run with its start, step size and seed") {
  const Method& method = eachMethod();
  for (const Json& problem : {curvedFit(), formula("exp(x y/4) + x^2 + cos(y) + log(x + 2)")}) {
    for (const Json& run : variantsOf(method)) {
      if (problem["kind"] != "fit" && (run.contains("batch") || method.needsLeastSquares)) {
        continue;
      }
      CAPTURE(run.dump(), problem["kind"].dump());
      const Scene scene = readScene(Field(sceneOf(problem, {0, 0}, run, 5)));
      const std::array<Vector, 3> starts{{{-0.4, 1.5}, {-3, 0.2}, {0.9, -0.7}}};
      std::vector<RunSpec> specs(starts.size(), scene.runs[0].spec);
      if (auto* lr = std::get_if<double>(&specs[2].lr); lr != nullptr && method.stepSize != StepSize::Own) {
        *lr /= 2;
      }
      std::vector<Lane> lanes;
      lanes.reserve(starts.size());
      for (std::size_t lane = 0; lane < starts.size(); ++lane) {
        lanes.push_back({&specs[lane], starts[lane], lane + 1});
      }
      Runner<blockWidth> block(*scene.stated.problem, lanes, scene.stopping);
      while (block.advance()) {
      }
      for (int lane = 0; std::cmp_less(lane, lanes.size()); ++lane) {
        Run single(scene.stated.problem, specs[lane], starts[lane], lane + 1, scene.stopping);
        single.advance(100);
        CHECK(block.end(lane).status == single.status());
        CHECK(block.end(lane).steps == single.stepsTaken());
        CHECK(std::ranges::equal(laneOf<blockWidth>(block.lastGoodPoints(), lane),
                                 single.pointCount() > 0 ? single.point(single.pointCount() - 1) : starts[lane]));
      }
    }
  }
}

TEST_CASE("each method's printed rule is what it computes") {
  const Method& method = eachMethod();
  for (const Json& run : variantsOf(method)) {
    Finished done(sceneOf(curvedFit(), {-0.4, 1.5}, run, 8, 0));
    for (const int step : {0, 2, 7}) {
      if (step >= done.run.stepsTaken()) {
        continue;
      }
      const Json request{{"run", 0}, {"step", step}};
      const Json account = queries::step(done.race, Field(request)).fields;
      Vector arrival;
      for (const Json& line : account["lines"]) {
        const auto text = line["text"].get<std::string>();
        CAPTURE(run.dump(), step, text);
        arrival = text.starts_with("theta =") ? line["values"].get<Vector>() : arrival;
        // The formula language has no matrices or gradients; tests/library checks those lines.
        if (!text.contains("grad") && !text.contains("^T") && !text.contains("^-1") && !text.contains("B g")) {
          checkByHand(line);
        }
      }
      CHECK(std::ranges::equal(arrival, done.run.point(step + 1)));
      CHECK(queries::line(done.race, Field(request)).fields["choice"]["alpha"] == done.history.lr[step]);
    }
  }
}

TEST_CASE("a completed run reads back as itself") {
  const auto problem = stated(curvedFit()).problem;
  for (const Json& run : variantsOf(eachMethod())) {
    const Json complete = toJson(readRun(Field(run), *problem));
    CHECK(toJson(readRun(Field(complete), *problem)) == complete);
  }
}

TEST_CASE("every entry of the catalogue describes itself") {
  const Json catalogue = describeCatalogue();
  for (const Json& method : catalogue["methods"]) {
    CAPTURE(method["key"].dump());
    CHECK_FALSE(method["source"].get<std::string>().empty());
    CHECK(method["rule"].size() >= 2);
  }
}

} // namespace descent::test
