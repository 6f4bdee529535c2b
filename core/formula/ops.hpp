#pragma once

#include "formula/exponential.hpp"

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
  Tanh,
  // Two operations in one instruction of a tape. They round twice, like the pair they replace.
  MulAdd,
  MulSub,
  SubMul,
};

/// The one definition of every operation, for constant folding and for any number of lanes alike.
/// Hands the kernel to `branchless` if compilers can vectorise it, and otherwise to `call`.
template <class Branchless, class Call>
[[gnu::always_inline]] inline auto withKernel(Op op, Branchless branchless, Call call) {
  using D = double;
  switch (op) {
  case Op::Input:
  case Op::Literal: break;
  case Op::Add: return branchless([](D a, D b, D) { return a + b; });
  case Op::Sub: return branchless([](D a, D b, D) { return a - b; });
  case Op::Mul: return branchless([](D a, D b, D) { return a * b; });
  case Op::Div: return branchless([](D a, D b, D) { return a / b; });
  case Op::Neg: return branchless([](D a, D, D) { return -a; });
  case Op::Square: return branchless([](D a, D, D) { return a * a; });
  case Op::Sqrt:
  case Op::Norm: return branchless([](D a, D, D) { return std::sqrt(a); });
  case Op::Abs: return branchless([](D a, D, D) { return std::abs(a); });
  // These three keep NaN, so that a function stays undefined inside them.
  case Op::Sign: return branchless([](D a, D, D) { return std::abs(a) > 0 ? std::copysign(1.0, a) : a; });
  case Op::Min: return branchless([](D a, D b, D) { return a < b || std::isnan(a) ? a : b; });
  case Op::Max: return branchless([](D a, D b, D) { return a > b || std::isnan(a) ? a : b; });
  case Op::Equal: return branchless([](D a, D b, D) { return a == b ? 1.0 : 0.0; });
  case Op::Gate: return branchless([](D a, D b, D) { return a == 0 ? 0.0 : a * b; });
  case Op::DivOrZero: return branchless([](D a, D b, D) { return b == 0 ? 0.0 : a / b; });
  case Op::Sigmoid: return branchless([](D a, D b, D) { return (a >= 0 ? 1.0 : b) / (1 + b); });
  case Op::Exp: return branchless([](D a, D, D) { return exponential(a); });
  case Op::MulAdd: return branchless([](D a, D b, D c) { return a * b + c; });
  case Op::MulSub: return branchless([](D a, D b, D c) { return a * b - c; });
  case Op::SubMul: return branchless([](D a, D b, D c) { return c - a * b; });
  case Op::LogAddExp: return call([](D a, D b, D c) { return (a > b ? a : b) + std::log1p(c); });
  case Op::Pow: return call([](D a, D b, D) { return std::pow(a, b); });
  case Op::OddPow: return call([](D a, D b, D) { return std::copysign(std::pow(std::abs(a), b), a); });
  case Op::EvenPow: return call([](D a, D b, D) { return std::pow(std::abs(a), b); });
  case Op::Cbrt: return call([](D a, D, D) { return std::cbrt(a); });
  case Op::Log: return call([](D a, D, D) { return std::log(a); });
  case Op::Log2: return call([](D a, D, D) { return std::log2(a); });
  case Op::Log10: return call([](D a, D, D) { return std::log10(a); });
  case Op::Sin: return call([](D a, D, D) { return std::sin(a); });
  case Op::Cos: return call([](D a, D, D) { return std::cos(a); });
  case Op::Tan: return call([](D a, D, D) { return std::tan(a); });
  case Op::Asin: return call([](D a, D, D) { return std::asin(a); });
  case Op::Acos: return call([](D a, D, D) { return std::acos(a); });
  case Op::Atan: return call([](D a, D, D) { return std::atan(a); });
  case Op::Sinh: return call([](D a, D, D) { return std::sinh(a); });
  case Op::Cosh: return call([](D a, D, D) { return std::cosh(a); });
  case Op::Tanh: return call([](D a, D, D) { return std::tanh(a); });
  }
  std::unreachable();
}

[[gnu::always_inline]] inline double compute(Op op, const double& a, const double& b, const double& c) {
  const auto once = [&](auto kernel) { return kernel(a, b, c); };
  return withKernel(op, once, once);
}

} // namespace descent
