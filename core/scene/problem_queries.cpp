#include "scene/problem_queries.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "landscape/contours.hpp"
#include "landscape/curve.hpp"
#include "landscape/levels.hpp"
#include "problems/evaluate.hpp"
#include "run/work.hpp"
#include "scene/scene.hpp"

namespace descent::queries {
namespace {

constexpr Interval gridSide{.low = 2, .high = limits::gridSide};

std::vector<double> readBase(const Field& request, const Problem& problem) {
  if (problem.dimension() < 2) {
    request["problem"].refuse("Contours need two variables, and this problem has one.");
  }
  if (request["through"].exists()) {
    return readPoint(request["through"], problem);
  }
  if (problem.dimension() > 2) {
    request["through"].refuse("This problem has " + std::to_string(problem.dimension()) +
                              " variables, so contours show a slice. Give a point for it to pass through.");
  }
  return {0, 0};
}

Surface readSurface(const Field& request, const Problem& problem) {
  const Window window = readWindow(request["window"]);
  std::ignore = request["size"].numbersOfLength(2, "[nx, ny]");
  const std::vector<double> size = request["size"].numbers(gridSide, true);
  return {problem, window, static_cast<int>(size[0]), static_cast<int>(size[1]), readBase(request, problem)};
}

/// Levels that are listed are traced once each, in rising order.
Levels readLevels(const Field& field, const Surface& surface) {
  if (field.exists() && field.json().is_object()) {
    field.allowOnly({"count", "spacing"});
    const auto spacing = static_cast<Spacing>(field["spacing"].exists() ? field["spacing"].choice(spacingNames) : 0);
    return chooseLevels(surface.values, spacing,
                        static_cast<int>(field["count"].integer({.low = 1, .high = limits::levels / 2.0})));
  }
  std::vector<double> values = field.numbers();
  if (values.size() > limits::levels) {
    field.refuse("There can be at most " + std::to_string(limits::levels) + " levels.");
  }
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return {Spacing::Even, values};
}

} // namespace

Reply facts(const StatedProblem& stated, const Field& /*request*/) {
  const Problem& problem = *stated.problem;
  Json json;
  json["variables"] = problem.variables;
  json["features"] = stated.features;
  json["text"] = stated.text;
  json["mathml"] = stated.mathml;
  json["defaults"] = stated.defaults;
  json["rowCount"] = problem.rowCount;
  json["validationRowCount"] = problem.validationRowCount;
  json["work"] = problem.work();
  json["curvatureWork"] = problem.axesWork();
  json["sumsRows"] = problem.sumsRows;
  json["isLeastSquares"] = problem.isLeastSquares;
  json["isQuadratic"] = problem.isQuadratic;
  for (const std::string& name : problem.variables) {
    json["symbols"].push_back(nameToText(name));
  }
  return json;
}

Reply evaluate(const StatedProblem& stated, const Field& request) {
  const bool withHessian = !request["hessian"].exists() || request["hessian"].flag();
  Evaluation result = descent::evaluate(*stated.problem, readPoint(request["point"], *stated.problem), withHessian);
  Reply reply;
  reply.add("value", {result.value});
  reply.add("gradient", std::move(result.gradient));
  reply.add("hessian", std::move(result.hessian));
  return reply;
}

Reply sample(const StatedProblem& stated, const Field& request) {
  const std::size_t n = stated.problem->dimension();
  const std::vector<double> points = request["points"].numbers();
  std::vector<double> values;
  std::vector<double> gradients;
  const auto given = [&](std::size_t index, std::size_t i) { return points[index * n + i]; };
  const bool withGradients = request["gradients"].flag();
  Sampler(*stated.problem, std::vector<double>(n))
      .sampleAt(points.size() / n, withGradients, given, [&](auto, double value, auto& gradient, int lane) {
        values.push_back(value);
        for (std::size_t i = 0; withGradients && i < n; ++i) {
          gradients.push_back(gradient[i][lane]);
        }
      });
  Reply reply;
  reply.add("values", std::move(values));
  reply.add("gradients", std::move(gradients));
  return reply;
}

Reply contours(const StatedProblem& stated, const Field& request) {
  request.allowOnly({"problem", "window", "size", "levels", "through", "tolerance", "shading"});
  const double tolerance = request["tolerance"].exists() ? request["tolerance"].number({.low = 1e-3, .high = 1}) : 0.1;
  Surface surface = readSurface(request, *stated.problem);
  Levels levels = readLevels(request["levels"], surface);
  Reply reply;
  reply.fields["spacing"] = spacingNames[std::to_underlying(levels.spacing)];
  if (request["shading"].exists() && request["shading"].flag()) {
    reply.add("heights", heightsOf(surface.values, levels.values));
  }
  Contours traced = traceContours(std::move(surface), levels.values, tolerance);
  reply.add("levels", std::move(levels.values));
  reply.add("points", std::move(traced.points));
  reply.add("ends", {traced.ends.begin(), traced.ends.end()});
  reply.add("lineLevels", {traced.levels.begin(), traced.levels.end()});
  return reply;
}

Reply relief(const StatedProblem& /*stated*/, const Field& request) {
  Reply reply;
  reply.add("heights", heightsOf(request["values"].numbers(), request["levels"].numbers()));
  return reply;
}

Reply curve(const StatedProblem& stated, const Field& request) {
  const std::vector<double> origin(stated.problem->dimension());
  std::vector<double> direction = origin;
  direction[0] = 1;
  Curve sampled =
      sampleCurve(*stated.problem, origin, direction, request["from"].number(), request["to"].number(),
                  affordable(stated.problem->work(), 30, 5, static_cast<int>(request["count"].integer(gridSide))));
  Reply reply;
  reply.fields["low"] = sampled.low;
  reply.fields["high"] = sampled.high;
  reply.add("points", std::move(sampled.points));
  return reply;
}

} // namespace descent::queries
