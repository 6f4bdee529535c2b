#include "formula/mathml.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace descent {
namespace {

using Kind = Syntax::Kind;

std::string tag(const std::string& name, std::string_view inside) {
  return "<" + name + ">" + std::string(inside) + "</" + name + ">";
}

std::string row(const std::string& inside) { return tag("mrow", inside); }

std::string fenced(const std::string& inside, const std::string& open = "(", const std::string& close = ")") {
  // Brackets that stretch round a mere exponent look bloated.
  const bool isTall = inside.contains("<mfrac>") || inside.contains("<mtable>");
  const std::string mo = isTall ? "<mo>" : R"(<mo stretchy="false">)";
  return row(mo + open + "</mo>" + row(inside) + mo + close + "</mo>");
}

std::string digitsToMathml(std::string_view digits) {
  const std::size_t mark = digits.find_first_of("eE");
  if (mark == std::string_view::npos) {
    return tag("mn", digits);
  }
  std::string_view exponent = digits.substr(mark + 1);
  const std::string sign = exponent.starts_with('-') ? "−" : "";
  exponent.remove_prefix(std::min(exponent.find_first_not_of("+-0"), exponent.size() - 1));
  const std::string scale = tag("msup", tag("mn", "10") + tag("mn", sign + std::string(exponent)));
  return digits.substr(0, mark) == "1" ? scale : row(tag("mn", digits.substr(0, mark)) + tag("mo", "×") + scale);
}

std::string numberToMathml(double value) {
  if (!std::isfinite(value)) {
    return tag("mtext", std::isnan(value) ? "undefined" : "∞");
  }
  constexpr int digitsShown = 6;
  const std::string size = digitsToMathml(show(std::abs(value), digitsShown));
  return value < 0 ? row(tag("mo", "−") + size) : size;
}

bool isFraction(const Syntax& syntax) { return syntax.kind == Kind::Product && syntax.joins.ends_with('/'); }

/// Shown as several letters, which must not run into their neighbours.
bool isWord(const Syntax& syntax) {
  const std::string_view stem = stemOf(syntax.text);
  return syntax.kind == Kind::Name && stem.size() > 1 && !greekLetterOf(stem);
}

class Printer {
public:
  explicit Printer(const Substitution& substitute) : substitute_(substitute) {}

  [[nodiscard]] std::string print(const Syntax& syntax) const {
    if (const auto replacement = substituted(syntax)) {
      return *replacement;
    }
    switch (syntax.kind) {
    case Kind::Number: return digitsToMathml(syntax.text);
    case Kind::Name: return nameToMathml(syntax.text);
    case Kind::Sum: return sum(syntax);
    case Kind::Product: return product(syntax);
    case Kind::Negation: return row(tag("mo", "−") + operand(syntax.parts[0], false));
    case Kind::Power: return power(syntax.parts[0], print(syntax.parts[1]));
    default: return call(syntax);
    }
  }

  [[nodiscard]] Terms terms(const Syntax& syntax) const {
    if (syntax.kind != Kind::Sum) {
      return {print(syntax)};
    }
    Terms pieces{operand(syntax.parts[0], true)};
    for (std::size_t index = 1; index < syntax.parts.size(); ++index) {
      const std::string sign = syntax.joins[index] == '+' ? "+" : "−";
      pieces.push_back(R"(<mo form="infix">)" + sign + "</mo>" + operand(syntax.parts[index], false));
    }
    return pieces;
  }

private:
  [[nodiscard]] std::optional<std::string> substituted(const Syntax& syntax) const {
    const bool replaceable = syntax.kind == Kind::Name || syntax.kind == Kind::Call;
    return substitute_ && replaceable ? substitute_(syntax) : std::nullopt;
  }

  static std::string_view leadingElement(std::string_view mathml) {
    while (mathml.starts_with("<mrow>") || mathml.starts_with("<msup>")) {
      mathml.remove_prefix(std::string_view("<mrow>").size());
    }
    return mathml;
  }

  /// A part of a sum or product, in brackets if it is a sum or would put two signs together.
  [[nodiscard]] std::string operand(const Syntax& part, bool isFirst) const {
    const std::string printed = print(part);
    const bool isSigned = leadingElement(printed).starts_with("<mo>−");
    return part.kind == Kind::Sum || (isSigned && !isFirst) ? fenced(printed) : printed;
  }

  [[nodiscard]] std::string sum(const Syntax& syntax) const {
    std::string text;
    for (const std::string& term : terms(syntax)) {
      text += term;
    }
    return row(text);
  }

  /// Everything before a `/` is its numerator, as the formula is computed.
  [[nodiscard]] std::string product(const Syntax& syntax) const {
    const bool startsFraction = syntax.joins[1] == '/';
    std::string text = startsFraction ? print(syntax.parts[0]) : operand(syntax.parts[0], true);
    for (std::size_t index = 1; index < syntax.parts.size(); ++index) {
      const Syntax& part = syntax.parts[index];
      if (syntax.joins[index] == '/') {
        text = tag("mfrac", row(text) + row(print(part)));
        continue;
      }
      const std::string factor = operand(part, false);
      const bool needsDot = leadingElement(factor).starts_with("<mn>") || isFraction(part);
      const bool needsGap = part.kind == Kind::Call || isWord(part) || isWord(syntax.parts[index - 1]);
      text += needsDot ? tag("mo", "·") : std::string(needsGap ? thinSpace : "");
      text += factor;
    }
    return row(text);
  }

  [[nodiscard]] std::string power(const Syntax& base, const std::string& exponent) const {
    const std::string printed = print(base);
    const bool isCompound = printed.starts_with("<mrow>") || printed.starts_with("<msup>");
    const bool isEnclosed =
        base.kind == Kind::Call ? !printed.starts_with("<msup>") : printed.starts_with("<mrow><mo>[");
    return tag("msup", (isCompound && !isEnclosed ? fenced(printed) : printed) + row(exponent));
  }

  [[nodiscard]] std::string call(const Syntax& syntax) const {
    const std::string& name = syntax.text;
    if (name == "pow" || name == "square") {
      return power(syntax.parts[0], name == "pow" ? print(syntax.parts[1]) : tag("mn", "2"));
    }
    std::string arguments;
    for (const Syntax& part : syntax.parts) {
      arguments += (arguments.empty() ? "" : tag("mo", ",")) + print(part);
    }
    if (name == "sqrt" || name == "cbrt") {
      return name == "sqrt" ? tag("msqrt", arguments) : tag("mroot", row(arguments) + tag("mn", "3"));
    }
    if (name == "abs") {
      return fenced(arguments, "|", "|");
    }
    return row((name == "grad" ? R"(<mi mathvariant="normal">∇</mi><mi>J</mi>)" : nameToMathml(name)) +
               fenced(arguments));
  }

  static constexpr std::string_view thinSpace = R"(<mspace width="0.17em"></mspace>)";

  const Substitution& substitute_;
};

} // namespace

Terms toMathml(const Syntax& syntax, const Substitution& substitute) { return Printer(substitute).terms(syntax); }

std::string nameToMathml(std::string_view name) {
  if (const std::size_t mark = name.find('_'); mark != std::string_view::npos && mark + 1 < name.size()) {
    const std::string base = nameToMathml(name.substr(0, mark));
    const std::string_view below = name.substr(mark + 1);
    return below == "hat" ? R"(<mover accent="true">)" + base + R"(<mo stretchy="false">ˆ</mo></mover>)"
                          : tag("msub", base + tag("mi", below));
  }
  const std::string_view stem = stemOf(name);
  const std::string letter = tag("mi", greekLetterOf(stem).value_or(stem));
  return stem == name ? letter : tag("msub", letter + tag("mn", name.substr(stem.size())));
}

std::string numbersToMathml(std::span<const double> numbers, std::size_t columns) {
  if (numbers.size() == 1) {
    return numberToMathml(numbers[0]);
  }
  constexpr std::size_t mostShown = 4;
  const std::size_t rows = numbers.size() / columns;
  std::string table;
  for (std::size_t i = 0; i < std::min(rows, mostShown + 1); ++i) {
    std::string cells;
    for (std::size_t j = 0; j < std::min(columns, mostShown + 1); ++j) {
      const bool isShown = i < mostShown && j < mostShown;
      cells += tag("mtd", isShown ? numberToMathml(numbers[i * columns + j]) : tag("mo", i < mostShown ? "⋯" : "⋮"));
    }
    table += tag("mtr", cells);
  }
  return fenced(tag("mtable", table), "[", "]");
}

} // namespace descent
