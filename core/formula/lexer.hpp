#pragma once

#include "base/error.hpp"
#include "formula/names.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace descent {

enum class TokenKind : unsigned char {
  Number,
  Name,
  Function,
  Plus,
  Minus,
  Times,
  Divide,
  Caret,
  Open,
  Close,
  Bar,
  Comma,
  Root,     ///< √
  Fraction, ///< \frac
  TexRoot,  ///< \sqrt
  End,
};

struct Token {
  TokenKind kind = TokenKind::End;
  std::string text;
  TextRange range;
  double value = 0;
};

struct Vocabulary {
  Names declared;       ///< Canonical names that are never split, and that win over π, e and functions.
  Names extraFunctions; ///< For update rules.
  bool keepsWordsWhole = false;
};

/// Reads typed, pasted or LaTeX text into plain tokens, the last of which is `End`.
std::vector<Token> tokenise(std::string_view text, const Vocabulary& vocabulary);

/// The one spelling of a name that a formula could use, or nothing if it could not.
std::optional<std::string> canonicalName(std::string_view name);

} // namespace descent
