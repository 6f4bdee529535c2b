#include "formula/tape.hpp"

#include <algorithm>

namespace descent {

void Tape::compile(Stage stage) const {
  // Finding what is kept takes time in the square of this.
  constexpr std::size_t mostInstructions = 2000;
  const auto& [instructions, exports, runs, passes] = (*this)[stage];
  if (makeKernel == nullptr || instructions.size() > mostInstructions) {
    return;
  }
  Stretch stretch{.isUniform = std::vector<bool>(registerCount)};
  for (const auto& [place, value] : literals) {
    stretch.isUniform[place] = true;
  }
  const auto isReadFrom = [&](std::size_t first, std::size_t writer) {
    const int place = instructions[writer].result;
    for (std::size_t index = writer + 1; index < instructions.size(); ++index) {
      const auto& [op, result, a, b, c] = instructions[index];
      if (index >= first && (a == place || b == place || c == place)) {
        return true;
      }
      if (result == place) {
        return false;
      }
    }
    return std::ranges::contains(exports, place);
  };
  for (std::size_t first = 0, last = 0; first < instructions.size(); first = last) {
    const bool isPlain = isArithmetic(instructions[first].op);
    while (last < instructions.size() && isArithmetic(instructions[last].op) == isPlain) {
      ++last;
    }
    stretch.instructions = std::span(instructions).subspan(first, last - first);
    stretch.isKept.clear();
    for (std::size_t index = first; index < last; ++index) {
      stretch.isKept.push_back(isReadFrom(last, index));
    }
    passes.push_back({stretch.instructions, isPlain && last > first + 1 ? makeKernel(stretch) : nullptr});
  }
}

} // namespace descent
