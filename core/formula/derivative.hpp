#pragma once

#include "formula/graph.hpp"

#include <vector>

namespace descent {

/// The exact derivative of `output` by each variable of its graph, added to that graph.
std::vector<Term> gradientOf(Term output);

} // namespace descent
