#pragma once

#include "formula/graph.hpp"
#include "formula/parser.hpp"

#include <functional>

namespace descent {

/// Adds a formula to `graph`, where `inputs` names each input in turn. Any other name is refused
/// with `advice`.
Term lower(const Syntax& syntax, Graph& graph, const Names& inputs, const std::string& advice);

/// The same, where `resolve` gives the term for each name.
Term lower(const Syntax& syntax, Graph& graph, const std::function<Term(const Syntax&)>& resolve);

} // namespace descent
