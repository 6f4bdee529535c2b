#pragma once

#include "formula/machine.hpp"
#include "methods/common.hpp"
#include "methods/typed_rule.hpp"

namespace descent::rules {

/// Follows a `TypedRule`, which has this description with its own settings, memory and lines.
struct Custom {
  static constexpr std::array rule{takeGradient,
                                   RuleLine{"theta = theta - lr g", "the default; replace it with your own"}};
  static constexpr MethodInfo info{
      .key = "custom",
      .name = "Your own rule",
      .family = "Write it yourself",
      .summary =
          "A few assignments, from theta, g, lr, t and loss. What is read before it is set is remembered, from 0.",
      .source = "Other names are settings; grad(p), dot(a, b) and norm(a) are there too",
      .rule = rule,
      .isTyped = true,
  };

  using Source = TypedRule::Source;
  using Result = TypedRule::Result;

  /// One run puts its coordinates in a machine's lanes: two at a time, unless it has this many.
  static constexpr std::size_t manyCoordinates = 8;

  struct Machines {
    const TypedRule* rule = nullptr;
    std::vector<std::unique_ptr<Machine<2>>> narrow;
    std::vector<std::unique_ptr<Machine<machineWidth>>> wide;
  };

  template <int W>
  [[gnu::always_inline]] static const Lanes<W>* lanesOf(Step<W>& step, const Source& source, const Lanes<W>& time) {
    switch (source.kind) {
    case Source::Kind::Theta: return step.theta.data();
    case Source::Kind::Gradient: return step.gradientHere.data();
    case Source::Kind::Loss: return &step.loss;
    case Source::Kind::Time: return &time;
    case Source::Kind::StepSize: return &step.lr;
    case Source::Kind::Setting: return &step.settings[source.index];
    default: return step.memory[source.index].data();
    }
  }

  /// A machine's lanes are runs; or for one run, `count` of its coordinates.
  template <int Width> static void copy(const double* from, int count, double* to) {
    if constexpr (Width <= 2) {
      to[0] = from[0];
      to[count - 1] = from[count - 1];
    } else {
      eachLane(count - count % 8, [&](std::size_t lane) { to[lane] = from[lane]; });
      for (int lane = count - count % 8; lane < count; ++lane) {
        to[lane] = from[lane];
      }
    }
  }

  /// Work on scalars, such as βᵗ, is done once if every lane would get the same.
  template <int W, int Width>
  static void runScalars(Step<W>& step, const TypedRule::Pass& pass, Machine<Width>& machine, int count,
                         const Lanes<W>& time) {
    std::int64_t differences = 0;
    for (const auto& [input, source] : pass.scalars) {
      const double* lanes = lanesOf(step, source, time)->data();
      std::fill_n(machine.input(input), 2, lanes[0]);
      eachLane<W>(count, [&](int lane) {
        differences |= std::bit_cast<std::int64_t>(lanes[lane]) ^ std::bit_cast<std::int64_t>(lanes[0]);
      });
    }
    if (Width > 2 && differences == 0) {
      machine.runOnce(Stage::First, count);
      return;
    }
    for (const auto& [input, source] : pass.scalars) {
      if constexpr (W > 1) {
        copy<Width>(lanesOf(step, source, time)->data(), count, machine.input(input));
      }
    }
    machine.run(Stage::First, count);
  }

  template <int W, int Width>
  [[gnu::noinline]] static void runPass(Step<W>& step, const TypedRule::Pass& pass, Machine<Width>& machine,
                                        std::size_t thetaSlot) {
    constexpr bool isAcross = W == 1;
    const std::size_t size = step.theta.size();
    const int lanes = W == 1 ? 1 : (step.lanesInUse + 7) / 8 * 8;
    const Lanes<W> time = Lanes<W>::Constant(step.t);
    runScalars(step, pass, machine, isAcross ? static_cast<int>(std::min<std::size_t>(size, Width)) : lanes, time);

    const Result& last = pass.last;
    const auto written =
        std::span(pass.vectorSlots).first(step.isTraced() ? pass.vectorSlots.size() : pass.keptVectors);
    const bool isSum = last.kind == Result::Kind::Sum || last.kind == Result::Kind::Norm;
    Lanes<W>& total = step.memory[last.slot][0];
    if (isSum) {
      total.setZero();
    }
    for (std::size_t first = 0; first < size; first += isAcross ? Width : 1) {
      const int count = isAcross ? static_cast<int>(std::min<std::size_t>(size - first, Width)) : lanes;
      for (const auto& [input, source] : pass.vectors) {
        copy<Width>(lanesOf(step, source, time)[first].data(), count, machine.input(input));
      }
      machine.run(Stage::Both, count);
      for (const auto& [output, slot] : written) {
        copy<Width>(machine.output(output), count, (slot == thetaSlot ? step.next : step.memory[slot])[first].data());
      }
      for (int lane = 0; isSum && lane < count; ++lane) {
        total[isAcross ? 0 : lane] += machine.output(machine.outputCount() - 1)[lane];
      }
    }
    for (const auto& [output, slot] : pass.scalarSlots) {
      copy<W>(machine.output(output), lanes, step.memory[slot][0].data());
    }
    if (last.kind == Result::Kind::Norm) {
      total = total.sqrt();
    }
  }

  [[gnu::cold]] static Machines& machinesFor(std::shared_ptr<void>& workspace, const TypedRule& typed, bool isNarrow) {
    const auto machines = std::make_shared<Machines>(&typed);
    for (const TypedRule::Pass& pass : typed.passes) {
      const int inputs = static_cast<int>(pass.scalars.size() + pass.vectors.size());
      if (isNarrow) {
        machines->narrow.push_back(std::make_unique<Machine<2>>(pass.tape, inputs, std::span<const double>()));
      } else {
        machines->wide.push_back(std::make_unique<Machine<machineWidth>>(pass.tape, inputs, std::span<const double>()));
      }
    }
    workspace = machines;
    return *machines;
  }

  template <int W> static void update(Step<W>& step) {
    const auto& typed = static_cast<const TypedRule&>(*step.method);
    const bool isNarrow = W == 1 && step.theta.size() < manyCoordinates;
    auto* kept = static_cast<Machines*>(step.workspace.get());
    Machines& machines = kept != nullptr && kept->rule == &typed ? *kept : machinesFor(step.workspace, typed, isNarrow);
    if (typed.readsGradient || typed.readsLoss) {
      step.meter.charge({.loss = typed.readsLoss ? 1.0 : 0.0, .gradient = typed.readsGradient ? 1.0 : 0.0});
    }
    for (std::size_t index = 0; index < typed.passes.size(); ++index) {
      const TypedRule::Pass& pass = typed.passes[index];
      if constexpr (W == 1) {
        if (isNarrow) {
          runPass(step, pass, *machines.narrow[index], typed.thetaSlot);
        }
      }
      if (!isNarrow) {
        runPass(step, pass, *machines.wide[index], typed.thetaSlot);
      }
      if (index + 1 < typed.passes.size() && pass.last.slot >= typed.thetaSlot) {
        step.memory[typed.thetaSlot] = step.next;
      }
      if (const Result& last = pass.last; last.kind == Result::Kind::Gradient) {
        step.probe = step.memory[last.slot];
        step.memory[last.slot] = step.gradientAtProbe();
        step.note(Role::Probe, "gradient taken here", step.probe);
        step.note(Role::ProbeGradient, "", step.probeGradient);
      }
    }
    for (std::size_t line = 0; step.isTraced() && line < typed.lineSlots.size(); ++line) {
      const std::size_t slot = typed.lineSlots[line];
      step.note(Role::Line, "", slot == typed.thetaSlot ? step.next : step.memory[slot]);
    }
  }
};

} // namespace descent::rules
