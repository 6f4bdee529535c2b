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

/// A number for a sentence that a student reads: a few digits, and a real minus sign.
inline std::string brief(double value, int digits = 3) {
  const std::string plain = show(value == 0 ? 0 : value, digits);
  std::string text;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    const bool padsExponent = plain[at] == '0' && at >= 2 && plain[at - 2] == 'e';
    if (plain[at] != '+' && !padsExponent) {
      text += plain[at] == '-' ? "−" : plain.substr(at, 1);
    }
  }
  return text;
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
