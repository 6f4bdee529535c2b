#pragma once

#include "formula/lexer.hpp"

namespace descent {

/// A formula as it was written, without its brackets.
struct Syntax {
  enum class Kind : unsigned char { Number, Name, Sum, Product, Negation, Power, Call };

  Kind kind = Kind::Number;
  std::string text{}; ///< A number's digits, a name or a function.
  TextRange range{};
  double value = 0;
  std::vector<Syntax> parts{};
  std::string joins{}; ///< What precedes each part of a sum (`+`, `-`) or product (`*`, `/`).
};

Syntax parse(std::string_view text, const Vocabulary& vocabulary);

/// Every name in a formula, where it first appears.
std::vector<const Syntax*> namesIn(const Syntax& syntax);

} // namespace descent
