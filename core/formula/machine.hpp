#pragma once

#include "formula/tape.hpp"

#include <algorithm>

namespace descent {

/// Runs a tape on up to `Width` points at once, dispatching once for each instruction.
template <int Width> class Machine {
public:
  /// `constants` are the last of the tape's `inputCount` inputs.
  Machine(const Tape& tape, int inputCount, std::span<const double> constants);

  [[nodiscard]] double* input(int index) { return lanesOf(index); }
  [[nodiscard]] const double* output(std::size_t index) { return lanesOf(tape_->outputs[index]); }
  [[nodiscard]] std::size_t outputCount() const { return tape_->outputs.size(); }

  /// Runs a stage on the first `count` lanes.
  void run(Stage stage, int count = Width) { execute((*tape_)[stage].instructions, count); }

  /// Runs a stage whose inputs are the same in every lane: once, on lane 0, for `count` lanes to share.
  void runOnce(Stage stage, int count = Width);

private:
  double* lanesOf(int place) { return &registers_[static_cast<std::size_t>(place) * Width]; }
  void execute(std::span<const Instruction> instructions, int count);

  const Tape* tape_;
  std::vector<double> registers_;
};

/// Enough lanes to hide the dispatch, and few enough for a tape's registers to stay in cache.
inline constexpr int machineWidth = 128;

extern template class Machine<1>;
extern template class Machine<machineWidth>;

} // namespace descent
