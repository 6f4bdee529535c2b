#include "formula/tape.hpp"

#include <algorithm>

namespace descent {
namespace {

/// A value, and whether it left the range of doubles on the way: infinite, or 0 by underflow.
struct Traced {
  double value = 0;
  Fault fault = Fault::None;
};

bool mayUnderflow(Op op, double a, double b) {
  return op == Op::Exp || op == Op::Decay || op == Op::Sigmoid ||
         (a != 0 && (op == Op::Square || op == Op::Pow || op == Op::Div || (op == Op::Mul && b != 0)));
}

bool hasPole(Op op, double a, double b) {
  switch (op) {
  case Op::Div: return b == 0;
  case Op::Log:
  case Op::Log2:
  case Op::Log10:
  case Op::Pow:
  case Op::OddPow:
  case Op::EvenPow: return a == 0;
  default: return false;
  }
}

Traced trace(Op op, Traced a, Traced b, Traced c) {
  const double value = computeApart(op, a.value, b.value, c.value);
  const Fault inherited = std::max({a.fault, b.fault, c.fault});
  if (std::isfinite(value)) {
    const bool underflowed = value == 0 && (inherited == Fault::Overflow || mayUnderflow(op, a.value, b.value));
    return {value, underflowed ? Fault::Overflow : Fault::None};
  }
  if (inherited != Fault::None) {
    return {value, inherited};
  }
  const bool fused = op == Op::MulAdd || op == Op::MulSub || op == Op::SubMul;
  return {value, hasPole(op, a.value, b.value) || (std::isnan(value) && !fused) ? Fault::Undefined : Fault::Overflow};
}

} // namespace

Fault Tape::diagnose(std::span<const double> inputs) const {
  std::vector<Traced> registers(registerCount);
  std::ranges::transform(inputs, registers.begin(), [](double value) { return Traced{value}; });
  for (const auto& [place, value] : literals) {
    registers[place] = {value};
  }
  for (const Section& section : sections) {
    for (const auto& [op, result, a, b, c] : section.instructions) {
      registers[result] = trace(op, registers[a], registers[b], registers[c]);
    }
  }
  // The value comes first among the outputs, and its fault explains any in its derivatives.
  const auto broken = std::ranges::find_if(outputs, [&](int place) { return !std::isfinite(registers[place].value); });
  return broken == outputs.end() ? Fault::None : registers[*broken].fault;
}

} // namespace descent
