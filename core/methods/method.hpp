#pragma once

#include "base/lanes.hpp"
#include "base/parameter.hpp"

#include <span>

namespace descent {

template <int W> class Step;

/// A line of an update rule, in the formula language. `grad` is ∇J.
struct RuleLine {
  std::string_view text;
  std::string_view caption;
  /// `key=value` for a line that depends on a setting, or the name of a branch that steps report.
  std::string_view when{};
};

/// Something a method remembers between steps. It starts at 0.
struct Memory {
  enum class Shape : unsigned char { Scalar, Vector, Matrix, Custom };

  std::string_view name;
  Shape shape = Shape::Vector;
  std::size_t (*customSize)(std::size_t dimension, const Settings&) = nullptr;

  [[nodiscard]] std::size_t size(std::size_t dimension, const Settings& settings) const {
    switch (shape) {
    case Shape::Scalar: return 1;
    case Shape::Vector: return dimension;
    case Shape::Matrix: return dimension * dimension;
    default: return customSize(dimension, settings);
    }
  }
};

struct MethodInfo {
  enum class StepSize : unsigned char {
    Required,
    One,      ///< Defaults to 1.
    Searched, ///< Defaults to the Wolfe search.
    Own,      ///< The method takes no `lr` and no batch, and may find no step.
  };

  std::string_view key;
  std::string_view name;
  std::string_view family;
  std::string_view summary;
  std::string_view source;
  std::span<const Parameter> parameters{};
  std::span<const Memory> memory{};
  std::span<const RuleLine> rule{};
  StepSize stepSize = StepSize::Required;
  bool takesSearch = false;
  bool needsLeastSquares = false;
  bool needsSpectrum = false;
  bool isTyped = false; ///< Whether each run has a rule of its own, and so is a `TypedRule`.
  /// What a user would type in place of the rule's branches, if it has any.
  std::string_view typedForm{};
  /// The most evaluations in one step, apart from a line search.
  int evaluations = 2;
  int evaluationsForEachVariable = 0;
  double wolfeSlope = 0.9; ///< The default of the Wolfe search's `c2`.
  /// Where theory gives it: the factor by which each step shrinks the error along an axis of a quadratic.
  double (*contraction)(double lr, const Settings&, double curvature) = nullptr;
};

struct Method : MethodInfo {
  template <int W> void update(Step<W>& step) const {
    if constexpr (W == 1) {
      single(step);
    } else {
      block(step);
    }
  }

  void (*single)(Step<1>&);
  void (*block)(Step<blockWidth>&);
};

std::span<const Method> methods();

} // namespace descent
