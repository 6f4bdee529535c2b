#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What the words of a formula mean. Names are canonical here: `θ₁` and `\theta_1` are `theta1`.
namespace descent {

using Names = std::vector<std::string>;

inline constexpr std::array<std::string_view, 10> subscriptDigits{"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};

struct GreekLetter {
  std::string_view name;
  std::string_view letter;
};

std::span<const GreekLetter> greekLetters();
std::optional<std::string_view> greekLetterOf(std::string_view name);

/// The usual spelling of a function's name, whatever its letter case.
std::optional<std::string_view> functionNamed(std::string_view word);

/// What to write in place of a well-known function that the language lacks.
std::optional<std::string_view> replacementFor(std::string_view word);

/// π or e.
std::optional<double> numberNamed(std::string_view word);

/// A name without its trailing digits.
std::string_view stemOf(std::string_view name);

/// For labels: `theta1` is θ₁.
std::string nameToText(std::string_view name);

bool contains(const Names& names, std::string_view name);

/// The names that `word` runs together (`xy`, `2pix`, `kx`, `sinx`), or the word itself.
std::vector<std::string_view> splitWord(std::string_view word, const Names& declared);

/// The variables of a formula that names none: `x, y, z`, or `w, b`, or `x1…`, `w1…`, `theta1…`.
struct Family {
  std::string_view stem;    ///< For numbered variables.
  std::string_view letters; ///< For lettered ones.

  [[nodiscard]] std::optional<std::size_t> indexOf(std::string_view name) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Names first(std::size_t count) const;
  /// How many variables it takes to include those of `names` that belong to it.
  [[nodiscard]] std::size_t reach(const Names& names) const;
};

/// The first family that covers all of `names`, or else the one they most likely mean, if any.
const Family* familyOf(const Names& names, std::size_t dimension = 1);

} // namespace descent
