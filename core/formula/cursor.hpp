#pragma once

#include "base/error.hpp"

#include <algorithm>
#include <string_view>

namespace descent {

/// Walks through UTF-8 text while counting its position in UTF-16 units.
class Cursor {
public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] TextRange since(std::size_t from) const { return {from, position_}; }
  [[nodiscard]] char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  /// The bytes of the next character.
  [[nodiscard]] std::string_view character() const {
    std::size_t length = 1;
    while (continues(peek(length))) {
      ++length;
    }
    return rest_.substr(0, length);
  }

  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    for (const char byte : taken) {
      const bool needsPair = static_cast<unsigned char>(byte) >= 0xF0U;
      position_ += static_cast<std::size_t>(!continues(byte)) + static_cast<std::size_t>(needsPair);
    }
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool accept(std::string_view expected) {
    const bool found = rest_.starts_with(expected);
    take(found ? expected.size() : 0);
    return found;
  }

  /// Which of `choices` came next, or −1.
  template <class Choices> int acceptOneOf(const Choices& choices) {
    const auto found = std::ranges::find_if(choices, [&](std::string_view choice) { return accept(choice); });
    return found == std::end(choices) ? -1 : static_cast<int>(found - std::begin(choices));
  }

  template <class Test> std::string_view takeWhile(Test test) {
    return take(std::ranges::find_if_not(rest_, test) - rest_.begin());
  }

private:
  static bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

  std::string_view rest_;
  std::size_t position_ = 0;
};

} // namespace descent
