#include "formula/lexer.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formula/cursor.hpp"

#include <array>
#include <cmath>
#include <cstdlib>

namespace descent {
namespace {

using enum TokenKind;

template <class... Texts> constexpr auto texts(Texts... each) { return std::array{std::string_view(each)...}; }

struct Symbol {
  std::string_view spelling;
  TokenKind kind;
  std::string_view text{};
};

constexpr auto symbols = std::to_array<Symbol>({
    {"**", Caret},  {"^", Caret},  {".^", Caret}, {"+", Plus},         {"-", Minus}, {"−", Minus}, {"–", Minus},
    {"*", Times},   {".*", Times}, {"×", Times},  {"·", Times},        {"⋅", Times}, {"∗", Times}, {"/", Divide},
    {"./", Divide}, {"÷", Divide}, {"∕", Divide}, {"(", Open},         {"[", Open},  {"{", Open},  {"\\{", Open, "{"},
    {")", Close},   {"]", Close},  {"}", Close},  {"\\}", Close, "}"}, {"|", Bar},   {",", Comma}, {"√", Root},
});

constexpr auto commands = std::to_array<Symbol>({
    {"cdot", Times},
    {"times", Times},
    {"ast", Times},
    {"div", Divide},
    {"frac", Fraction},
    {"dfrac", Fraction},
    {"tfrac", Fraction},
    {"sqrt", TexRoot},
    {"lvert", Bar},
    {"rvert", Bar},
    {"vert", Bar},
});

constexpr auto blanks = texts(" ", "\t", "\n", "\r", "\u00A0", "\u2009", "\u202F", "\u200B", "\u2061", "\uFEFF", "$",
                              "~", "\\,", "\\;", "\\:", "\\!", "\\ ", "\\(", "\\)", "\\[", "\\]");
constexpr auto sizingCommands = texts("left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "bigg", "Bigg",
                                      "biggl", "biggr", "quad", "qquad", "displaystyle");
constexpr auto fontCommands = texts("\\operatorname{", "\\mathrm{", "\\mathit{", "\\mathcal{", "\\mathbf{", "\\text{");
constexpr auto modules = texts("np.", "numpy.", "math.", "Math.", "torch.");
constexpr auto superscripts = texts("⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹");

bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }
bool isAsciiLetter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }
bool isAlphanumeric(char byte) { return isDigit(byte) || isAsciiLetter(byte); }

/// Latin with accents, Greek and Cyrillic count too, since column names use them.
bool isLetter(std::string_view character) {
  const bool accented = character >= "À" && character <= "ɏ" && character != "×" && character != "÷";
  return accented || (character >= "Α" && character <= "ӿ") || (character.size() == 1 && isAsciiLetter(character[0]));
}

std::string_view acceptGreek(Cursor& cursor) {
  for (const auto& [name, letter] : greekLetters()) {
    if (cursor.accept(letter)) {
      return name;
    }
  }
  return {};
}

/// Word and PDFs give italic letters code points of their own: 𝑎 to 𝑧 differ only in their last byte.
char acceptItalic(Cursor& cursor) {
  constexpr std::string_view a = "𝑎";
  const std::string_view character = cursor.character();
  return character >= a && character <= "𝑧" ? static_cast<char>('a' + cursor.take(a.size()).back() - a.back()) : '\0';
}

/// `_1` and `_{1}` add their digits alone; other subscripts keep the underscore.
std::string readSubscript(Cursor& cursor) {
  if (!cursor.accept("{")) {
    return isDigit(cursor.peek()) ? "" : "_";
  }
  const std::size_t from = cursor.position();
  const std::string inside(cursor.takeWhile(isAlphanumeric));
  if (inside.empty() || !cursor.accept("}")) {
    throw InputError(TextRange{from - 2, cursor.position()}, "A subscript holds letters or digits, as in x_{1}.");
  }
  return isDigit(inside[0]) ? inside : "_" + inside;
}

/// Adds to `word` for as long as the text can be part of a name.
std::string readWord(Cursor& cursor, std::string word = "") {
  while (!cursor.done()) {
    const bool begun = !word.empty();
    if (const std::string_view greek = acceptGreek(cursor); !greek.empty()) {
      word += greek;
    } else if (const char italic = acceptItalic(cursor); italic != '\0') {
      word += italic;
    } else if (isLetter(cursor.character()) || (begun && isDigit(cursor.peek()))) {
      word += cursor.take(cursor.character().size());
    } else if (begun && cursor.accept("_")) {
      word += readSubscript(cursor);
    } else if (const int digit = begun ? cursor.acceptOneOf(subscriptDigits) : -1; digit >= 0) {
      word += static_cast<char>('0' + digit);
    } else {
      break;
    }
  }
  return word;
}

/// The length of a leading `name =` or `name(…) =`.
std::size_t headingLength(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    return 0;
  }
  const std::string_view heading = text.substr(0, equals);
  const std::size_t open = heading.find('(', heading.starts_with("\\(") ? 2 : 0);
  const std::size_t close = open == std::string_view::npos ? open : heading.rfind(')');
  const std::string outside = std::string(heading.substr(0, open)) +
                              std::string(close == std::string_view::npos ? "" : heading.substr(close + 1));
  const bool isName = std::ranges::none_of(texts("+", "-", "−", "*", "/", "^", "²", "|", "<", ">", "!"),
                                           [&](std::string_view sign) { return outside.contains(sign); });
  return isName && !isDigit(heading.empty() ? '0' : heading[0]) ? equals + 1 : 0;
}

class Lexer {
public:
  Lexer(std::string_view text, const Vocabulary& vocabulary) : cursor_(text), vocabulary_(vocabulary) {
    cursor_.take(headingLength(text));
  }

  std::vector<Token> run() && {
    while (!cursor_.done()) {
      from_ = cursor_.position();
      if (cursor_.acceptOneOf(blanks) < 0 && cursor_.acceptOneOf(modules) < 0) {
        readToken();
      }
    }
    from_ = cursor_.position();
    emit(End, "");
    return std::move(tokens_);
  }

private:
  void emit(TokenKind kind, std::string_view text, double value = 0) {
    tokens_.push_back({kind, std::string(text), cursor_.since(from_), value});
  }

  [[noreturn]] void fail(const std::string& reason) const { throw InputError(cursor_.since(from_), reason); }

  [[nodiscard]] bool bracketFollows() const {
    const std::string_view rest = cursor_.rest();
    const std::string_view next = rest.substr(std::min(rest.find_first_not_of(' '), rest.size()));
    return next.starts_with('(') || next.starts_with("\\left(");
  }

  void readToken() {
    if (isDigit(cursor_.peek()) || (cursor_.peek() == '.' && isDigit(cursor_.peek(1)))) {
      readNumber();
    } else if (readSymbol() || readSuperscript() || readFraction()) {
      return;
    } else if (cursor_.acceptOneOf(fontCommands) >= 0) {
      const std::string word = readWord(cursor_);
      if (word.empty() || !cursor_.accept("}")) {
        fail("Only a name can go inside these braces.");
      }
      emitWord(word);
    } else if (cursor_.accept("\\")) {
      readCommand();
    } else if (const std::string word = readWord(cursor_); !word.empty()) {
      emitWord(word);
    } else if (cursor_.accept("=")) {
      fail("A formula is one expression, not an equation. Only a name can stand before \"=\", as in f(x, y) = ….");
    } else {
      fail(inQuotes(cursor_.take(cursor_.character().size())) + " has no meaning in a formula.");
    }
  }

  bool readSymbol() {
    const auto found = std::ranges::find_if(symbols, [&](auto& symbol) { return cursor_.accept(symbol.spelling); });
    if (found != symbols.end()) {
      emit(found->kind, found->text.empty() ? found->spelling : found->text);
    }
    return found != symbols.end();
  }

  void readNumber() {
    const std::string_view rest = cursor_.rest();
    const auto pastDigits = [&](std::size_t from) {
      return std::min(rest.find_first_not_of("0123456789", from), rest.size());
    };
    const auto past = [&](std::size_t at, std::string_view signs) {
      return at < rest.size() && signs.contains(rest[at]) ? at + 1 : at;
    };
    const std::size_t mantissa = pastDigits(past(pastDigits(0), "."));
    const std::size_t exponent = past(mantissa, "eE") > mantissa ? past(mantissa + 1, "+-") : mantissa;
    const std::string_view digits = cursor_.take(pastDigits(exponent) > exponent ? pastDigits(exponent) : mantissa);
    const double value = std::strtod(std::string(digits).c_str(), nullptr);
    if (cursor_.accept("{,}")) {
      fail("This looks like a decimal comma. Write a decimal point instead, as in 0.5.");
    }
    if (!std::isfinite(value)) {
      fail("This number is too large: the largest is about 1.8e308.");
    }
    emit(Number, digits, value);
  }

  bool readFraction() {
    constexpr std::array values{1.0 / 2, 1.0 / 3, 2.0 / 3, 1.0 / 4, 3.0 / 4};
    const std::string_view character = cursor_.character();
    const int index = cursor_.acceptOneOf(texts("½", "⅓", "⅔", "¼", "¾"));
    if (index >= 0) {
      emit(Number, character, values[index]);
    }
    return index >= 0;
  }

  bool readSuperscript() {
    const bool negative = cursor_.accept("⁻");
    std::string digits;
    double value = 0;
    for (int digit = cursor_.acceptOneOf(superscripts); digit >= 0; digit = cursor_.acceptOneOf(superscripts)) {
      digits += static_cast<char>('0' + digit);
      value = 10 * value + digit;
    }
    if (digits.empty()) {
      if (negative) {
        fail("A raised minus needs a raised number after it, as in x⁻¹.");
      }
      return false;
    }
    emit(Caret, "^");
    emit(Open, "(");
    if (negative) {
      emit(Minus, "-");
    }
    emit(Number, digits, value);
    emit(Close, ")");
    return true;
  }

  void readCommand() {
    std::string name(cursor_.takeWhile(isAsciiLetter));
    if (name.starts_with("var")) {
      name.erase(0, 3);
    }
    if (const auto found = std::ranges::find(commands, name, &Symbol::spelling); found != commands.end()) {
      emit(found->kind, "\\" + name);
    } else if (greekLetterOf(name) || functionNamed(name) || replacementFor(name)) {
      const bool hasSubscript = cursor_.peek() == '_' || (greekLetterOf(name) && isDigit(cursor_.peek()));
      emitWord(hasSubscript ? readWord(cursor_, name) : name);
    } else if (std::ranges::find(sizingCommands, name) == sizingCommands.end()) {
      name += name.empty() && !cursor_.done() ? cursor_.take(cursor_.character().size()) : "";
      fail("The LaTeX command \\" + name + " is not supported.");
    }
  }

  void refuseIndexing(const std::string& name) {
    Cursor ahead = cursor_;
    if (ahead.accept("[") && !ahead.takeWhile(isDigit).empty() && ahead.accept("]")) {
      cursor_ = ahead;
      fail("Square brackets multiply here. Number the variables from 1 instead: " + name + "1, " + name + "2, ….");
    }
  }

  void emitWord(const std::string& word) {
    const Names& declared = vocabulary_.declared;
    if (contains(vocabulary_.extraFunctions, word)) {
      return emit(Function, word);
    }
    if (word == "sigma" && bracketFollows() && !contains(declared, word)) {
      return emit(Function, "sigmoid");
    }
    const auto pieces = vocabulary_.keepsWordsWhole ? std::vector<std::string_view>{word} : splitWord(word, declared);
    // Where names are words, a space before a bracket is enough to mean a product.
    if (!vocabulary_.keepsWordsWhole || (cursor_.peek() == '(' && word != "lr")) {
      refuseUnknownFunction(word, pieces);
    }
    // Pieces get their own ranges only where the word is spelt as it was typed.
    const TextRange whole = cursor_.since(from_);
    for (const std::string_view piece : pieces) {
      const auto function = functionNamed(piece);
      const bool isCall = function && (!contains(declared, piece) || bracketFollows());
      emit(isCall ? Function : Name, isCall ? *function : piece);
      if (whole.to - whole.from == word.size()) {
        const std::size_t from = whole.from + (piece.data() - word.data());
        tokens_.back().range = {from, from + piece.size()};
      }
    }
    if (tokens_.back().kind == Name) {
      refuseIndexing(tokens_.back().text);
    }
  }

  /// `foo(x)` would otherwise pass as a product, and `sin2x` as a name.
  void refuseUnknownFunction(const std::string& word, const std::vector<std::string_view>& pieces) const {
    if (const auto replacement = replacementFor(word); replacement && !contains(vocabulary_.declared, word)) {
      fail(inQuotes(word) + " is not a known function. Write it out, as in " + std::string(*replacement) + ".");
    }
    const auto isFamiliar = [&](std::string_view piece) {
      return contains(vocabulary_.declared, piece) || functionNamed(piece) || numberNamed(piece) ||
             greekLetterOf(stemOf(piece)) || familyOf({std::string(piece)}) != nullptr;
    };
    if (std::ranges::all_of(pieces, isFamiliar) || functionNamed(pieces.back())) {
      return;
    }
    const bool isShortProduct = pieces.size() == 1 ? stemOf(word).size() == 1 : word.size() == 2;
    if (bracketFollows() && !isShortProduct) {
      fail(inQuotes(word) + " is not a known function. For a product, write " + word + "*(…).");
    }
    const std::size_t digits = word.find_first_of("0123456789");
    if (digits != std::string::npos && functionNamed(word.substr(0, digits))) {
      fail("Put the argument in brackets: " + word.substr(0, digits) + "(" + word.substr(digits) + ").");
    }
  }

  Cursor cursor_;
  const Vocabulary& vocabulary_;
  std::size_t from_ = 0;
  std::vector<Token> tokens_;
};

} // namespace

std::vector<Token> tokenise(std::string_view text, const Vocabulary& vocabulary) {
  if (text.size() > limits::formulaLength) {
    throw InputError("", "The formula is longer than " + std::to_string(limits::formulaLength) + " characters.");
  }
  return Lexer(text, vocabulary).run();
}

std::optional<std::string> canonicalName(std::string_view name) {
  Cursor cursor(name);
  cursor.accept("\\");
  try {
    const std::string word = readWord(cursor);
    return cursor.done() && !word.empty() ? std::optional(word) : std::nullopt;
  } catch (const InputError&) {
    return {};
  }
}

} // namespace descent
