#pragma once

#include "landscape/surface.hpp"
#include "run/spec.hpp"

namespace descent {

/// A round, constant step size with which `spec` makes good progress from `start`, a little short
/// of the best so that it survives a change of start. Runs that stray far from `window` and do not settle are passed
/// over.
double suggestStepSize(const Problem& problem, const RunSpec& spec, std::span<const double> start, int steps,
                       std::optional<Window> window);

} // namespace descent
