#pragma once

#include <array>
#include <cstdio>
#include <string>
#include <string_view>

namespace descent {

/// A number for a message.
inline std::string show(double value, int digits = 10) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

inline std::string inQuotes(std::string_view text) { return "\"" + std::string(text) + "\""; }

/// "a, b or c"
template <class Words> std::string listed(const Words& words, std::string_view conjunction) {
  std::string text;
  std::size_t left = std::size(words);
  for (const auto& word : words) {
    text += word;
    --left;
    if (left > 0) {
      text += left == 1 ? " " + std::string(conjunction) + " " : ", ";
    }
  }
  return text;
}

} // namespace descent
