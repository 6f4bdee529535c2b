#pragma once

#include "base/parameter.hpp"

#include <span>

namespace descent {

struct ScheduleKind {
  std::string_view key;
  std::string_view name;
  std::string_view equation; ///< In words and symbols, for help text and docs.
  std::span<const Parameter> parameters;

  /// The value at time t. For a schedule that watches the loss, t counts the epochs in which it rose.
  double (*value)(const Settings&, double t);
  double (*ceiling)(const Settings&);
  bool (*risesAfter)(const Settings&, double t);
  /// Settings worth watching, for a run of `steps` that would otherwise hold `level`.
  Settings (*example)(double level, double steps);
  std::optional<Objection> (*check)(const Settings&) = nullptr;
  bool watchesLoss = false;
};

std::span<const ScheduleKind> scheduleKinds();

/// The fields that every schedule takes: `per` and `warmup`.
std::span<const Parameter> scheduleTiming();

struct Clock {
  double steps = 0;
  double epochs = 0;
  double rises = 0;
};

struct Schedule {
  const ScheduleKind* kind = nullptr;
  Settings settings;
  bool perEpoch = false;
  double warmup = 0;

  [[nodiscard]] double at(const Clock& clock) const;
  [[nodiscard]] bool risesAfter(const Clock& clock) const;
};

} // namespace descent
