#include "formula/lower.hpp"

#include "base/text.hpp"
#include "formula/stable.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace descent {
namespace {

using Kind = Syntax::Kind;

constexpr auto plainFunctions = std::to_array<std::pair<std::string_view, Op>>({
    {"sin", Op::Sin},
    {"cos", Op::Cos},
    {"tan", Op::Tan},
    {"asin", Op::Asin},
    {"acos", Op::Acos},
    {"atan", Op::Atan},
    {"sinh", Op::Sinh},
    {"cosh", Op::Cosh},
    {"exp", Op::Exp},
    {"cbrt", Op::Cbrt},
    {"abs", Op::Abs},
    {"sign", Op::Sign},
    {"square", Op::Square},
});

struct Ratio {
  long long numerator;
  long long denominator;
};

/// The lowest terms of an exponent such as `1/3` or `-(2/3)`.
std::optional<Ratio> writtenRatio(const Syntax& syntax) {
  if (syntax.kind == Kind::Number && syntax.value == std::floor(syntax.value) && syntax.value < 1e6) {
    return Ratio{static_cast<long long>(syntax.value), 1};
  }
  if (syntax.kind == Kind::Negation) {
    const auto inner = writtenRatio(syntax.parts[0]);
    return inner ? std::optional(Ratio{-inner->numerator, inner->denominator}) : inner;
  }
  if (syntax.kind != Kind::Product || syntax.joins != "*/") {
    return {};
  }
  const auto top = writtenRatio(syntax.parts[0]);
  const auto bottom = writtenRatio(syntax.parts[1]);
  if (!top || !bottom || top->denominator != 1 || bottom->denominator != 1 || bottom->numerator == 0) {
    return {};
  }
  const long long common = std::gcd(top->numerator, bottom->numerator) * (bottom->numerator < 0 ? -1 : 1);
  return Ratio{top->numerator / common, bottom->numerator / common};
}

Term root(Term a) { return make(a.node().sumOfSquares ? Op::Norm : Op::Sqrt, a); }

Term wholePower(Term base, int exponent) {
  if (exponent <= 1) {
    return exponent == 1 ? base : base.number(1);
  }
  return exponent % 2 == 0 ? make(Op::Square, wholePower(base, exponent / 2)) : base * wholePower(base, exponent - 1);
}

Term power(Term base, Term exponent, std::optional<Ratio> written) {
  if (base.literal() == std::numbers::e) {
    return make(Op::Exp, exponent);
  }
  const auto fixed = exponent.literal();
  if (!fixed) {
    return make(Op::Pow, base, exponent);
  }
  // Products are faster than pow, and lose under a digit up to here.
  constexpr double longestProduct = 16;
  if (*fixed == std::floor(*fixed) && std::abs(*fixed) <= longestProduct) {
    const Term product = wholePower(base, static_cast<int>(std::abs(*fixed)));
    return *fixed < 0 ? stable::divide(base.number(1), product) : product;
  }
  if (*fixed == 0.5) {
    return root(base);
  }
  if (written && written->denominator % 2 != 0) {
    const bool isCubeRoot = written->numerator == 1 && written->denominator == 3;
    return isCubeRoot ? make(Op::Cbrt, base)
                      : make(written->numerator % 2 == 0 ? Op::EvenPow : Op::OddPow, base, exponent);
  }
  // As a power of the root, (x² + y²)^1.5 keeps its derivatives at 0.
  const bool isPowerOfNorm = base.node().sumOfSquares && base.node().degree > 0 && *fixed > 1;
  return isPowerOfNorm ? make(Op::Pow, root(base), 2 * exponent) : make(Op::Pow, base, exponent);
}

/// Tied arguments share the derivative equally, so the fold counts the ties so far.
Term extreme(Op op, const std::vector<Term>& arguments) {
  Term best = arguments[0];
  Term ties = best.number(1);
  for (const Term next : std::span(arguments).subspan(1)) {
    const Term winner = make(op, best, next);
    const Term earlierTies = ties * make(Op::Equal, best, winner);
    ties = earlierTies + make(Op::Equal, next, winner);
    best = make(op, best, next, earlierTies / ties);
  }
  return best;
}

Term relu(Term a) {
  const Term zero = a.number(0);
  return make(Op::Max, a, zero, make(Op::Equal, make(Op::Sign, a), a.number(1)));
}

Term logarithm(Term a, Op op, double logOfBase) {
  return a.node().exponential ? stable::log(a) / a.number(logOfBase) : make(op, a);
}

Term call(const Syntax& syntax, const std::vector<Term>& arguments) {
  const std::string& name = syntax.text;
  const Term a = arguments[0];
  for (const auto& [plain, op] : plainFunctions) {
    if (name == plain) {
      return make(op, a);
    }
  }
  if (name == "min" || name == "max") {
    return extreme(name == "min" ? Op::Min : Op::Max, arguments);
  }
  if (name == "log2" || name == "log10") {
    return name == "log2" ? logarithm(a, Op::Log2, std::numbers::ln2) : logarithm(a, Op::Log10, std::numbers::ln10);
  }
  if (name == "tanh") {
    return stable::tanh(a);
  }
  if (name == "pow") {
    return power(a, arguments[1], writtenRatio(syntax.parts[1]));
  }
  if (name == "sigmoid" || name == "softplus") {
    return name == "sigmoid" ? stable::sigmoid(a) : stable::softplus(a);
  }
  if (name == "sqrt" || name == "relu") {
    return name == "sqrt" ? root(a) : relu(a);
  }
  return stable::log(a);
}

Term join(char sign, Term a, Term b) {
  switch (sign) {
  case '+': return a + b;
  case '-': return stable::subtract(a, b);
  case '*': return a * b;
  default: return stable::divide(a, b);
  }
}

} // namespace

Term lower(const Syntax& syntax, Graph& graph, const Names& inputs, const std::string& advice) {
  return lower(syntax, graph, [&](const Syntax& name) {
    if (const auto found = std::ranges::find(inputs, name.text); found != inputs.end()) {
      return graph.input(static_cast<int>(found - inputs.begin()));
    }
    if (const auto value = numberNamed(name.text)) {
      return graph.literal(*value);
    }
    throw InputError(name.range, "The name " + inQuotes(name.text) + " is unknown. " + advice);
  });
}

Term lower(const Syntax& syntax, Graph& graph, const std::function<Term(const Syntax&)>& resolve) {
  std::vector<Term> parts;
  parts.reserve(syntax.parts.size());
  for (const Syntax& part : syntax.parts) {
    parts.push_back(lower(part, graph, resolve));
  }
  switch (syntax.kind) {
  case Kind::Number: return graph.literal(syntax.value);
  case Kind::Negation: return -parts[0];
  case Kind::Power: return power(parts[0], parts[1], writtenRatio(syntax.parts[1]));
  case Kind::Call: return call(syntax, parts);
  case Kind::Name: return resolve(syntax);
  default: break;
  }
  Term total = parts[0];
  for (std::size_t index = 1; index < parts.size(); ++index) {
    total = join(syntax.joins[index], total, parts[index]);
  }
  return total;
}

} // namespace descent
