#pragma once

#include "formula/tape.hpp"
#include "methods/method.hpp"
#include "methods/statement.hpp"

#include <deque>
#include <memory>

namespace descent {

/// A method whose rule the user typed. Each statement's result has a slot in the step's memory.
struct TypedRule : Method {
  /// Where a tape's input comes from.
  struct Source {
    enum class Kind : unsigned char { Theta, Gradient, Loss, Time, StepSize, Setting, Slot };

    Kind kind = Kind::Slot;
    std::size_t index = 0;
    bool isVector = false;

    bool operator==(const Source&) const = default;
  };

  struct Result {
    /// A sum, a norm and a gradient need every coordinate first, so each ends a pass.
    enum class Kind : unsigned char { Plain, Sum, Norm, Gradient };

    Kind kind = Kind::Plain;
    std::size_t slot = 0;
    bool isVector = false;
    bool isKept = false; ///< Whether anything but a trace reads its slot.
  };

  /// Statements that can be done a coordinate at a time.
  struct Pass {
    /// Each with its number among the tape's inputs or outputs.
    template <class Item> using Numbered = std::vector<std::pair<int, Item>>;

    Tape tape;
    Numbered<Source> scalars{};
    Numbered<Source> vectors{};
    Numbered<std::size_t> scalarSlots{};
    Numbered<std::size_t> vectorSlots{}; ///< Those that only a trace reads come last.
    std::size_t keptVectors = 0;
    Result last{};
  };

  explicit TypedRule(std::string typed);
  TypedRule(const TypedRule&) = delete;
  TypedRule& operator=(const TypedRule&) = delete;

  std::string text;
  std::deque<Pass> passes;
  std::vector<std::size_t> lineSlots; ///< The slot of each line of `rule`.
  std::size_t thetaSlot = 0;
  bool readsGradient = false;
  bool readsLoss = false;

private:
  friend class RuleCompiler;

  // What the description's views and spans refer to.
  std::deque<std::string> words_;
  std::vector<Parameter> parameters_;
  std::vector<Memory> memory_;
  std::vector<RuleLine> lines_;
};

} // namespace descent
