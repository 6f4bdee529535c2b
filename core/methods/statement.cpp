#include "methods/statement.hpp"

#include <algorithm>

namespace descent {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  return first == none ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

/// `theta -= x` and `theta ← x` as plain assignments.
std::string plainAssignment(std::string_view text) {
  for (const std::string_view sign : {"←", "<-", ":=", "+=", "-=", "−=", "*=", "/=", "="}) {
    if (const std::size_t at = text.find(sign); at != none && text.find('=') >= at) {
      const std::string target(trimmed(text.substr(0, at)));
      const std::string value(trimmed(text.substr(at + sign.size())));
      const bool isCompound = sign.size() > 1 && sign.ends_with('=') && sign != ":=";
      std::string plain = target + " = ";
      if (isCompound) {
        plain.append(target).append(" ").append(sign.substr(0, sign.size() - 1)).append(" (");
      }
      return plain.append(value).append(isCompound ? ")" : "");
    }
  }
  throw InputError("", "Each line sets a name, as in theta = theta - lr g.");
}

void respell(Syntax& syntax) {
  if (syntax.kind == Syntax::Kind::Name && syntax.text == "eta") {
    syntax.text = "lr";
  }
  std::ranges::for_each(syntax.parts, respell);
}

} // namespace

Statement parseStatement(std::string_view text) {
  const std::size_t equals = text.find('=');
  const auto target = canonicalName(trimmed(text.substr(0, equals)));
  if (!target || equals == none || text.find('=', equals + 1) != none) {
    throw InputError("", "Each line sets one name, as in theta = theta - lr g.");
  }
  Statement statement{
      *target, parse(text.substr(equals + 1), {.extraFunctions = {"grad", "dot", "norm"}, .keepsWordsWhole = true})};
  respell(statement.value);
  return statement;
}

void eachAssignment(std::string_view rule, const std::function<void(const std::string&, std::string_view)>& take) {
  const auto takeUpTo = [](std::string_view& rest, char end) {
    const std::string_view piece = rest.substr(0, rest.find(end));
    rest.remove_prefix(std::min(rest.size(), piece.size() + 1));
    return piece;
  };
  std::string_view caption;
  for (int number = 1; !rule.empty(); ++number) {
    const std::string_view line = takeUpTo(rule, '\n');
    const std::size_t comment = line.find('#');
    caption = comment == none ? caption : trimmed(line.substr(comment + 1));
    try {
      for (std::string_view code = line.substr(0, comment); !code.empty();) {
        if (const std::string_view text = trimmed(takeUpTo(code, ';')); !text.empty()) {
          take(plainAssignment(text), caption);
        }
      }
    } catch (const InputError& error) {
      throw InputError("", "Line " + std::to_string(number) + ": " + error.reason);
    }
    // A comment with a line to itself belongs to the next line.
    caption = trimmed(line).starts_with('#') ? caption : "";
  }
}

} // namespace descent
