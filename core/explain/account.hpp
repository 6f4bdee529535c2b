#pragma once

#include "explain/local.hpp"
#include "scene/field.hpp"

#include <numbers>

namespace descent::queries {

/// Parts of the replies about one step.

inline int readStep(const Field& request, const Run& run) {
  return static_cast<int>(request["step"].integer({.low = 0, .high = static_cast<double>(run.pointCount()) - 1}));
}

/// Each line of the rule that the step followed, in symbols and in numbers.
Json workedLines(const RunSpec& spec, Trace trace);

inline void addDescentTest(Json& json, const Vector& direction, const Vector& gradient) {
  const double slope = inner(direction, gradient);
  json["direction"] = direction;
  json["gradient"] = gradient;
  json["slope"] = slope;
  json["angle"] =
      std::acos(std::clamp(-slope / lengthOf(direction) / lengthOf(gradient), -1.0, 1.0)) * 180 / std::numbers::pi;
}

} // namespace descent::queries
