#include "explain/queries.hpp"
#include "support.hpp"

namespace descent::test {
namespace {

Json gd(const Json& lr) { return {{"method", "gd"}, {"lr", lr}}; }

Json inBatches(const char* batch, const Json& lr = 0.05) {
  Json run = gd(lr);
  run["batch"] = parseJson(batch);
  return run;
}

} // namespace

TEST_CASE("each way of ending has its status") {
  struct Case {
    const char* text;
    double start;
    const char* run;
    Status status;
  };
  const char* const unit = R"({"method": "gd", "lr": 1})";
  for (const auto& [text, start, run, status] : std::to_array<Case>({
           {"x^2/2", 0, unit, Status::Converged},
           {"x^2", 1, unit, Status::MaxSteps},
           {"1e-3 x", 1e20, unit, Status::MaxSteps},
           {"x^4", 2, unit, Status::Diverged},
           {"e^(x^2)", 3, unit, Status::Diverged},
           {"e^(x^2) - e^(x^2 - 1)", 3, unit, Status::Diverged},
           {"1/e^(-x^2)", 3, unit, Status::Diverged},
           {"x^2", 1e60, unit, Status::Diverged},
           {"1/x", 0, unit, Status::Undefined},
           {"log(x)", 1, unit, Status::Undefined},
           {"-1/x", 1, unit, Status::Undefined},
           {"2sqrt(x)", 1, unit, Status::Undefined},
           {"x^1.5", 1, R"({"method": "nag", "lr": 0.5})", Status::Undefined},
           {"x", 1, R"({"method": "newton", "hessian": "raw"})", Status::Stalled},
           {"x^4", 0, R"({"method": "newton", "hessian": "raw"})", Status::Converged},
           {"1e12 + 1e9(x - 0.3)^2 + x^4", 1, R"({"method": "bfgs"})", Status::Converged},
           {"x^2", 1, R"({"method": "gd", "lr": {"kind": "piecewise", "at": [2], "values": [0.1, 0]}})",
            Status::Stalled},
           {"x^2", 1, R"({"method": "gd", "lr": {"kind": "piecewise", "at": [2, 5], "values": [0.1, 0, 0.5]}})",
            Status::Converged},
           {"x^2", 1, R"({"method": "gd", "lr": {"kind": "triangular", "min": 0, "max": 0.5, "halfPeriod": 3}})",
            Status::Converged},
       })) {
    CAPTURE(text, run);
    CHECK(Finished(sceneOf(formula(text), {start}, parseJson(run), 30)).run.status() == status);
  }
}

TEST_CASE("convergence is tested after the last step, and never with no tolerance") {
  CHECK(Finished(sceneOf(formula("x^2/2"), {1}, gd(1), 1)).run.status() == Status::Converged);
  CHECK(Finished(sceneOf(formula("x^2/2"), {1}, gd(1), 5, 0)).run.status() == Status::MaxSteps);
}

TEST_CASE("an ending is classified whatever the scale of the variables") {
  const auto endingOf = [](const char* text) {
    return Finished(sceneOf(formula(text), {0, 0}, gd(1e-9), 1)).run.ending();
  };
  CHECK(endingOf("1e9x^2 + 1e-9y^2") == Ending::Minimum);
  CHECK(endingOf("-x^2 - y^2") == Ending::Maximum);
  CHECK(endingOf("x y") == Ending::Saddle);
  CHECK(endingOf("(x + y)^2") == Ending::Flat);
}

TEST_CASE("momentum with β = 0 is plain descent") {
  Random random(4);
  for (int round = 0; round < 5; ++round) {
    const Vector start{uniform(random, -2, 2), uniform(random, -2, 2)};
    const double lr = uniform(random, 0.001, 0.2);
    const Json problem = formula("x^2 + sin(x y) + 2y^2");
    const Finished plain(sceneOf(problem, start, gd(lr), 20));
    for (const auto& [method, form] : {std::pair{"momentum", "outside"},
                                       {"momentum", "inside"},
                                       {"nag", "outside"},
                                       {"nag", "inside"},
                                       {"nag", "unscaled"}}) {
      CHECK(Finished(sceneOf(problem, start, {{"method", method}, {"form", form}, {"lr", lr}, {"beta", 0}}, 20))
                .history.theta == plain.history.theta);
    }
  }
}

TEST_CASE("each shuffled epoch visits each row once, in a new order") {
  Random random(9);
  for (int round = 0; round < 40; ++round) {
    const std::size_t count = 12 + random.below(50);
    const std::uint64_t seed = random.below(1000);
    Batches batches({.size = 1 + random.below(count)}, count, {&seed, 1});
    std::vector<std::uint32_t> every(count);
    std::ranges::generate(every, [row = 0U]() mutable { return row++; });
    std::vector<std::uint32_t> previous = every;
    for (int epoch = 0; epoch < 3; ++epoch) {
      std::vector<std::uint32_t> seen;
      for (int step = 0; step < batches.stepsPerEpoch(); ++step) {
        batches.deal();
        seen.insert(seen.end(), batches.rows().indices, batches.rows().indices + batches.rows().count);
      }
      CHECK(std::ranges::is_permutation(seen, every));
      CHECK(seen != std::exchange(previous, seen));
    }
  }
}

TEST_CASE("an epoch's batch gradients average to the full gradient") {
  Random random(6);
  for (const char* reduction : {"mean", "sum"}) {
    const auto problem = stated(fitOf("tanh(w x) + b", reduction)).problem;
    const auto objective = problem->objective<1>();
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
      const Vector point{uniform(random, -2, 2), uniform(random, -2, 2)};
      Batches batches({.size = 1 + random.below(23), .unbiased = problem->sumsRows}, 23, {&seed, 1});
      Vector mean(2);
      for (int step = 0; step < batches.stepsPerEpoch(); ++step) {
        batches.deal();
        Lanes<1> loss;
        Points<1> gradient = zeros<1>(2);
        objective->gradient(spread<1>(point), batches.rows(), loss, gradient);
        for (std::size_t i = 0; i < 2; ++i) {
          mean[i] += gradient[i][0] * static_cast<double>(batches.rows().count) / 23;
        }
      }
      const Vector full = evaluate(*problem, point).gradient;
      CHECK_THAT(mean[0], WithinAbs(full[0], 1e-11));
      CHECK_THAT(mean[1], WithinAbs(full[1], 1e-11));
    }
  }
}

TEST_CASE("a step costs its own rows, and what is only recorded costs nothing") {
  const Json line = fitOf("w x + b");
  const Finished batched(sceneOf(line, {0, 0}, inBatches(R"({"size": 10})"), 4));
  CHECK(batched.history.rowsTouched == Vector{0, 10, 20, 23, 33});
  CHECK(batched.history.gradientEvaluations == Vector{0, 1, 2, 3, 4});
  CHECK(batched.history.lossEvaluations == Vector(5));
  CHECK(batched.history.epoch[3] == 1);
  CHECK(Finished(sceneOf(line, {0, 0}, inBatches(R"({"size": 10, "remainder": "drop"})"), 4)).history.epoch.back() ==
        2);
  CHECK(Finished(sceneOf(line, {0, 0}, {{"method", "nag"}, {"lr", 0.1}}, 2)).history.rowsTouched == Vector{0, 23, 46});
  CHECK(Finished(sceneOf(line, {0, 0}, {{"method", "newton"}, {"lr", 0.5}}, 2)).history.hessianEvaluations ==
        Vector{0, 1, 2});

  // φ(0) is paid for once; after that, the last search has found it.
  const Finished listed(sceneOf(line, {0, 0}, gd({{"kind", "candidates"}, {"values", {0.01, 0.1, 0.2}}}), 2));
  CHECK(listed.history.lossEvaluations == Vector{0, 4, 7});
  const Finished wolfe(sceneOf(formula("(1-x)^2 + 100(y-x^2)^2"), {-1.2, 1}, {{"method", "bfgs"}}, 10));
  CHECK(wolfe.history.gradientEvaluations == wolfe.history.lossEvaluations);
}

TEST_CASE("thinning the recorded loss changes neither the path nor the status") {
  const Json scene = sceneOf(fitOf("w x + b"), {0, 0}, inBatches(R"({"size": 4, "order": "replacement"})"), 30);
  const Finished full(scene);
  const Finished thinned(scene, 100, {{"lossEvery", 7}});
  CHECK(thinned.history.theta == full.history.theta);
  CHECK(thinned.run.status() == full.run.status());
  CHECK(thinned.history.loss == Vector{full.history.loss[0], full.history.loss[7], full.history.loss[14],
                                       full.history.loss[21], full.history.loss[28]});
}

TEST_CASE("one batch with nothing to offer does not stall a run") {
  const Json problem =
      parseJson(R"({"kind": "fit", "model": "w x", "parameters": ["w"], "data": {"x": [0, 1, 2], "y": [0, 1, 2]}})");
  CHECK(Finished(sceneOf(problem, {5}, inBatches(R"({"size": 1, "order": "sequential"})", {{"kind", "armijo"}}), 30))
            .run.status() == Status::Converged);
}

TEST_CASE("a long run replays from its checkpoints") {
  Finished done(sceneOf(fitOf("w x + b"), {0, 0}, inBatches(R"({"size": 3})"), 700));
  for (const int step : {650, 300, 512, 699}) {
    CHECK(std::ranges::equal(laneOf<1>(done.run.rewindTo(step).step().theta, 0), done.run.point(step)));
  }
}

TEST_CASE("every kind of ending can be explained, and trouble gets a remedy that works") {
  for (const auto& [text, lr, headline] : {std::tuple{"x^2 + 10y^2", 0.2, "Diverged"},
                                           {"(x - 1)^2 + y^4 - (y - 1)^2 - 4y", 0.01, "Not settled"},
                                           {"x^2 + (y - 1)^4 - (y - 1)^2", 0.2, "saddle"},
                                           {"-e^(-9x^2 - 9y^2)", 0.02, "flat"},
                                           {"x - log(x - 0.5) + 9y^2 + 9x^2", 0.3, "domain"}}) {
    CAPTURE(text);
    Json scene = sceneOf(formula(text), {1.5, 1}, gd(lr), 250);
    Finished done(scene);
    const Json request{{"run", 0}, {"window", {-2, 2, -2, 2}}, {"name", "gap"}};
    const Json outcome = queries::outcome(done.race, Field(request)).fields;
    CHECK_THAT(outcome["headline"].get<std::string>(), ContainsSubstring(headline));
    CHECK(queries::series(done.race, Field(request)).arrays[0].numbers().size() == done.run.pointCount());
    if (outcome["isTroubled"] == true) {
      const Json remedy = queries::remedy(done.race, Field(request)).fields.at("remedy");
      scene["runs"][0] = remedy["run"];
      scene["start"] = remedy["start"];
      CHECK(Finished(scene).run.ending() == Ending::Minimum);
    }
  }
}

} // namespace descent::test
