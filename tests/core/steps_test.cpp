#include "explain/local.hpp"
#include "support.hpp"

namespace descent::test {
namespace {

constexpr std::array searchingMethods{"gd", "newton", "bfgs", "lbfgs", "cg"};
constexpr std::array landscapes{"(1-x)^2 + 100(y-x^2)^2", "(x^2+y-11)^2 + (x+y^2-7)^2",
                                "x^2 + y^2 - 3cos(3x) - 2cos(4y)", "e^(x+3y) + e^(x-3y) + e^(-x)",
                                "x^2 + y^2 - log(9 - x^2 - y^2)"};

/// Calls `check(φ(0), φ′(0), α, φ)` for each step of each searching method from random starts.
template <class Check> void forEachSearchedStep(const Json& search, int steps, Check check) {
  Random random(7);
  for (const char* text : landscapes) {
    for (const char* method : searchingMethods) {
      const Vector start{uniform(random, -2, 2), uniform(random, -2, 2)};
      Finished done(sceneOf(formula(text), start, {{"method", method}, {"lr", search}}, steps, 1e-4));
      CAPTURE(text, method, start);
      REQUIRE(done.run.stepsTaken() > 0);
      for (int step = 0; step < done.run.stepsTaken(); ++step) {
        const Vector s = Replay(done.run, step).direction();
        const auto phi = [&](double alpha) {
          const Evaluation there = evaluate(done.run.problem(), moved(done.run.point(step), alpha, s), false);
          return Trial{alpha, there.value, inner(there.gradient, s)};
        };
        check(phi(0), done.history.lr[step], phi);
      }
    }
  }
}

Json withSearch(const char* kind) { return {{"method", "gd"}, {"lr", {{"kind", kind}}}}; }

} // namespace

TEST_CASE("backtracking takes the first trial that meets the Armijo condition") {
  forEachSearchedStep(
      {{"kind", "armijo"}, {"initial", 2}, {"c", 0.2}, {"shrink", 0.6}}, 8, [](Trial origin, double alpha, auto phi) {
        const auto passes = [&](double trial) { return phi(trial).value <= origin.value + 0.2 * trial * origin.slope; };
        CHECK(passes(alpha));
        CHECK((alpha == 2 || !passes(alpha / 0.6)));
      });
}

TEST_CASE("accepted steps meet the strong Wolfe conditions") {
  for (const double c2 : {0.1, 0.9}) {
    forEachSearchedStep({{"kind", "wolfe"}, {"c1", 0.01}, {"c2", c2}}, 8, [&](Trial origin, double alpha, auto phi) {
      CHECK(phi(alpha).value <= origin.value + 0.01 * alpha * origin.slope);
      CHECK(std::abs(phi(alpha).slope) <= -c2 * origin.slope);
    });
  }
}

TEST_CASE("the exact search finds the first minimiser, to 1e-9") {
  forEachSearchedStep({{"kind", "exact"}}, 2, [](Trial /*origin*/, double alpha, auto phi) {
    CHECK(phi(alpha * (1 - 1e-9)).slope < 0);
    CHECK(phi(alpha * (1 + 1e-9)).slope > 0);
    for (int share = 1; share < 50; ++share) {
      REQUIRE(phi(alpha * share / 50).slope < 0);
    }
  });
  const Finished narrowWell(sceneOf(formula("x^2/100 - exp(-4(x-5)^2)"), {10}, withSearch("exact"), 1));
  CHECK_THAT(narrowWell.history.theta.back(), WithinAbs(4.9875, 1e-3));
}

TEST_CASE("exact steps on a quadratic are at right angles") {
  Random random(2);
  for (int round = 0; round < 20; ++round) {
    const double a = uniform(random, 1, 3);
    const double b = uniform(random, -0.9, 0.9);
    const Json problem{
        {"kind", "quadratic"}, {"Q", {Vector{a, b, 0}, Vector{b, 9, 1}, Vector{0, 1, 30}}}, {"b", {1, 2, 3}}};
    const Finished done(
        sceneOf(problem, {uniform(random, -9, 9), uniform(random, -9, 9), 1}, withSearch("exact"), 8, 0));
    for (int step = 1; step < 8; ++step) {
      const Vector last = moved(done.run.point(step), -1, done.run.point(step - 1));
      const Vector next = moved(done.run.point(step + 1), -1, done.run.point(step));
      CHECK_THAT(inner(last, next) / (lengthOf(last) * lengthOf(next)), WithinAbs(0, 1e-8));
    }
  }
}

TEST_CASE("the exact search ends quickly where its strides would be subnormal") {
  for (const char* text : {"(3|x| + |y|)^2", "5|x| + |y|"}) {
    const Json run{{"method", "bfgs"}, {"lr", {{"kind", "exact"}}}};
    const Finished done(sceneOf(formula(text), {5e47, 4e47}, run, 70, 0));
    CHECK(done.history.lossEvaluations.back() < 40'000);
  }
}

TEST_CASE("no search loops for ever or yields NaN on a hostile function") {
  for (const char* text : {"x", "-e^x", "-x^4", "|x|", "sqrt(x)", "log(x)", "1/x", "-1/x^2", "sign(x) + x^2", "e^-x",
                           "relu(x)", "7", "1e300 sin(x)", "1e-300 x^2", "sin(1e9 x)", "tan(x)"}) {
    for (const char* search : {R"({"kind":"exact"})", R"({"kind":"armijo"})", R"({"kind":"wolfe"})",
                               R"({"kind":"candidates","values":[0.1,9]})"}) {
      for (const char* method : searchingMethods) {
        CAPTURE(text, search, method);
        const Finished done(sceneOf(formula(text), {1.3}, {{"method", method}, {"lr", parseJson(search)}}, 6));
        for (const Vector* column : {&done.history.theta, &done.history.loss, &done.history.lr}) {
          CHECK(std::ranges::all_of(*column, [](double value) { return std::isfinite(value); }));
        }
        CHECK((done.run.pointCount() == 0 || done.history.lossEvaluations.back() < 8000));
      }
    }
  }
}

TEST_CASE("a search that falls without bound has diverged") {
  for (const char* kind : {"exact", "wolfe"}) {
    for (const char* text : {"x", "-x^2", "-e^x", "-1/x^2", "1/(x - 2)", "-1/x", "log(x)", "log(2 - x) + x/9"}) {
      CAPTURE(kind, text);
      CHECK(Finished(sceneOf(formula(text), {1}, withSearch(kind), 50)).run.status() == Status::Diverged);
    }
  }
}

TEST_CASE("a cusp or an edge is not taken for a pole") {
  for (const char* kind : {"exact", "wolfe"}) {
    for (const char* text : {"sqrt(x)", "sqrt(|x - 0.3|)", "|x - 0.3|^(1/3)", "-sqrt(9 - x^2) - e^(3x)"}) {
      CAPTURE(kind, text);
      CHECK(Finished(sceneOf(formula(text), {1}, withSearch(kind), 50)).run.status() != Status::Diverged);
    }
  }
}

TEST_CASE("a list of candidates can go uphill, and says so") {
  const Json run{{"method", "gd"}, {"lr", {{"kind", "candidates"}, {"values", {3, 2}}}}};
  const Finished done(sceneOf(formula("x^2"), {1}, run, 2));
  CHECK(done.history.theta == Vector{1, -3, 9});
  CHECK(done.history.flagged[std::to_underlying(Flag::UphillStep)] == Vector{1, 2});
}

TEST_CASE("an uphill direction stalls raw Newton, and is replaced for the others") {
  const Json armijo{{"kind", "armijo"}};
  CHECK(Finished(sceneOf(formula("cos(x)"), {0.5}, {{"method", "newton"}, {"hessian", "raw"}, {"lr", armijo}}, 9))
            .run.status() == Status::Stalled);
  const Finished done(sceneOf(formula(landscapes[0]), {-1.2, 1}, {{"method", "cg"}, {"lr", armijo}}, 60));
  CHECK_FALSE(done.history.flagged[std::to_underlying(Flag::UphillDirection)].empty());
  CHECK(std::ranges::is_sorted(done.history.loss, std::greater{}));
}

TEST_CASE("quasi-Newton methods leave out a pair that breaks the curvature condition") {
  for (const char* method : {"bfgs", "lbfgs"}) {
    const Finished done(sceneOf(formula("x^4 - x^2 + y^2"), {0.01, 0}, {{"method", method}, {"lr", 0.5}}, 200));
    CHECK(done.history.flagged[std::to_underlying(Flag::SkippedUpdate)].at(0) == 2);
    CHECK(done.run.ending() == Ending::Minimum);
  }
}

} // namespace descent::test
