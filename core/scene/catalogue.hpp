#pragma once

#include "scene/scene.hpp"

namespace descent {

/// Every method, schedule, line search, batch field and view field, as each describes itself.
Json describeCatalogue();

/// The method that a typed `rule` makes, as the catalogue would describe it.
Json describeRule(const Field& request);

/// A run of `run`'s method that is worth watching in this scene. Its other fields are kept.
Json suggestRun(const Scene& scene, const Field& run);

/// A schedule or line search of the given kind, to replace a constant `level` in a run of `method`.
Json suggestRule(const Field& request);

} // namespace descent
