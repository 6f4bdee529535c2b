#pragma once

#include "scene/problem_json.hpp"
#include "scene/reply.hpp"

namespace descent {

class Race;

inline constexpr auto planeNames = std::to_array<std::string_view>({"coordinates", "hessian", "paths"});

namespace queries {

/// A plane through a scene's space, with each run's path projected onto it.
Reply plane(Race& race, const Field& request);

/// A problem that is only for drawing: a `slice` of another, a `grid` of its values, or a network's `prediction`.
StatedProblem derive(const StatedProblem& stated, const Field& request);

} // namespace queries
} // namespace descent
