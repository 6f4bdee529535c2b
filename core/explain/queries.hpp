#pragma once

#include "scene/problem_json.hpp"
#include "scene/reply.hpp"

namespace descent {

class Race;

/// Why a run did what it did. wasm/explanations.ts has the shape of each request and reply.
namespace queries {

Reply curvature(const StatedProblem& stated, const Field& request);
Reply modes(Race& race, const Field& request);
Reply outcome(Race& race, const Field& request);
Reply remedy(Race& race, const Field& request);
Reply series(Race& race, const Field& request);
Reply step(Race& race, const Field& request);
Reply line(Race& race, const Field& request);
Reply memory(Race& race, const Field& request);

} // namespace queries
} // namespace descent
