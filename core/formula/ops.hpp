#pragma once

#include "formula/exponential.hpp"
#include "formula/logarithm.hpp"
#include "formula/sine.hpp"
#include "formula/tanh.hpp"

#include <cmath>
#include <cstdint>
#include <utility>

namespace descent {

enum class Op : std::uint8_t {
  Input,
  Literal,
  Add,
  Sub,
  Mul,
  Div,
  Neg,
  Square,
  Sqrt,
  Norm, ///< The root of a sum of squares, whose derivatives at 0 count as 0.
  Abs,
  Sign,
  Min, ///< c is a's share of the derivative.
  Max, ///< c is a's share of the derivative.
  Equal,
  Gate,      ///< a·b, but 0 wherever a is 0, even if b is not finite.
  DivOrZero, ///< a/b, but 0 wherever b is 0.
  Sigmoid,   ///< b is exp(−|a|), which σ(a), σ(−a) and softplus(a) share.
  LogAddExp, ///< c is exp(−|a − b|).
  Pow,
  OddPow,  ///< sign(a)·|a|ᵇ
  EvenPow, ///< |a|ᵇ
  Cbrt,
  Exp,
  Log,
  Log2,
  Log10,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh, ///< b is exp(−|2a|).
  // Several operations in one instruction of a tape. They round as the ones they replace do.
  MulAdd,
  MulSub,
  SubMul,
  Decay, ///< exp(−|a|)
};

constexpr bool isWave(Op op) { return op == Op::Sin || op == Op::Cos; }

/// The operations that `arithmetic` defines.
constexpr bool isArithmetic(Op op) {
  return (op >= Op::Add && op <= Op::Sigmoid) || (op >= Op::Tanh && op <= Op::SubMul);
}

/// The operations that a processor has instructions for, on doubles or on anything that stands for them.
template <class T> [[gnu::always_inline]] inline T arithmetic(Op op, const T& a, const T& b, const T& c) {
  using std::abs, std::copysign, std::sqrt;
  switch (op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::Div: return a / b;
  case Op::Neg: return -a;
  case Op::Square: return a * a;
  case Op::Sqrt:
  case Op::Norm: return sqrt(a);
  case Op::Abs: return abs(a);
  // These three keep NaN, so that a function stays undefined inside them.
  case Op::Sign: return choose(0.0 < abs(a), copysign(1.0, a), a);
  case Op::Min: return choose(a < b || a != a, a, b); // NOLINT(misc-redundant-expression)
  case Op::Max: return choose(b < a || a != a, a, b); // NOLINT(misc-redundant-expression)
  case Op::Equal: return choose(a == b, 1.0, 0.0);
  case Op::Gate: return choose(a == 0.0, 0.0, a * b);
  case Op::DivOrZero: return choose(b == 0.0, 0.0, a / b);
  case Op::Tanh: return hyperbolicTangent(a, b);
  case Op::Sigmoid: return choose(a >= 0.0, 1.0, b) / (1.0 + b);
  case Op::MulAdd: return a * b + c;
  case Op::MulSub: return a * b - c;
  case Op::SubMul: return c - a * b;
  default: std::unreachable();
  }
}

template <Op Which>
constexpr auto arithmeticOf = [](double a, double b, double c) {
  return arithmetic(Which, a, b, c); // NOLINT(modernize-avoid-c-style-cast): it sees one in the template's argument.
};

/// The one definition of every operation, for constant folding and for any number of lanes alike.
/// Hands the kernel to `branchless` if compilers can vectorise it, and otherwise to `call`.
template <class Branchless, class Call>
[[gnu::always_inline]] inline auto withKernel(Op op, Branchless branchless, Call call) {
  using D = double;
  switch (op) {
  case Op::Input:
  case Op::Literal: break;
  case Op::Add: return branchless(arithmeticOf<Op::Add>);
  case Op::Sub: return branchless(arithmeticOf<Op::Sub>);
  case Op::Mul: return branchless(arithmeticOf<Op::Mul>);
  case Op::Div: return branchless(arithmeticOf<Op::Div>);
  case Op::Neg: return branchless(arithmeticOf<Op::Neg>);
  case Op::Square: return branchless(arithmeticOf<Op::Square>);
  case Op::Norm:
  case Op::Sqrt: return branchless(arithmeticOf<Op::Sqrt>);
  case Op::Abs: return branchless(arithmeticOf<Op::Abs>);
  case Op::Sigmoid: return branchless(arithmeticOf<Op::Sigmoid>);
  case Op::MulAdd: return branchless(arithmeticOf<Op::MulAdd>);
  case Op::MulSub: return branchless(arithmeticOf<Op::MulSub>);
  case Op::SubMul: return branchless(arithmeticOf<Op::SubMul>);
  case Op::Sign: return branchless(arithmeticOf<Op::Sign>);
  case Op::Min: return branchless(arithmeticOf<Op::Min>);
  case Op::Max: return branchless(arithmeticOf<Op::Max>);
  case Op::Equal: return branchless(arithmeticOf<Op::Equal>);
  case Op::Gate: return branchless(arithmeticOf<Op::Gate>);
  case Op::DivOrZero: return branchless(arithmeticOf<Op::DivOrZero>);
  case Op::Tanh: return branchless(arithmeticOf<Op::Tanh>);
  case Op::Exp: return call([](D a, D, D) { return exponential(a); });
  case Op::Decay: return call([](D a, D, D) { return decayOf(a); });
  case Op::LogAddExp: return call([](D a, D b, D c) { return (a > b ? a : b) + logOfOnePlus(c); });
  case Op::Log: return call([](D a, D, D) { return logarithm(a); });
  case Op::Pow: return call([](D a, D b, D) { return std::pow(a, b); });
  case Op::OddPow: return call([](D a, D b, D) { return std::copysign(std::pow(std::abs(a), b), a); });
  case Op::EvenPow: return call([](D a, D b, D) { return std::pow(std::abs(a), b); });
  case Op::Cbrt: return call([](D a, D, D) { return std::cbrt(a); });
  case Op::Log2: return call([](D a, D, D) { return std::log2(a); });
  case Op::Log10: return call([](D a, D, D) { return std::log10(a); });
  case Op::Sin: return call([](D a, D, D) { return sine(a); });
  case Op::Cos: return call([](D a, D, D) { return cosine(a); });
  case Op::Tan: return call([](D a, D, D) { return std::tan(a); });
  case Op::Asin: return call([](D a, D, D) { return std::asin(a); });
  case Op::Acos: return call([](D a, D, D) { return std::acos(a); });
  case Op::Atan: return call([](D a, D, D) { return std::atan(a); });
  case Op::Sinh: return call([](D a, D, D) { return std::sinh(a); });
  case Op::Cosh: return call([](D a, D, D) { return std::cosh(a); });
  }
  std::unreachable();
}

[[gnu::always_inline]] inline double compute(Op op, const double& a, const double& b, const double& c) {
  const auto once = [&](auto kernel) { return kernel(a, b, c); };
  return withKernel(op, once, once);
}

/// One copy of `compute`, for where its speed matters less than its size.
[[gnu::noinline]] inline double computeApart(Op op, double a, double b, double c) { return compute(op, a, b, c); }

} // namespace descent
