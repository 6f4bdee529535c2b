#include "formula/graph.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <algorithm>
#include <bit>

namespace descent {
namespace {

constexpr int notQuadratic = 3;

bool scalesExactly(double factor) {
  int exponent = 0;
  return std::abs(std::frexp(factor, &exponent)) == 0.5 && std::abs(exponent) < 64;
}

Term simplerScaling(double factor, Term b) {
  if (std::abs(factor) == 1) {
    return factor > 0 ? b : -b;
  }
  if (b.op() == Op::Neg) {
    return -factor * b.operand(0);
  }
  const auto inner = b.op() == Op::Mul ? b.operand(0).literal() : std::nullopt;
  if (inner && (scalesExactly(factor) || scalesExactly(*inner)) && std::isnormal(factor * *inner)) {
    return (factor * *inner) * b.operand(1);
  }
  return {};
}

Term simplerProduct(Term a, Term b) {
  if (const auto factor = a.literal()) {
    return simplerScaling(*factor, b);
  }
  if (a.op() == Op::Neg) {
    return -(a.operand(0) * b);
  }
  if (b.op() == Op::Neg) {
    return -(a * b.operand(0));
  }
  return a == b ? make(Op::Square, a) : Term{};
}

Term simplerSum(Term a, Term b) {
  if (a.literal() == 0.0) {
    return b;
  }
  if (b.op() == Op::Neg) {
    return a - b.operand(0);
  }
  return a.op() == Op::Neg ? b - a.operand(0) : Term{};
}

Term simplerDifference(Term a, Term b) {
  if (b.literal() == 0.0) {
    return a;
  }
  if (a.literal() == 0.0) {
    return -b;
  }
  return b.op() == Op::Neg ? a + b.operand(0) : Term{};
}

Term simpler(Op op, Term a, Term b) {
  switch (op) {
  case Op::Add: return simplerSum(a, b);
  case Op::Sub: return simplerDifference(a, b);
  case Op::Mul: return simplerProduct(a, b);
  case Op::Div: {
    const auto divisor = b.literal();
    return divisor && scalesExactly(*divisor) ? (1 / *divisor) * a : Term{};
  }
  case Op::Neg: return a.op() == Op::Neg ? a.operand(0) : Term{};
  case Op::Abs:
  case Op::Square: return a.op() == Op::Neg ? make(op, a.operand(0)) : Term{};
  case Op::Gate: return a.literal().value_or(0) != 0 ? a * b : Term{};
  default: return {};
  }
}

} // namespace

Node Term::node() const { return (*graph)[id]; }

std::optional<double> Term::literal() const { return op() == Op::Literal ? std::optional(node().value) : std::nullopt; }

Term Term::number(double value) const { return graph->literal(value); }

std::size_t Graph::Identity::operator()(const Node& node) const {
  auto hash = std::bit_cast<std::uint64_t>(node.value) + static_cast<std::uint64_t>(node.op);
  for (const NodeId operand : node.operands) {
    hash = (std::rotl(hash, 21) ^ static_cast<std::uint64_t>(operand)) * 0x9E3779B97F4A7C15U;
  }
  return static_cast<std::size_t>(hash ^ (hash >> 32U));
}

bool Graph::Identity::operator()(const Node& left, const Node& right) const {
  return left.op == right.op && left.operands == right.operands &&
         std::bit_cast<std::uint64_t>(left.value) == std::bit_cast<std::uint64_t>(right.value);
}

Term Graph::input(int index) { return store({.op = Op::Input, .value = static_cast<double>(index)}); }

Term Graph::literal(double value) { return store({.op = Op::Literal, .value = value}); }

Term Graph::make(Op op, Term a, Term b, Term c) {
  const auto fixed = [](Term term) { return term ? term.literal() : 0.0; };
  if (const auto x = fixed(a), y = fixed(b), z = fixed(c); x && y && z) {
    // A result that is not finite stays an operation, so that a run can tell a pole from an overflow.
    if (const double folded = computeApart(op, *x, *y, *z); std::isfinite(folded)) {
      return literal(folded);
    }
  }
  const bool commutes = op == Op::Add || op == Op::Mul;
  if (commutes && !a.literal() && (b.literal() || b.id < a.id)) {
    std::swap(a, b);
  }
  if (const Term simple = simpler(op, a, b)) {
    return simple;
  }
  return store({.op = op, .operands = {a.id, b.id, c.id}});
}

Term Graph::store(Node node) {
  const auto [entry, isNew] = known_.try_emplace(node, size());
  if (isNew) {
    if (nodes_.size() >= limits::graphNodes) {
      known_.erase(entry);
      throw InputError("problem", "The formula's derivatives need over " + std::to_string(limits::graphNodes) +
                                      " operations. Use fewer variables or a shorter formula.");
    }
    node.degree = std::min(degreeOf(node), notQuadratic);
    node.sumOfSquares = isSumOfSquares(node);
    node.exponential = isExponential(node);
    nodes_.push_back(node);
  }
  return {this, entry->second};
}

int Graph::degreeOf(const Node& node) const {
  const auto degree = [&](std::size_t index) {
    return node.operands[index] == noNode ? 0 : (*this)[node.operands[index]].degree;
  };
  switch (node.op) {
  case Op::Input: return node.value < variableCount_ ? 1 : 0;
  case Op::Add:
  case Op::Sub:
  case Op::Neg: return std::max(degree(0), degree(1));
  case Op::Mul: return degree(0) + degree(1);
  case Op::Square: return 2 * degree(0);
  case Op::Div: return degree(1) == 0 ? degree(0) : notQuadratic;
  default: return degree(0) + degree(1) + degree(2) == 0 ? 0 : notQuadratic;
  }
}

bool Graph::isSumOfSquares(const Node& node) const {
  const auto squares = [&](std::size_t index) { return (*this)[node.operands[index]].sumOfSquares; };
  switch (node.op) {
  case Op::Square:
  case Op::EvenPow: return true;
  case Op::Add:
  case Op::Mul: return squares(0) && squares(1);
  case Op::Div: return squares(0) && (*this)[node.operands[1]].degree == 0;
  default: return node.degree == 0 && node.value >= 0;
  }
}

bool Graph::isExponential(const Node& node) const {
  const auto exponential = [&](std::size_t index) { return (*this)[node.operands[index]].exponential; };
  const auto positive = [&](std::size_t index) {
    const Node& operand = (*this)[node.operands[index]];
    return operand.exponential || (operand.op == Op::Literal && operand.value > 0);
  };
  switch (node.op) {
  case Op::Exp:
  case Op::Sigmoid: return true;
  case Op::Square: return exponential(0);
  case Op::Add:
  case Op::Mul:
  case Op::Div: return positive(0) && positive(1) && (exponential(0) || exponential(1));
  default: return false;
  }
}

} // namespace descent
