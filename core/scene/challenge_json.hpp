#pragma once

#include "scene/field.hpp"

namespace descent {

struct Scene;

/// The fields of a challenge's goal.
std::span<const Parameter> goalParameters();

/// A scene's `challenge`, with every default written out.
Json readChallenge(const Field& field, const Scene& scene);

} // namespace descent
