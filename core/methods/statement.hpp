#pragma once

#include "formula/parser.hpp"

#include <functional>

namespace descent {

/// A line of an update rule: the name it sets, and the formula for it.
struct Statement {
  std::string target;
  Syntax value;
};

/// Reads `name = formula`, in which no word is split into a product.
Statement parseStatement(std::string_view text);

/// Calls `take` with each assignment of a rule as people type it, in the plain form `name = formula`, and with its
/// comment. A refusal gains the number of its line.
void eachAssignment(std::string_view rule, const std::function<void(const std::string&, std::string_view)>& take);

} // namespace descent
