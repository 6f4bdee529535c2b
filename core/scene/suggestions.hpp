#pragma once

#include "scene/scene.hpp"

namespace descent {

/// A run of `run`'s method that is worth watching in this scene. Its other fields are kept.
Json suggestRun(const Scene& scene, const Field& run);

/// A schedule or line search of the given kind, to replace a constant `level` in a run of `method`.
Json suggestRule(const Field& request);

} // namespace descent
