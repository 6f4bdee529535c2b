#pragma once

#include "formula/graph.hpp"
#include "formula/parser.hpp"

namespace descent {

/// Adds a formula to `graph`, where `inputs` names each input in turn. Any other name is refused
/// with `advice`.
Term lower(const Syntax& syntax, Graph& graph, const Names& inputs, const std::string& advice);

} // namespace descent
