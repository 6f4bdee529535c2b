#include "steps/schedule.hpp"

#include "formula/exponential.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace descent {
namespace {

using Type = Parameter::Type;

constexpr Parameter level(std::string_view key, std::string_view label, std::string_view help) {
  return {.key = key, .label = label, .help = help, .range = nonNegative, .isLevel = true};
}

constexpr Parameter duration(std::string_view key, std::string_view label, std::string_view help) {
  return {
      .key = key, .label = label, .help = help, .type = Type::Integer, .range = fromOne, .slider = logSlider(1, 1000)};
}

constexpr Parameter factor(std::string_view help, Interval range) {
  return {.key = "factor", .label = "factor", .help = help, .range = range, .slider = {0.05, 1}};
}

constexpr Parameter initial = level("initial", "first value", "The value at the start.");
constexpr Parameter lowest = level("min", "lowest value", "The value at the bottom of a cycle.");
constexpr Parameter highest = level("max", "highest value", "The value is never above this.");
constexpr Parameter decayRate{.key = "k",
                              .label = "decay rate",
                              .symbol = "k",
                              .help = "How fast the value falls.",
                              .range = nonNegative,
                              .slider = logSlider(1e-4, 1)};

constexpr std::array decayParameters{initial, decayRate};
constexpr std::array stepParameters{initial, duration("every", "drop every", "The time between drops."),
                                    factor("Each drop multiplies the value by this.", positive)};
constexpr std::array onRiseParameters{
    initial, factor("Each rise in the loss multiplies the value by this.", {.low = 0, .high = 1, .excludesLow = true})};
constexpr std::array cosineParameters{initial, lowest,
                                      duration("period", "period", "The time to fall to the lowest value."),
                                      Parameter{.key = "restart",
                                                .label = "restart",
                                                .help = "Jump back to the first value after each period.",
                                                .type = Type::Flag,
                                                .fallback = 0}};
constexpr std::array triangularParameters{lowest, highest,
                                          duration("halfPeriod", "half period", "The time from lowest to highest.")};
constexpr std::array piecewiseParameters{Parameter{.key = "at",
                                                   .label = "change at",
                                                   .help = "The times at which the value changes, in order.",
                                                   .type = Type::Integers,
                                                   .range = nonNegative},
                                         Parameter{.key = "values",
                                                   .label = "values",
                                                   .help = "The value before the first change, and after each.",
                                                   .type = Type::Reals,
                                                   .range = nonNegative,
                                                   .isLevel = true}};
constexpr std::array sutskeverParameters{highest};

constexpr std::array timing{Parameter{.key = "per",
                                      .label = "count time in",
                                      .help = "Whether t counts the steps taken or the epochs finished.",
                                      .type = Type::Choice,
                                      .fallback = 0,
                                      .choices = {"step", "epoch"}},
                            Parameter{.key = "warmup",
                                      .label = "warm-up",
                                      .help = "Multiplies the value by min(1, (t + 1)/warmup); 0 for none.",
                                      .type = Type::Integer,
                                      .fallback = 0,
                                      .range = {.low = 0, .high = 1e9},
                                      .slider = {0, 100}}};

double first(const Settings& s) { return s[0].number; }
bool never(const Settings& /*settings*/, double /*t*/) { return false; }
double wholePart(double steps, double parts) { return std::max(1.0, std::round(steps / parts)); }

std::ptrdiff_t pieceAt(const Settings& s, double t) {
  return std::ranges::upper_bound(s[0].list, t) - s[0].list.begin();
}

double sutskever(const Settings& s, double t) { return std::min(first(s), 1 - 1 / (2 * (std::floor(t / 250) + 1))); }

constexpr std::array kinds{
    ScheduleKind{
        .key = "exponential",
        .name = "Exponential decay",
        .equation = "initial·e^(−kt)",
        .parameters = decayParameters,
        .value = [](const Settings& s, double t) { return first(s) * exponential(-s[1].number * t); },
        .ceiling = first,
        .risesAfter = never,
        .example = [](double value, double steps) { return Settings{{value}, {2 / steps}}; },
    },
    ScheduleKind{
        .key = "inverse",
        .name = "1/t decay",
        .equation = "initial/(1 + kt)",
        .parameters = decayParameters,
        .value = [](const Settings& s, double t) { return first(s) / (1 + s[1].number * t); },
        .ceiling = first,
        .risesAfter = never,
        .example = [](double value, double steps) { return Settings{{value}, {10 / steps}}; },
    },
    ScheduleKind{
        .key = "step",
        .name = "Step decay",
        .equation = "initial·factor^⌊t/every⌋",
        .parameters = stepParameters,
        .value = [](const Settings& s,
                    double t) { return first(s) * std::pow(s[2].number, std::floor(t / s[1].number)); },
        .ceiling = [](const Settings& s) { return s[2].number > 1 && first(s) > 0 ? infinity : first(s); },
        .risesAfter = [](const Settings& s, double) { return s[2].number > 1; },
        .example = [](double value, double steps) { return Settings{{value}, {wholePart(steps, 4)}, {0.5}}; },
    },
    ScheduleKind{
        .key = "on-rise",
        .name = "Cut when the loss rises",
        .equation = "initial, times factor after each epoch that raises the validation loss (or, with no validation "
                    "set, the objective)",
        .parameters = onRiseParameters,
        .value = [](const Settings& s, double rises) { return first(s) * std::pow(s[1].number, rises); },
        .ceiling = first,
        .risesAfter = never,
        .example = [](double value, double) { return Settings{{value}, {0.5}}; },
        .watchesLoss = true,
    },
    ScheduleKind{
        .key = "cosine",
        .name = "Cosine",
        .equation =
            "min + (initial − min)(1 + cos(πs/period))/2, where s is min(t, period), or t mod period with restarts",
        .parameters = cosineParameters,
        .value =
            [](const Settings& s, double t) {
              const double period = s[2].number;
              const double phase = (s[3].number != 0 ? std::fmod(t, period) : std::min(t, period)) / period;
              return s[1].number + (first(s) - s[1].number) * (1 + std::cos(std::numbers::pi * phase)) / 2;
            },
        .ceiling = [](const Settings& s) { return std::max(first(s), s[1].number); },
        .risesAfter =
            [](const Settings& s, double t) {
              return s[3].number != 0 ? first(s) != s[1].number && s[2].number > 1
                                      : s[1].number > first(s) && t < s[2].number;
            },
        .example = [](double value,
                      double steps) { return Settings{{value}, {value / 100}, {wholePart(steps, 1)}, {0}}; },
    },
    ScheduleKind{
        .key = "triangular",
        .name = "Triangular cycle",
        .equation = "from min up to max in halfPeriod, back down, and again",
        .parameters = triangularParameters,
        .value =
            [](const Settings& s, double t) {
              const double height = 1 - std::abs(std::fmod(t, 2 * s[2].number) / s[2].number - 1);
              return first(s) + (s[1].number - first(s)) * height;
            },
        .ceiling = [](const Settings& s) { return s[1].number; },
        .risesAfter = [](const Settings& s, double) { return s[1].number > first(s); },
        .example = [](double value, double steps) { return Settings{{value / 10}, {value}, {wholePart(steps, 10)}}; },
        .check = [](const Settings& s) -> std::optional<Objection> {
          return s[1].number < first(s) ? std::optional(Objection{"max", "Must be at least min."}) : std::nullopt;
        },
    },
    ScheduleKind{
        .key = "piecewise",
        .name = "Piecewise constant",
        .equation = "values[i], where i counts the entries of at that are ≤ t",
        .parameters = piecewiseParameters,
        .value = [](const Settings& s, double t) { return s[1].list[pieceAt(s, t)]; },
        .ceiling = [](const Settings& s) { return std::ranges::max(s[1].list); },
        .risesAfter =
            [](const Settings& s, double t) {
              return !std::is_sorted(s[1].list.begin() + pieceAt(s, t), s[1].list.end(), std::greater{});
            },
        .example = [](double value,
                      double steps) { return Settings{{0, {wholePart(steps, 2)}}, {0, {value, value / 2}}}; },
        .check = [](const Settings& s) -> std::optional<Objection> {
          if (s[1].list.size() != s[0].list.size() + 1) {
            return Objection{"values", R"(Must hold one more number than "at".)"};
          }
          return std::ranges::is_sorted(s[0].list) ? std::nullopt
                                                   : std::optional(Objection{"at", "Must be in rising order."});
        },
    },
    ScheduleKind{
        .key = "sutskever",
        .name = "Sutskever's ramp",
        .equation = "min(max, 1 − 1/(2(⌊t/250⌋ + 1)))",
        .parameters = sutskeverParameters,
        .value = sutskever,
        .ceiling = [](const Settings& s) { return std::min(first(s), std::nextafter(1.0, 0.0)); },
        .risesAfter = [](const Settings& s, double t) { return sutskever(s, t) < first(s); },
        .example = [](double value, double) { return Settings{{value}}; },
    },
};

} // namespace

std::span<const ScheduleKind> scheduleKinds() { return kinds; }

std::span<const Parameter> scheduleTiming() { return timing; }

double Schedule::at(const Clock& clock) const {
  const double t = perEpoch ? clock.epochs : clock.steps;
  const double value = kind->value(settings, kind->watchesLoss ? clock.rises : t);
  return t + 1 < warmup ? value * ((t + 1) / warmup) : value;
}

bool Schedule::risesAfter(const Clock& clock) const {
  const double t = perEpoch ? clock.epochs : clock.steps;
  return t + 1 < warmup || kind->risesAfter(settings, t);
}

} // namespace descent
