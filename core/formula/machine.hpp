#pragma once

#include "formula/tape.hpp"

#include <algorithm>

namespace descent {

/// Runs a tape on up to `Width` points at once, dispatching once for each instruction.
template <int Width> class Machine {
public:
  /// Lanes are computed in whole strides, so that loops have no scalar remainder.
  static constexpr int stride = Width == 1 ? 1 : 8;

  /// `constants` are the last of the tape's `inputCount` inputs. A machine that will need fewer
  /// `lanes`, in whole strides, keeps its registers closer together in the cache.
  Machine(const Tape& tape, int inputCount, std::span<const double> constants, int lanes = Width);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// The machine's own lanes for an input, for the caller to fill.
  [[nodiscard]] double* input(int index) { return places_[index] = first_ + std::ptrdiff_t{index} * lanes_; }

  /// Takes an input from whole strides of the caller's, which saves copying them.
  void readFrom(int index, const double* lanes) {
    if constexpr (Width == 1) {
      first_[index] = *lanes;
    } else {
      places_[index] = const_cast<double*>(lanes); // No instruction writes to an input.
    }
  }

  /// Likewise has a run of `stage` put an output straight into the caller's lanes, if it can.
  bool writeTo(std::size_t index, Stage stage, double* lanes) {
    const bool can = Width > 1 && tape_->soleWriters[index] == stage;
    if (can) {
      places_[tape_->outputs[index]] = lanes;
    }
    return can;
  }

  [[nodiscard]] const double* output(std::size_t index) const { return places_[tape_->outputs[index]]; }
  [[nodiscard]] std::size_t outputCount() const { return tape_->outputs.size(); }

  /// Runs a stage on the first `count` lanes.
  void run(Stage stage, int count) {
    const Tape::Section& section = (*tape_)[stage];
    if (Width > 2 && !section.passes.empty()) {
      for (const auto& [instructions, kernel] : section.passes) {
        kernel != nullptr ? kernel(places_.data(), count) : execute(instructions, count);
      }
    } else if (!section.instructions.empty()) {
      execute(section.instructions, count);
      // By now it has taken about as long as finding a kernel that was made before.
      constexpr int hot = 300;
      if (Width > 2 && std::exchange(section.runs, std::min(section.runs + 1, hot)) == hot - 1) {
        tape_->compile(stage);
      }
    }
  }

  /// Runs a stage whose inputs are the same in every lane: once, on lane 0, for `count` lanes to share.
  void runOnce(Stage stage, int count);

private:
  [[gnu::noinline]] void execute(std::span<const Instruction> instructions, int count);

  const Tape* tape_;
  int lanes_;
  std::vector<double> registers_;
  double* first_;               ///< The first register, at the start of a cache line.
  std::vector<double*> places_; ///< Where each register's lanes are.
};

/// Enough lanes to hide the dispatch, and few enough for a tape's registers to stay in cache.
inline constexpr int machineWidth = 128;

extern template class Machine<1>;
extern template class Machine<2>;
extern template class Machine<machineWidth>;

} // namespace descent
