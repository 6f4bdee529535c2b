#pragma once

#include "steps/schedule.hpp"
#include "steps/search.hpp"

#include <cstdint>
#include <variant>

namespace descent {

struct Method;

struct BatchSpec {
  enum class Order : unsigned char { Shuffle, Sequential, Replacement };

  std::size_t size = 1;
  Order order = Order::Shuffle;
  bool dropsRemainder = false;
  bool unbiased = false;
};

/// A method with all its hyperparameters.
struct RunSpec {
  const Method* method = nullptr;
  Settings settings;
  std::variant<double, Schedule, SearchChoice> lr = 1.0;
  std::optional<Schedule> beta; ///< Replaces the method's schedulable setting.
  std::optional<BatchSpec> batch;
  std::shared_ptr<const Method> typedRule{}; ///< Keeps `method` alive, if it is not the catalogue's.
};

/// One run. The lanes of a block share a method, its choices, a batch scheme and the kinds of step
/// size; their numbers, starts, seeds and constants are their own.
struct Lane {
  const RunSpec* spec = nullptr;
  std::span<const double> start;
  std::uint64_t seed = 1;
  std::span<const double> constants{}; ///< In place of a formula's own.
};

struct Stopping {
  int steps = 0;
  double tolerance = 1e-6;
};

enum class Status : unsigned char { Running, Converged, MaxSteps, Stalled, Diverged, Undefined };

inline constexpr std::array<std::string_view, 6> statusNames{"running", "converged", "max-steps",
                                                             "stalled", "diverged",  "undefined"};

} // namespace descent
