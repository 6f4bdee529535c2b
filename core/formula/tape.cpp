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
    // The graph may hold inputs that only its other tapes have.
    if (node.op == Op::Input && node.value < static_cast<double>(inputStages.size())) {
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

} // namespace descent
