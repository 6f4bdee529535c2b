#pragma once

#include "formula/mathml.hpp"
#include "methods/statement.hpp"

namespace descent {

/// A line of an update rule, for showing.
struct Assignment : Statement {
  explicit Assignment(std::string_view text) : Statement(parseStatement(text)) {}

  /// In symbols, with `substitute` having the first say over each name.
  [[nodiscard]] Terms print(const Substitution& substitute = {}) const {
    return toMathml(value, [&](const Syntax& part) -> std::optional<std::string> {
      if (auto replacement = substitute ? substitute(part) : std::nullopt) {
        return replacement;
      }
      return part.text == "lr" ? std::optional(nameToMathml("eta")) : std::nullopt;
    });
  }
};

} // namespace descent
