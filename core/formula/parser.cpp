#include "formula/parser.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace descent {
namespace {

using enum TokenKind;
using Kind = Syntax::Kind;

template <class... Parts> Syntax node(Kind kind, std::string text, Parts... parts) {
  Syntax syntax{.kind = kind, .text = std::move(text)};
  (syntax.parts.push_back(std::move(parts)), ...);
  return syntax;
}

Syntax number(double value) { return {.text = show(value), .value = value}; }

Syntax quotient(Syntax numerator, Syntax denominator) {
  Syntax product = node(Kind::Product, "", std::move(numerator), std::move(denominator));
  product.joins = "*/";
  return product;
}

Syntax unlessSingle(Syntax list) { return list.parts.size() == 1 ? std::move(list.parts[0]) : std::move(list); }

std::string closerOf(const std::string& opener) { return {")]}"[std::string_view("([{").find(opener)]}; }

class Parser {
public:
  Parser(std::string_view text, const Vocabulary& vocabulary)
      : tokens_(tokenise(text, vocabulary)), extraFunctions_(vocabulary.extraFunctions) {}

  Syntax formula() {
    if (peek().kind == End) {
      throw InputError("", "The formula is empty. Try x^2 + y^2.");
    }
    Syntax whole = sum();
    if (peek().kind != End) {
      refuseLeftover();
    }
    return whole;
  }

private:
  [[nodiscard]] const Token& peek() const { return tokens_[next_]; }
  [[nodiscard]] const Token& previous() const { return tokens_[next_ - 1]; }
  const Token& take() { return tokens_[next_++]; }

  bool accept(TokenKind kind) {
    const bool found = peek().kind == kind;
    next_ += found ? 1 : 0;
    return found;
  }

  [[nodiscard]] bool factorFollows() const {
    switch (peek().kind) {
    case Number:
    case Name:
    case Function:
    case Open:
    case Root:
    case Fraction:
    case TexRoot: return true;
    case Bar: return !insideBars_;
    default: return false;
    }
  }

  /// Refuses the comma at `index` if it has digits hard against both sides.
  void refuseDecimalComma(std::size_t index) const {
    const Token& before = tokens_[index - 1];
    const Token& after = tokens_[index + 1];
    if (before.kind == Number && after.kind == Number && before.range.to + 1 == after.range.from) {
      const std::string orThousands =
          after.text.size() == 3 ? ", or " + before.text + after.text + " for thousands" : "";
      throw InputError(TextRange{before.range.from, after.range.to},
                       "This looks like a decimal comma. Write " + before.text + "." + after.text + orThousands + ".");
    }
  }

  [[noreturn]] void refuseLeftover() const {
    if (peek().kind == Comma) {
      refuseDecimalComma(next_);
      throw InputError(peek().range, "A comma only separates the arguments of min, max or pow.");
    }
    throw InputError(peek().range, "This " + inQuotes(peek().text) + " closes no bracket.");
  }

  Syntax sum() {
    Syntax list{.kind = Kind::Sum, .joins = "+"};
    list.parts.push_back(product());
    while (peek().kind == Plus || peek().kind == Minus) {
      list.joins += take().kind == Plus ? '+' : '-';
      list.parts.push_back(product());
    }
    return unlessSingle(std::move(list));
  }

  Syntax product() {
    Syntax list{.kind = Kind::Product, .joins = "*"};
    list.parts.push_back(signedFactor());
    while (peek().kind == Times || peek().kind == Divide || factorFollows()) {
      if (peek().kind == Number && (previous().kind == Number || previous().kind == Name)) {
        throw InputError(TextRange{previous().range.from, peek().range.to},
                         "An operator is missing between " + previous().text + " and " + peek().text + ".");
      }
      list.joins += peek().kind == Divide ? '/' : '*';
      next_ += factorFollows() ? 0 : 1;
      list.parts.push_back(signedFactor());
    }
    return unlessSingle(std::move(list));
  }

  /// Every kind of nesting passes through here, so that no formula can exhaust the stack.
  template <class Rule> Syntax nested(Rule rule) {
    if (++depth_ > 2 * limits::formulaNesting + 2) {
      throw InputError(peek().range, "The formula is nested over " + std::to_string(limits::formulaNesting) + " deep.");
    }
    Syntax result = rule();
    --depth_;
    return result;
  }

  Syntax signedFactor() {
    return nested([&] {
      if (accept(Minus)) {
        return node(Kind::Negation, "", signedFactor());
      }
      return accept(Plus) ? signedFactor() : power();
    });
  }

  Syntax power() {
    Syntax base = atom();
    return accept(Caret) ? node(Kind::Power, "", std::move(base), signedFactor()) : std::move(base);
  }

  Syntax atom() {
    return nested([&]() -> Syntax {
      const Token& token = peek();
      if (!factorFollows() && token.kind != Bar) {
        refuseMissingOperand();
      }
      take();
      switch (token.kind) {
      case Number: return {.text = token.text, .range = token.range, .value = token.value};
      case Name: return {.kind = Kind::Name, .text = token.text, .range = token.range};
      case Function: return call(token);
      case Open: return std::move(enclosed(token, false)[0]);
      case Bar: return node(Kind::Call, "abs", std::move(enclosed(token, false)[0]));
      case Root: return node(Kind::Call, "sqrt", atom());
      case TexRoot: return texRoot();
      default: {
        Syntax numerator = texArgument();
        return quotient(std::move(numerator), texArgument());
      }
      }
    });
  }

  [[noreturn]] void refuseMissingOperand() const {
    if (peek().kind == End) {
      throw InputError(previous().range, "Something is missing after " + inQuotes(previous().text) + ".");
    }
    throw InputError(peek().range, "A number, a name or a bracket is missing before " + inQuotes(peek().text) + ".");
  }

  /// What stands between `opener` and its partner.
  std::vector<Syntax> enclosed(const Token& opener, bool isList) {
    const bool outerBars = std::exchange(insideBars_, opener.kind == Bar);
    std::vector<Syntax> items;
    items.push_back(sum());
    while (isList && accept(Comma)) {
      items.push_back(sum());
    }
    insideBars_ = outerBars;
    const std::string closer = opener.kind == Bar ? "|" : closerOf(opener.text);
    if (opener.kind == Bar ? accept(Bar) : (peek().text == closer && accept(Close))) {
      return items;
    }
    if (peek().kind == Comma) {
      refuseLeftover();
    }
    throw InputError(opener.range, "This bracket is never closed: a " + inQuotes(closer) + " is missing.");
  }

  /// Braces, or a single character as in `\frac12`.
  Syntax texArgument() {
    Token& token = tokens_[next_];
    if (token.kind != Number || token.text.size() < 2 ||
        token.text.find_first_not_of("0123456789") != std::string::npos) {
      return atom();
    }
    const double digit = token.text[0] - '0';
    token.text.erase(0, 1);
    token.value = tokenise(token.text, {})[0].value;
    ++token.range.from;
    return number(digit);
  }

  Syntax texRoot() {
    if (peek().text != "[") {
      return node(Kind::Call, "sqrt", texArgument());
    }
    Syntax degree = atom();
    return node(Kind::Power, "", texArgument(), quotient(number(1), std::move(degree)));
  }

  Syntax call(const Token& name) {
    if (!accept(Caret)) {
      return arguments(name);
    }
    const bool negative = accept(Minus);
    Syntax exponent = atom();
    if (negative || exponent.kind == Kind::Negation) {
      const std::string inverse = functionNamed("a" + name.text) ? "a" + name.text + "(x) for the inverse, or " : "";
      throw InputError(TextRange{name.range.from, previous().range.to},
                       "This can be read in two ways. Write " + inverse + "1/" + name.text + "(x) for the reciprocal.");
    }
    return node(Kind::Power, "", arguments(name), std::move(exponent));
  }

  Syntax arguments(const Token& name) {
    Syntax result{.kind = Kind::Call, .text = name.text};
    const bool takesMany = name.text == "min" || name.text == "max";
    const bool takesTwo = name.text == "pow";
    const std::size_t first = next_;
    if (peek().kind == Open) {
      result.parts = enclosed(take(), true);
    } else {
      result.parts.push_back(bareArgument(name));
    }
    const std::size_t count = result.parts.size();
    if ((takesMany ? count >= 2 : count == (takesTwo ? 2U : 1U)) || contains(extraFunctions_, name.text)) {
      return result;
    }
    if (name.text == "log" && count == 2 && result.parts[0].kind != Kind::Number) {
      throw InputError(TextRange{name.range.from, previous().range.to},
                       "log takes one argument. For another base, use log10, log2 or log(x)/log(base).");
    }
    for (std::size_t index = first; index < next_; ++index) {
      if (tokens_[index].kind == Comma) {
        refuseDecimalComma(index);
      }
    }
    const std::string two = takesMany ? "two or more arguments" : "two arguments";
    throw InputError(TextRange{name.range.from, previous().range.to},
                     name.text + " takes " + (takesMany || takesTwo ? two : "one argument") + ", not " +
                         std::to_string(count) + ".");
  }

  /// `sin x` and `sin x cos y` are clear, but `sin 2x` is not.
  Syntax bareArgument(const Token& name) {
    if (!factorFollows() && peek().kind != Bar) {
      throw InputError(name.range, name.text + " needs an argument, as in " + name.text + "(x).");
    }
    const std::size_t first = next_;
    Syntax argument = power();
    if (!factorFollows() || peek().kind == Function) {
      return argument;
    }
    std::string written;
    for (std::size_t index = first; index < next_; ++index) {
      written += tokens_[index].text;
    }
    std::string rest;
    while (peek().kind == Name || peek().kind == Number) {
      rest += (rest.empty() ? "" : " ") + take().text;
    }
    const std::size_t end = (rest.empty() ? peek() : previous()).range.to;
    rest = rest.empty() ? "…" : rest;
    throw InputError(TextRange{name.range.from, end}, "This can be read in two ways. Use brackets: " + name.text + "(" +
                                                          written + rest + ") or " + name.text + "(" + written + ")" +
                                                          rest + ".");
  }

  std::vector<Token> tokens_;
  const Names& extraFunctions_;
  std::size_t next_ = 0;
  int depth_ = 0;
  bool insideBars_ = false;
};

void collectNames(const Syntax& syntax, std::vector<const Syntax*>& found) {
  if (syntax.kind == Kind::Name && std::ranges::find(found, syntax.text, &Syntax::text) == found.end()) {
    found.push_back(&syntax);
  }
  for (const Syntax& part : syntax.parts) {
    collectNames(part, found);
  }
}

} // namespace

Syntax parse(std::string_view text, const Vocabulary& vocabulary) { return Parser(text, vocabulary).formula(); }

std::vector<const Syntax*> namesIn(const Syntax& syntax) {
  std::vector<const Syntax*> found;
  collectNames(syntax, found);
  return found;
}

} // namespace descent
