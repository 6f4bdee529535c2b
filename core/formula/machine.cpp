#include "formula/machine.hpp"

#include "base/each_lane.hpp"
#include "formula/transcendental.hpp"

#include <memory>

namespace descent {
namespace {

constexpr std::size_t cacheLine = 64;

double* aligned(std::vector<double>& numbers) {
  void* start = numbers.data();
  std::size_t room = numbers.size() * sizeof(double);
  return static_cast<double*>(std::align(cacheLine, sizeof(double), start, room));
}

[[gnu::always_inline]] inline void executePairs(std::span<const Instruction> instructions, double* registers) {
  for (const Instruction& instruction : instructions) {
    const double* const a = registers + std::ptrdiff_t{2} * instruction.a;
    const double* const b = registers + std::ptrdiff_t{2} * instruction.b;
    const double* const c = registers + std::ptrdiff_t{2} * instruction.c;
    const auto both = [&](auto kernel) { return std::array{kernel(a[0], b[0], c[0]), kernel(a[1], b[1], c[1])}; };
    const auto apart = [&](auto /*kernel*/) {
      return std::array{computeApart(instruction.op, a[0], b[0], c[0]), computeApart(instruction.op, a[1], b[1], c[1])};
    };
    std::ranges::copy(withKernel(instruction.op, both, apart), registers + std::ptrdiff_t{2} * instruction.result);
  }
}

} // namespace

template <int Width>
Machine<Width>::Machine(const Tape& tape, int inputCount, std::span<const double> constants, int lanes)
    : tape_(&tape), lanes_(lanes),
      registers_(static_cast<std::size_t>(tape.registerCount) * lanes + cacheLine / sizeof(double)),
      first_(aligned(registers_)), places_(tape.registerCount) {
  for (int place = 0; place < tape.registerCount; ++place) {
    std::ignore = input(place);
  }
  for (const auto& [place, value] : tape.literals) {
    std::fill_n(places_[place], lanes, value);
  }
  int index = inputCount - static_cast<int>(constants.size());
  for (const double constant : constants) {
    std::fill_n(places_[index++], lanes, constant);
  }
  runOnce(Stage::Fixed, lanes);
}

template <int Width> void Machine<Width>::runOnce(Stage stage, int count) {
  for (const auto& [op, result, a, b, c] : (*tape_)[stage].instructions) {
    *places_[result] = computeApart(op, *places_[a], *places_[b], *places_[c]);
  }
  if constexpr (Width > 1) {
    for (const int place : (*tape_)[stage].exports) {
      double* const lanes = places_[place];
      eachLane<Width>(count, [lanes, shared = *lanes](std::size_t lane) { lanes[lane] = shared; });
    }
  }
}

template <int Width> void Machine<Width>::execute(std::span<const Instruction> instructions, int count) {
  if constexpr (Width == 1) {
    double* const registers = first_;
    for (const auto& [op, result, a, b, c] : instructions) {
      registers[result] = compute(op, registers[a], registers[b], registers[c]);
    }
  } else if constexpr (Width == 2) {
    executePairs(instructions, first_);
  } else {
    double* const* const places = places_.data();
    for (auto next = instructions.begin(); next != instructions.end();) {
      const Instruction& instruction = *next++;
      double* const result = places[instruction.result];
      const double* const a = places[instruction.a];
      const double* const b = places[instruction.b];
      const double* const c = places[instruction.c];
      if (isWave(instruction.op)) {
        std::array<double, Width> unwanted;
        const bool isSine = instruction.op == Op::Sin;
        const bool isPair = isSine && next != instructions.end() && next->op == Op::Cos && next->a == instruction.a &&
                            instruction.result != instruction.a;
        double* const other = isPair ? places[next++->result] : unwanted.data();
        findWaves(a, count, isSine ? result : other, isSine ? other : result);
        continue;
      }
      const auto inStrides = [&](auto kernel) {
        eachLane(count, [&](std::size_t lane) { result[lane] = kernel(a[lane], b[lane], c[lane]); });
      };
      // The C library's functions take so long that finding each again for each lane costs nothing.
      const auto oneByOne = [&](auto /*kernel*/) {
#pragma GCC unroll 1
        for (int lane = 0; lane < count; ++lane) {
          result[lane] = computeApart(instruction.op, a[lane], b[lane], c[lane]);
        }
      };
      switch (instruction.op) {
      case Op::Exp: findExponentials(a, count, result); break;
      case Op::Decay: findDecays(a, count, result); break;
      case Op::Log: findLogarithms(a, count, result); break;
      case Op::LogAddExp: findLogsOfSums(a, b, c, count, result); break;
      default: withKernel(instruction.op, inStrides, oneByOne);
      }
    }
  }
}

template class Machine<1>;
template class Machine<2>;
template class Machine<machineWidth>;

} // namespace descent
