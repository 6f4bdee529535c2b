#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace descent {

/// A stretch of a formula in UTF-16 units, as text fields count them.
struct TextRange {
  std::size_t from = 0;
  std::size_t to = 0;
};

/// Input that is refused. `path` says where in a scene, and `range` where in a formula.
class InputError : public std::runtime_error {
public:
  InputError(std::string where, std::string why, std::optional<TextRange> characters = {})
      : std::runtime_error(describe(where, why, characters)), path(std::move(where)), reason(std::move(why)),
        range(characters) {}

  InputError(TextRange characters, std::string why) : InputError("", std::move(why), characters) {}

  [[nodiscard]] InputError at(std::string where) const { return {std::move(where), reason, range}; }

  std::string path;
  std::string reason;
  std::optional<TextRange> range;

private:
  static std::string describe(std::string where, const std::string& why, std::optional<TextRange> characters) {
    if (characters) {
      const std::string first = std::to_string(characters->from + 1);
      where += where.empty() ? "" : ", ";
      where += characters->to > characters->from + 1 ? "characters " + first + "–" + std::to_string(characters->to)
                                                     : "character " + first;
    }
    return where.empty() ? why : where + ": " + why;
  }
};

/// Why a number is not finite.
enum class Fault : unsigned char { None, Overflow, Undefined };

} // namespace descent
