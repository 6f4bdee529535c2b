#pragma once

#include "explain/queries.hpp"
#include "scene/plane_queries.hpp"
#include "scene/race.hpp"

#include <cstdlib>

namespace descent::fuzz {

inline void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// A scene must be refused with a message, or else run to finite numbers, explain itself, and read back as itself.
inline void exercise(Json json) {
  try {
    const Json options{{"mostWork", 2e5}};
    Race race(readScene(Field(json)), Field(options));
    race.advance(3);
    const Json request{{"run", 0}, {"step", 0}, {"kind", "paths"}};
    for (const Run& run : race.runs) {
      require(std::ranges::all_of(run.history().theta, [](double number) { return std::isfinite(number); }));
    }
    if (!race.runs.empty() && race.runs[0].pointCount() > 0 && race.scene.start.size() <= 20) {
      std::ignore = queries::outcome(race, Field(request)).fields.dump();
      std::ignore = queries::step(race, Field(request)).fields.dump();
      std::ignore = race.scene.start.size() > 2 ? queries::plane(race, Field(request)) : Reply();
    }
    json.update(race.scene.complete);
    json["problem"].update(race.scene.stated.defaults);
    try {
      require(readScene(Field(json)).complete == race.scene.complete);
    } catch (const InputError&) {
      std::abort();
    }
  } catch (const InputError& error) {
    require(!error.reason.empty());
  }
}

/// What reaches the core from JavaScript is always valid UTF-8.
inline Json textOf(const std::uint8_t* data, std::size_t size) {
  return Json::parse(Json(std::string(data, data + size)).dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace descent::fuzz
