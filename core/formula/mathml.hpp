#pragma once

#include "formula/parser.hpp"

#include <functional>

namespace descent {

/// MathML to show in place of a name or a call, if any.
using Substitution = std::function<std::optional<std::string>(const Syntax&)>;

/// The contents of a `<math>` element for each term of the outermost sum, so that a long one can wrap.
using Terms = std::vector<std::string>;

/// Names hold only letters and digits, so no text needs escaping.
Terms toMathml(const Syntax& syntax, const Substitution& substitute = {});

std::string nameToMathml(std::string_view name);

/// Rows of numbers in brackets, cut short if there are many; a single number stands alone.
std::string numbersToMathml(std::span<const double> numbers, std::size_t columns = 1);

} // namespace descent
