#pragma once

#include "scene/problem_json.hpp"
#include "scene/reply.hpp"

/// Questions about a problem. wasm/replies.ts has the shape of each request and reply.
namespace descent::queries {

Reply facts(const StatedProblem& stated, const Field& request);
Reply evaluate(const StatedProblem& stated, const Field& request);
Reply sample(const StatedProblem& stated, const Field& request);
Reply contours(const StatedProblem& stated, const Field& request);
Reply relief(const StatedProblem& stated, const Field& request);
Reply curve(const StatedProblem& stated, const Field& request);

} // namespace descent::queries
