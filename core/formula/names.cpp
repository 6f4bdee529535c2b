#include "formula/names.hpp"

#include "base/limits.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>

namespace descent {
namespace {

constexpr auto greek = std::to_array<GreekLetter>({
    {"alpha", "α"}, {"beta", "β"},  {"gamma", "γ"}, {"delta", "δ"},  {"epsilon", "ε"}, {"zeta", "ζ"}, {"eta", "η"},
    {"theta", "θ"}, {"iota", "ι"},  {"kappa", "κ"}, {"lambda", "λ"}, {"mu", "μ"},      {"nu", "ν"},   {"xi", "ξ"},
    {"pi", "π"},    {"rho", "ρ"},   {"sigma", "σ"}, {"tau", "τ"},    {"phi", "φ"},     {"chi", "χ"},  {"psi", "ψ"},
    {"omega", "ω"}, {"theta", "ϑ"}, {"phi", "ϕ"},   {"theta", "𝜃"},  {"pi", "𝜋"},      {"mu", "µ"},   {"epsilon", "ϵ"},
});

constexpr auto functions = std::to_array<std::string_view>({
    "sin",   "cos",  "tan",  "asin", "acos", "atan", "sinh", "cosh", "tanh",    "exp",      "log",  "ln",     "log2",
    "log10", "sqrt", "cbrt", "abs",  "sign", "min",  "max",  "pow",  "sigmoid", "softplus", "relu", "square",
});

constexpr auto otherSpellings = std::to_array<std::array<std::string_view, 2>>({
    {"arcsin", "asin"},
    {"arccos", "acos"},
    {"arctan", "atan"},
    {"fabs", "abs"},
    {"sgn", "sign"},
    {"power", "pow"},
    {"minimum", "min"},
    {"maximum", "max"},
});

/// Functions that people may expect, which must not pass for products such as a·sinh, and what to write instead.
constexpr auto missingFunctions = std::to_array<std::array<std::string_view, 2>>({
    {"sec", "1/cos(x)"},
    {"csc", "1/sin(x)"},
    {"cot", "1/tan(x)"},
    {"sech", "1/cosh(x)"},
    {"coth", "1/tanh(x)"},
    {"asinh", "log(x + sqrt(x^2 + 1))"},
    {"acosh", "log(x + sqrt(x^2 - 1))"},
    {"atanh", "log((1 + x)/(1 - x))/2"},
    {"atan2", "atan(y/x)"},
    {"log1p", "log(1 + x)"},
    {"expm1", "exp(x) - 1"},
    {"lg", "log10(x)"},
    {"hypot", "sqrt(x^2 + y^2)"},
});

constexpr auto families = std::to_array<Family>({{"", "xyz"}, {"", "wb"}, {"x", ""}, {"w", ""}, {"theta", ""}});

/// When no family covers every name, `b` is the least likely to be a variable.
constexpr std::array likeliestFamilies{0, 2, 3, 4, 1};

bool sameLetters(std::string_view word, std::string_view lowercase) {
  return std::ranges::equal(word, lowercase, [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a + 32 : a) == b; });
}

bool isDigit(char character) { return character >= '0' && character <= '9'; }

enum class Piece : unsigned char { Unfit, Known, Function, FreeLetter };

Piece classify(std::string_view piece, const Names& declared) {
  if (contains(declared, piece) || numberNamed(piece)) {
    return Piece::Known;
  }
  if (functionNamed(piece)) {
    return Piece::Function;
  }
  if (greekLetterOf(stemOf(piece)) ||
      std::ranges::any_of(families, [&](auto& f) { return f.indexOf(piece).has_value(); })) {
    return Piece::Known;
  }
  return stemOf(piece).size() == 1 && !isDigit(piece[0]) ? Piece::FreeLetter : Piece::Unfit;
}

/// Longest pieces first. One free letter at most, and none after a function, so that `kx` is a
/// product but `lr` and `cost` stay names.
bool splitInto(std::vector<std::string_view>& pieces, std::string_view rest, const Names& declared, bool mayBeFree) {
  for (std::size_t length = rest.size(); length > 0; --length) {
    const std::string_view piece = rest.substr(0, length);
    const Piece kind = length < rest.size() && isDigit(rest[length]) ? Piece::Unfit : classify(piece, declared);
    if (kind == Piece::Unfit || (kind == Piece::FreeLetter && !mayBeFree)) {
      continue;
    }
    pieces.push_back(piece);
    if (splitInto(pieces, rest.substr(length), declared, mayBeFree && kind == Piece::Known)) {
      return true;
    }
    pieces.pop_back();
  }
  return rest.empty();
}

} // namespace

std::span<const GreekLetter> greekLetters() { return greek; }

std::optional<std::string_view> greekLetterOf(std::string_view name) {
  const auto found = std::ranges::find(greek, name, &GreekLetter::name);
  return found == greek.end() ? std::nullopt : std::optional(found->letter);
}

std::optional<std::string_view> functionNamed(std::string_view word) {
  for (const std::string_view name : functions) {
    if (sameLetters(word, name)) {
      return name;
    }
  }
  for (const auto& [spelling, name] : otherSpellings) {
    if (sameLetters(word, spelling)) {
      return name;
    }
  }
  return {};
}

std::optional<std::string_view> replacementFor(std::string_view word) {
  for (const auto& [name, replacement] : missingFunctions) {
    if (sameLetters(word, name)) {
      return replacement;
    }
  }
  return {};
}

std::optional<double> numberNamed(std::string_view word) {
  if (sameLetters(word, "pi")) {
    return std::numbers::pi;
  }
  return sameLetters(word, "e") ? std::optional(std::numbers::e) : std::nullopt;
}

std::string_view stemOf(std::string_view name) { return name.substr(0, name.find_last_not_of("0123456789") + 1); }

std::string nameToText(std::string_view name) {
  const std::string_view stem = stemOf(name);
  std::string text(greekLetterOf(stem).value_or(stem));
  for (const char digit : name.substr(stem.size())) {
    text += subscriptDigits[digit - '0'];
  }
  return text;
}

bool contains(const Names& names, std::string_view name) { return std::ranges::find(names, name) != names.end(); }

std::vector<std::string_view> splitWord(std::string_view word, const Names& declared) {
  constexpr std::size_t longestProduct = 24; // Bounds the search.
  std::vector<std::string_view> pieces;
  if (word.size() <= longestProduct && splitInto(pieces, word, declared, true)) {
    return pieces;
  }
  return {word};
}

std::optional<std::size_t> Family::indexOf(std::string_view name) const {
  if (stem.empty()) {
    const std::size_t index = name.size() == 1 ? letters.find(name) : std::string_view::npos;
    return index == std::string_view::npos ? std::nullopt : std::optional(index);
  }
  if (stemOf(name) != stem || name.size() == stem.size() || name[stem.size()] == '0') {
    return {};
  }
  std::size_t number = 0;
  std::from_chars(&name[stem.size()], std::to_address(name.end()), number);
  return number >= 1 && number <= size() ? std::optional(number - 1) : std::nullopt;
}

std::size_t Family::size() const { return stem.empty() ? letters.size() : limits::dimension; }

Names Family::first(std::size_t count) const {
  Names names;
  for (std::size_t index = 0; index < count; ++index) {
    names.push_back(stem.empty() ? std::string(1, letters[index]) : std::string(stem) + std::to_string(index + 1));
  }
  return names;
}

std::size_t Family::reach(const Names& names) const {
  std::size_t count = 0;
  for (const auto& name : names) {
    if (const auto index = indexOf(name)) {
      count = std::max(count, *index + 1);
    }
  }
  return count;
}

const Family* familyOf(const Names& names, std::size_t dimension) {
  for (const Family& family : families) {
    const auto belongs = [&](const std::string& name) { return family.indexOf(name).has_value(); };
    if (names.empty() ? dimension <= family.size() : std::ranges::all_of(names, belongs)) {
      return &family;
    }
  }
  for (const int index : likeliestFamilies) {
    if (families[index].reach(names) > 0) {
      return &families[index];
    }
  }
  return nullptr;
}

} // namespace descent
