#include "scene/plane_queries.hpp"

#include "base/limits.hpp"
#include "explain/local.hpp"
#include "landscape/framing.hpp"
#include "landscape/plane.hpp"
#include "scene/race.hpp"

namespace descent::queries {
namespace {

/// Points spread evenly along the length of each path, so that a long rest at its end does not outweigh the journey.
std::vector<Vector> samplesOf(const Race& race) {
  constexpr double mostSamples = 80;
  std::vector<Vector> samples{race.scene.start};
  for (const Run& run : race.runs) {
    const std::size_t stride = run.pointCount() / 2000 + 1;
    Vector travelled{0};
    for (std::size_t index = stride; settles(run) && index < run.pointCount(); index += stride) {
      travelled.push_back(travelled.back() + lengthOf(moved(run.point(index), -1, run.point(index - stride))));
    }
    const int count = static_cast<int>(std::ceil(mostSamples / static_cast<double>(race.runs.size())));
    for (int sample = 1; travelled.back() > 0 && sample <= count; ++sample) {
      const auto reached =
          std::ranges::lower_bound(travelled, travelled.back() * (sample / static_cast<double>(count)));
      const auto point = run.point((reached - travelled.begin()) * stride);
      samples.emplace_back(point.begin(), point.end());
    }
  }
  return samples;
}

} // namespace

Reply plane(Race& race, const Field& request) {
  const Problem& problem = *race.scene.stated.problem;
  const std::size_t kind = request["kind"].choice(planeNames);
  Plane plane{race.scene.start, {Vector(problem.dimension()), Vector(problem.dimension())}};
  Reply reply;
  if (kind > 0 && !race.runs.empty() && settles(race.run(request))) {
    const auto end = race.run(request).point(race.run(request).pointCount() - 1);
    plane.origin.assign(end.begin(), end.end());
  }
  if (kind == 0) {
    const Vector chosen =
        request["axes"].numbers({.low = 0, .high = static_cast<double>(problem.dimension() - 1)}, true);
    for (const int axis : {0, 1}) {
      plane.axes[axis][static_cast<std::size_t>(chosen.at(axis))] = 1;
    }
  } else if (const Axes axes = kind == 1 ? Axes(problem, plane.origin) : Axes(Vector()); !axes.values.empty()) {
    plane.axes = {axes.vectors.front(), axes.vectors.back()};
    reply.fields["curvatures"] = {axes.values.front(), axes.values.back()};
  } else {
    const Principal principal = principalAxes(samplesOf(race));
    plane.axes = principal.axes;
    reply.fields["shares"] = principal.shares;
  }

  // Places are measured from 0, so that they hold still while the slice moves.
  for (const Vector& axis : plane.axes) {
    plane.origin = moved(plane.origin, -inner(plane.origin, axis), axis);
  }
  const auto project = [&](std::span<const double> point) {
    return std::array{inner(point, plane.axes[0]), inner(point, plane.axes[1])};
  };
  Framing framing(project(race.scene.start));
  for (std::size_t index = 0; index < race.runs.size(); ++index) {
    const Run& run = race.runs[index];
    Vector path;
    for (std::size_t point = 0; point < run.pointCount(); ++point) {
      const auto place = project(run.point(point));
      path.insert(path.end(), place.begin(), place.end());
      if (point == 0 || settles(run)) {
        framing.include(place);
      }
    }
    reply.add("paths." + std::to_string(index), std::move(path));
  }
  reply.fields["window"] = framing.window(0.2);
  reply.fields["slice"] = {{"origin", plane.origin}, {"across", plane.axes[0]}, {"up", plane.axes[1]}};
  return reply;
}

StatedProblem derive(const StatedProblem& stated, const Field& request) {
  const auto point = [&](const Field& field) { return readPoint(field, *stated.problem); };
  if (const Field slice = request["slice"]; slice.exists()) {
    return {sliceOf(stated.problem, {point(slice["origin"]), {point(slice["across"]), point(slice["up"])}})};
  }
  if (const Field grid = request["grid"]; grid.exists()) {
    Vector values;
    for (const Json& value : grid["values"].json()) {
      values.push_back(value.is_number() ? value.get<double>() : NAN);
    }
    const int columns =
        static_cast<int>(grid["columns"].integer({.low = 4, .high = static_cast<double>(values.size()) / 4}));
    return {interpolantOf(readWindow(grid["window"]), columns, std::move(values), stated.problem->isQuadratic)};
  }
  StatedProblem prediction{
      stated.problem->prediction(point(request["prediction"]["theta"]), request["prediction"]["asProbability"].flag())};
  if (!prediction.problem) {
    request.refuse("Only a network has a prediction.");
  }
  return prediction;
}

} // namespace descent::queries
