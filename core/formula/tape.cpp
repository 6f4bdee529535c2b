#include "formula/tape.hpp"

#include <algorithm>

namespace descent {
namespace {

/// A node of the graph on its way to becoming an instruction.
struct Plan {
  Op op = Op::Literal;
  std::array<NodeId, 3> operands{noNode, noNode, noNode};
  unsigned stage = 0;
  int uses = 0;
  bool exported = false;
  bool isOutput = false;
  int place = -1;
  std::array<NodeId, 2> waves{noNode, noNode}; ///< Its sine and its cosine, where they are needed.
};

std::vector<Plan> planNodes(const Graph& graph, std::span<const Term> results, std::span<const Stage> inputStages) {
  std::vector<Plan> plans(std::ranges::max(results, {}, &Term::id).id + 1);
  for (NodeId id = 0; std::cmp_less(id, plans.size()); ++id) {
    const Node& node = graph[id];
    Plan& plan = plans[id];
    plan.op = node.op;
    plan.operands = node.operands;
    if (node.op == Op::Min || node.op == Op::Max) {
      plan.operands[2] = noNode; // Only derivatives need it.
    }
    if (node.op == Op::Input) {
      plan.stage = std::to_underlying(inputStages[static_cast<std::size_t>(node.value)]);
    }
    for (const NodeId operand : plan.operands) {
      plan.stage |= operand == noNode ? 0 : plans[operand].stage;
    }
  }
  for (const Term result : results) {
    ++plans[result.id].uses;
    plans[result.id].exported = true;
  }
  for (auto plan = plans.rbegin(); plan != plans.rend(); ++plan) {
    for (const NodeId operand : plan->operands) {
      if (plan->uses > 0 && operand != noNode) {
        ++plans[operand].uses;
        plans[operand].exported |= plans[operand].stage != plan->stage;
      }
    }
  }
  return plans;
}

bool isPrivate(const Plan& plan, Op op) { return plan.op == op && plan.uses == 1 && !plan.exported; }

/// Merges a product into the sum that alone uses it.
void fuseProduct(std::vector<Plan>& plans, Plan& user) {
  for (const std::size_t side : {1U, 0U}) {
    Plan& product = plans[user.operands[side]];
    if (!isPrivate(product, Op::Mul) && !isPrivate(product, Op::Square)) {
      continue;
    }
    const NodeId factor = product.operands[product.op == Op::Mul ? 1 : 0];
    plans[factor].uses += product.op == Op::Square ? 1 : 0;
    product.uses = 0;
    user.operands = {product.operands[0], factor, user.operands[1 - side]};
    const Op difference = side == 0 ? Op::MulSub : Op::SubMul;
    user.op = user.op == Op::Add ? Op::MulAdd : difference;
    return;
  }
}

/// Merges into `user` operations that it alone uses. Each saves a pass over the lanes.
void fuse(std::vector<Plan>& plans, Plan& user) {
  Plan& first = plans[user.operands[0]];
  if (user.op == Op::Add || user.op == Op::Sub) {
    fuseProduct(plans, user);
  } else if (user.op == Op::Exp && isPrivate(first, Op::Neg) && isPrivate(plans[first.operands[0]], Op::Abs)) {
    Plan& size = plans[first.operands[0]];
    user.op = Op::Decay;
    user.operands = size.operands;
    first.uses = size.uses = 0;
  }
}

/// Reuses registers as soon as they are dead, so that a tape's lanes stay in the fastest cache.
class Allocator {
public:
  Allocator(std::vector<Plan>& plans, int& registerCount, int spare)
      : plans_(plans), registerCount_(registerCount), spare_(spare) {}

  /// The sine and cosine of one angle go side by side, so that a machine can find both at once.
  void emit(Plan& plan, std::vector<Instruction>& instructions) {
    if (!isWave(plan.op)) {
      instructions.push_back(place(plan));
    } else if (plan.place < 0) {
      for (const NodeId wave : plans_[plan.operands[0]].waves) {
        if (wave != noNode) {
          instructions.push_back(place(plans_[wave]));
        }
      }
    }
  }

private:
  Instruction place(Plan& plan) {
    std::array<int, 3> places{spare_, spare_, spare_};
    for (std::size_t index = 0; index < places.size(); ++index) {
      if (plan.operands[index] != noNode) {
        places[index] = read(plans_[plan.operands[index]]);
      }
    }
    if (plan.exported || free_.empty()) {
      plan.place = registerCount_++;
    } else {
      plan.place = free_.back();
      free_.pop_back();
    }
    return {plan.op, plan.place, places[0], places[1], places[2]};
  }

  int read(Plan& operand) {
    if (--operand.uses == 0 && !operand.exported && operand.op != Op::Input && operand.op != Op::Literal) {
      free_.push_back(operand.place);
    }
    return operand.place;
  }

  std::vector<Plan>& plans_;
  int& registerCount_;
  int spare_;
  std::vector<int> free_;
};

/// A value, and whether it left the range of doubles on the way: infinite, or 0 by underflow.
struct Traced {
  double value = 0;
  Fault fault = Fault::None;
};

bool mayUnderflow(Op op, double a, double b) {
  return op == Op::Exp || op == Op::Decay || op == Op::Sigmoid ||
         (a != 0 && (op == Op::Square || op == Op::Pow || op == Op::Div || (op == Op::Mul && b != 0)));
}

bool hasPole(Op op, double a, double b) {
  switch (op) {
  case Op::Div: return b == 0;
  case Op::Log:
  case Op::Log2:
  case Op::Log10:
  case Op::Pow:
  case Op::OddPow:
  case Op::EvenPow: return a == 0;
  default: return false;
  }
}

Traced trace(Op op, Traced a, Traced b, Traced c) {
  const double value = computeApart(op, a.value, b.value, c.value);
  const Fault inherited = std::max({a.fault, b.fault, c.fault});
  if (std::isfinite(value)) {
    const bool underflowed = value == 0 && (inherited == Fault::Overflow || mayUnderflow(op, a.value, b.value));
    return {value, underflowed ? Fault::Overflow : Fault::None};
  }
  if (inherited != Fault::None) {
    return {value, inherited};
  }
  const bool fused = op == Op::MulAdd || op == Op::MulSub || op == Op::SubMul;
  return {value, hasPole(op, a.value, b.value) || (std::isnan(value) && !fused) ? Fault::Undefined : Fault::Overflow};
}

} // namespace

Tape::Tape(std::span<const Term> results, std::span<const Stage> inputStages)
    : registerCount(static_cast<int>(inputStages.size()) + 1) {
  const Graph& graph = *results[0].graph;
  std::vector<Plan> plans = planNodes(graph, results, inputStages);
  for (Plan& plan : plans) {
    if (plan.uses > 0 && plan.operands[0] != noNode) {
      fuse(plans, plan);
    }
  }
  for (NodeId id = 0; std::cmp_less(id, plans.size()); ++id) {
    if (const Plan& plan = plans[id]; plan.uses > 0 && isWave(plan.op)) {
      plans[plan.operands[0]].waves[plan.op == Op::Sin ? 0 : 1] = id;
    }
  }
  // Operands that an operation lacks read a spare register, which is always 0.
  const int spare = static_cast<int>(inputStages.size());
  literals.emplace_back(spare, 0);
  Allocator allocator(plans, registerCount, spare);
  for (unsigned stage = 0; stage < sections.size(); ++stage) {
    for (NodeId id = 0; std::cmp_less(id, plans.size()); ++id) {
      Plan& plan = plans[id];
      if (plan.uses == 0 || plan.stage != stage) {
        continue;
      }
      if (plan.op == Op::Input) {
        plan.place = static_cast<int>(graph[id].value);
      } else if (plan.op == Op::Literal) {
        plan.place = registerCount++;
        literals.emplace_back(plan.place, graph[id].value);
      } else {
        allocator.emit(plan, sections[stage].instructions);
      }
      if (plan.exported) {
        sections[stage].exports.push_back(plan.place);
      }
    }
  }
  for (const Term result : results) {
    Plan& plan = plans[result.id];
    const bool isComputed = plan.operands[0] != noNode && !std::exchange(plan.isOutput, true);
    soleWriters.push_back(isComputed ? std::optional(static_cast<Stage>(plan.stage)) : std::nullopt);
    outputs.push_back(plan.place);
  }
}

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

Fault Tape::diagnose(std::span<const double> inputs) const {
  std::vector<Traced> registers(registerCount);
  std::ranges::transform(inputs, registers.begin(), [](double value) { return Traced{value}; });
  for (const auto& [place, value] : literals) {
    registers[place] = {value};
  }
  for (const Section& section : sections) {
    for (const auto& [op, result, a, b, c] : section.instructions) {
      registers[result] = trace(op, registers[a], registers[b], registers[c]);
    }
  }
  // The value comes first among the outputs, and its fault explains any in its derivatives.
  const auto broken = std::ranges::find_if(outputs, [&](int place) { return !std::isfinite(registers[place].value); });
  return broken == outputs.end() ? Fault::None : registers[*broken].fault;
}

} // namespace descent
