#pragma once

#include "steps/search.hpp"

#include <ranges>
#include <string_view>
#include <vector>

namespace descent {

/// What a noted quantity is for. Views know these roles, and no method.
enum class Role : unsigned char {
  Before,        ///< A name in the rule, as the step found it.
  After,         ///< A name in the rule, as the step set it.
  Direction,     ///< The direction followed: the rule's s, unless −g had to replace that.
  Part,          ///< One of the vectors whose sum is the step.
  Probe,         ///< Another point at which the gradient was taken.
  ProbeGradient, ///< The gradient there.
  Outline,       ///< Points, one after another, that are joined each to each: before the step, and then after it.
  Trial,         ///< A point that was tried.
  Rates,         ///< The step size of each coordinate.
  Model,         ///< The Hessian of the quadratic that the step aims at the bottom of.
  InverseModel,  ///< Or its inverse.
  Memory,        ///< carry, gain, now, fresh, earlier: buffer = carry·buffer + gain·g, and the step
                 ///< opposes now·buffer + fresh·g + earlier·(the last buffer). Missing numbers are 0.
  Line,          ///< The result of each line of a typed rule in turn, which may set a name twice.
  Branch,        ///< The `when` of the rule's lines that this step followed.
};

struct Note {
  Role role;
  std::string_view name;
  std::vector<double> values{};
  std::size_t columns = 1;
};

/// A step's account of itself.
struct Trace {
  [[nodiscard]] const Note* find(Role role, std::string_view name = {}) const {
    for (const Note& note : notes | std::views::reverse) {
      if (note.role == role && (name.empty() || note.name == name)) {
        return &note;
      }
    }
    return nullptr;
  }

  /// Makes room for a note's values. It is kept out of the methods' inner loops.
  [[gnu::cold, gnu::noinline]] double* add(Role role, std::string_view name, std::size_t size,
                                           std::size_t columns = 1) {
    return notes.emplace_back(role, name, std::vector<double>(size), columns).values.data();
  }

  std::vector<Note> notes;
  std::vector<Trial> trials;
};

/// Things about a step that its result reports.
enum class Flag : unsigned char {
  UphillDirection, ///< The method's direction went uphill, so −g replaced it.
  UphillStep,      ///< The search chose a step that raises the loss.
  SkippedUpdate,   ///< The last step showed no positive curvature, so the model was kept as it was.
  Restart,         ///< The search found no step, so the model was dropped for −g.
};

inline constexpr std::array<std::string_view, 4> flagNames{"uphillDirection", "uphillStep", "skippedUpdate", "restart"};

} // namespace descent
