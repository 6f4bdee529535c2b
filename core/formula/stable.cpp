#include "formula/stable.hpp"

#include <ranges>

namespace descent::stable {
namespace {

Term decay(Term u) { return make(Op::Exp, -make(Op::Abs, u)); }

Term logAddExp(Term a, Term b) { return make(Op::LogAddExp, a, b, decay(a - b)); }

/// A sum is walked along its longer side with a loop, so that its length costs no stack.
Term logOfSum(Term sum) {
  std::vector<Term> addends;
  while (sum.op() == Op::Add) {
    const std::size_t chain = sum.operand(0).op() == Op::Add ? 0 : 1;
    addends.push_back(sum.operand(1 - chain));
    sum = sum.operand(chain);
  }
  Term total = log(sum);
  for (const Term addend : addends | std::views::reverse) {
    total = logAddExp(total, log(addend));
  }
  return total;
}

bool holdsSum(Term exponential) {
  switch (exponential.op()) {
  case Op::Add: return true;
  case Op::Square: return holdsSum(exponential.operand(0));
  case Op::Mul: return holdsSum(exponential.operand(0)) || holdsSum(exponential.operand(1));
  default: return false;
  }
}

/// A term as weight·exp(exponent).
struct Scaled {
  Term weight;
  Term exponent;
};

Scaled splitOffExponentials(Term term, int depth = 8) {
  if (term.op() == Op::Neg) {
    const Scaled inner = splitOffExponentials(term.operand(0), depth);
    return {-inner.weight, inner.exponent};
  }
  if (term.op() == Op::Mul && depth > 0) {
    const Scaled left = splitOffExponentials(term.operand(0), depth - 1);
    const Scaled right = splitOffExponentials(term.operand(1), depth - 1);
    return {left.weight * right.weight, left.exponent + right.exponent};
  }
  return term.node().exponential ? Scaled{term.number(1), log(term)} : Scaled{term, term.number(0)};
}

} // namespace

Term sigmoid(Term u) { return make(Op::Sigmoid, u, decay(u)); }

Term tanh(Term u) { return make(Op::Tanh, u, decay(2 * u)); }

Term softplus(Term u) { return logAddExp(u, u.number(0)); }

Term log(Term a) {
  if (!a.node().exponential) {
    return make(Op::Log, a);
  }
  switch (a.op()) {
  case Op::Exp: return a.operand(0);
  case Op::Sigmoid: return -softplus(-a.operand(0));
  case Op::Square: return 2 * log(a.operand(0));
  case Op::Mul: return log(a.operand(0)) + log(a.operand(1));
  case Op::Div: return log(a.operand(0)) - log(a.operand(1));
  default: return logOfSum(a);
  }
}

Term divide(Term numerator, Term denominator) {
  if (!denominator.node().exponential || !holdsSum(denominator)) {
    return numerator / denominator;
  }
  // (eᵃ ± eᵇ)/(eᵃ + eᵇ), as in tanh: each part is bounded, though their sum overflows.
  const auto isExp = [&](std::size_t index) { return numerator.operand(index).op() == Op::Exp; };
  if (numerator.op() == Op::Sub && (isExp(0) || isExp(1))) {
    return divide(numerator.operand(0), denominator) - divide(numerator.operand(1), denominator);
  }
  const auto [weight, exponent] = splitOffExponentials(numerator);
  if (denominator.op() == Op::Add) {
    const Term first = log(denominator.operand(0));
    const Term second = log(denominator.operand(1));
    if (exponent == first || exponent == second) {
      return weight * sigmoid(exponent == first ? first - second : second - first);
    }
  }
  return weight * make(Op::Exp, exponent - log(denominator));
}

Term subtract(Term a, Term b) { return a.literal() == 1.0 && b.op() == Op::Sigmoid ? sigmoid(-b.operand(0)) : a - b; }

} // namespace descent::stable
