#pragma once

#include "scene/reply.hpp"

namespace descent {

class Race;

/// Questions about a scene and its runs. wasm/replies.ts has the shape of each request and reply.
namespace queries {

Reply result(Race& race, const Field& request);
Reply suggest(Race& race, const Field& request);
Reply frame(Race& race, const Field& request);

} // namespace queries
} // namespace descent
