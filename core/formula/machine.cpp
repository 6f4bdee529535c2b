#include "formula/machine.hpp"

namespace descent {

template <int Width>
Machine<Width>::Machine(const Tape& tape, int inputCount, std::span<const double> constants)
    : tape_(&tape), registers_(static_cast<std::size_t>(tape.registerCount) * Width) {
  for (const auto& [place, value] : tape.literals) {
    std::fill_n(lanesOf(place), Width, value);
  }
  int index = inputCount - static_cast<int>(constants.size());
  for (const double constant : constants) {
    std::fill_n(input(index++), Width, constant);
  }
  runOnce(Stage::Fixed);
}

template <int Width> void Machine<Width>::runOnce(Stage stage, int count) {
  for (const auto& [op, result, a, b, c] : (*tape_)[stage].instructions) {
    *lanesOf(result) = compute(op, *lanesOf(a), *lanesOf(b), *lanesOf(c));
  }
  for (const int place : (*tape_)[stage].exports) {
    double* lanes = lanesOf(place);
    const double shared = *lanes;
    std::fill_n(lanes, count, shared);
  }
}

template <int Width> void Machine<Width>::execute(std::span<const Instruction> instructions, int count) {
  double* const registers = registers_.data();
  for (const Instruction& instruction : instructions) {
    double* const result = registers + std::ptrdiff_t{instruction.result} * Width;
    const double* const a = registers + std::ptrdiff_t{instruction.a} * Width;
    const double* const b = registers + std::ptrdiff_t{instruction.b} * Width;
    const double* const c = registers + std::ptrdiff_t{instruction.c} * Width;
    if constexpr (Width == 1) {
      *result = compute(instruction.op, *a, *b, *c);
    } else {
      const auto inStrides = [&](auto kernel) {
        // Whole strides, so that there is no scalar remainder. A result may share a register with an
        // operand, but never overlaps it otherwise, which the compiler cannot know.
        constexpr std::size_t stride = 8;
        const std::size_t padded = (static_cast<std::size_t>(count) + stride - 1) / stride * stride;
#ifdef __clang__
#pragma clang loop vectorize(assume_safety) interleave_count(4)
#endif
        for (std::size_t lane = 0; lane < padded; ++lane) {
          result[lane] = kernel(a[lane], b[lane], c[lane]);
        }
      };
      const auto oneByOne = [&](auto kernel) {
        for (int lane = 0; lane < count; ++lane) {
          result[lane] = kernel(a[lane], b[lane], c[lane]);
        }
      };
      withKernel(instruction.op, inStrides, oneByOne);
    }
  }
}

template class Machine<1>;
template class Machine<machineWidth>;

} // namespace descent
