#pragma once

#include "scene/field.hpp"

namespace descent {

/// Every method, schedule, line search, batch field and view field, as each describes itself.
Json describeCatalogue();

/// The method that a typed `rule` makes, as the catalogue would describe it.
Json describeRule(const Field& request);

} // namespace descent
