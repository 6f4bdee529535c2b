#pragma once

#include "formula/mathml.hpp"
#include "methods/method.hpp"

namespace descent {

/// A line of an update rule: the name it sets, and the formula for it.
struct Assignment {
  explicit Assignment(std::string_view text) {
    const Vocabulary vocabulary{{"lr", "m_hat", "v_hat", "v_max", "rho_max", "theta_old", "g_old"}, {"grad"}};
    target = text.substr(0, text.find(' '));
    value = parse(text, vocabulary);
  }

  /// In symbols, with `substitute` having the first say over each name.
  [[nodiscard]] Terms print(const Substitution& substitute = {}) const {
    return toMathml(value, [&](const Syntax& part) -> std::optional<std::string> {
      if (auto replacement = substitute ? substitute(part) : std::nullopt) {
        return replacement;
      }
      return part.text == "lr" ? std::optional(nameToMathml("eta")) : std::nullopt;
    });
  }

  std::string target;
  Syntax value;
};

} // namespace descent
