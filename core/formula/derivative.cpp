#include "formula/derivative.hpp"

#include <cmath>
#include <numbers>

namespace descent {
namespace {

/// Division is several times as slow as a product, and a formula's divisors are often numbers.
Term over(Term flow, Term divisor) {
  const double reciprocal = 1 / divisor.literal().value_or(0);
  return !flow.literal() && std::isnormal(reciprocal) ? reciprocal * flow : flow / divisor;
}

/// What flows back from `y` to its first operand, when `flow` has reached `y`.
Term flowToFirst(Term y, Term flow) {
  const Term a = y.operand(0);
  const Term b = y.operand(1);
  switch (y.op()) {
  case Op::Add:
  case Op::Sub: return flow;
  case Op::Mul:
  case Op::Gate: return flow * b;
  case Op::Div: return over(flow, b);
  case Op::DivOrZero: return make(Op::DivOrZero, flow, b);
  case Op::Neg: return -flow;
  case Op::Square: return (2 * flow) * a;
  case Op::Sqrt: return (0.5 * flow) / y;
  case Op::Norm: return make(Op::DivOrZero, 0.5 * flow, y);
  case Op::Abs: return make(Op::Gate, make(Op::Sign, a), flow);
  case Op::Min:
  case Op::Max: return make(Op::Gate, y.operand(2), flow);
  // σ(a)σ(−a) keeps its digits on a plateau, where σ(1 − σ) rounds to 0; and likewise for 1 − tanh².
  case Op::Sigmoid: return flow * (y * make(Op::Sigmoid, -a, b));
  case Op::Tanh: return flow * (b * make(Op::Square, 1 + make(Op::Abs, y)));
  case Op::LogAddExp: return flow * make(Op::Sigmoid, a - b, y.operand(2));
  case Op::Pow: return flow * make(Op::Gate, b, make(Op::Pow, a, b - 1));
  case Op::OddPow: return (flow * b) * make(Op::EvenPow, a, b - 1);
  case Op::EvenPow: return (flow * b) * make(Op::OddPow, a, b - 1);
  case Op::Cbrt: return flow / (3 * (y * y));
  case Op::Exp: return flow * y;
  case Op::Log: return flow / a;
  case Op::Log2: return flow / (std::numbers::ln2 * a);
  case Op::Log10: return flow / (std::numbers::ln10 * a);
  case Op::Sin: return flow * make(Op::Cos, a);
  case Op::Cos: return -(flow * make(Op::Sin, a));
  case Op::Tan: return flow * (1 + y * y);
  case Op::Asin: return flow / make(Op::Sqrt, (1 - a) * (1 + a));
  case Op::Acos: return -(flow / make(Op::Sqrt, (1 - a) * (1 + a)));
  case Op::Atan: return flow / (1 + a * a);
  case Op::Sinh: return flow * make(Op::Cosh, a);
  case Op::Cosh: return flow * make(Op::Sinh, a);
  default: return {};
  }
}

Term flowToSecond(Term y, Term flow) {
  const Term a = y.operand(0);
  const Term b = y.operand(1);
  switch (y.op()) {
  case Op::Add: return flow;
  case Op::Sub: return -flow;
  case Op::Mul: return flow * a;
  case Op::Gate: return make(Op::Gate, a, flow);
  case Op::Div: return -((flow / b) * y);
  case Op::DivOrZero: return -(make(Op::DivOrZero, flow, b) * y);
  case Op::Min:
  case Op::Max: return make(Op::Gate, 1 - y.operand(2), flow);
  case Op::LogAddExp: return flow * make(Op::Sigmoid, b - a, y.operand(2));
  case Op::Pow: return flow * make(Op::Gate, y, make(Op::Log, a));
  default: return {};
  }
}

} // namespace

std::vector<Term> gradientOf(Term output) {
  Graph& graph = *output.graph;
  std::vector<Term> gradient(graph.variableCount(), graph.literal(0));
  std::vector<Term> flows(output.id + 1);
  flows.back() = graph.literal(1);

  for (NodeId id = output.id; id >= 0; --id) {
    if (!flows[id] || graph[id].degree == 0) {
      continue;
    }
    const Term y{&graph, id};
    if (y.op() == Op::Input) {
      gradient[static_cast<std::size_t>(y.node().value)] = flows[id];
      continue;
    }
    const auto pass = [&](Term operand, auto rule) {
      if (const Term flow = operand && operand.node().degree > 0 ? rule(y, flows[id]) : Term{}) {
        flows[operand.id] = flows[operand.id] ? flows[operand.id] + flow : flow;
      }
    };
    pass(y.operand(0), flowToFirst);
    pass(y.operand(1), flowToSecond);
  }
  return gradient;
}

} // namespace descent
