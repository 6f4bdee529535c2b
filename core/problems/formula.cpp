#include "base/text.hpp"
#include "formula/lower.hpp"
#include "problems/kinds.hpp"
#include "problems/problem.hpp"
#include "problems/program.hpp"

namespace descent {
namespace {

template <int W> class FormulaObjective final : public Objective<W> {
public:
  explicit FormulaObjective(Program& program) : machines_(program, W) {}

  void value(const Points<W>& theta, const Rows& /*rows*/, Lanes<W>& value) override {
    run(Product::Value, theta, [&](std::size_t) -> Lanes<W>& { return value; });
  }

  void gradient(const Points<W>& theta, const Rows& /*rows*/, Lanes<W>& value, Points<W>& gradient) override {
    run(Product::ValueAndGradient, theta,
        [&](std::size_t output) -> Lanes<W>& { return output == 0 ? value : gradient[output - 1]; });
  }

  void curvature(Curvature /*kind*/, const Points<W>& theta, const Rows& /*rows*/, Points<W>& matrix) override {
    auto& machine = prepare(Product::Hessian, theta);
    machine.run(Stage::First, this->lanesInUse);
    forEachMirrored(theta.size(), [&](auto entry, auto output) { matrix[entry] = Output(machine.output(output)); });
  }

  void useConstants(const Points<W>& constants) override {
    constants_ = &constants;
    isStale_.fill(!constants.empty());
  }

private:
  using Output = Eigen::Map<const Lanes<W>>;
  static constexpr int width = W == 1 ? 1 : machineWidth;

  Machine<width>& prepare(Product product, const Points<W>& theta) {
    auto& machine = machines_[product];
    for (std::size_t i = 0; i < theta.size(); ++i) {
      machine.readFrom(static_cast<int>(i), theta[i].data());
    }
    if (std::exchange(isStale_[std::to_underlying(product)], false)) [[unlikely]] {
      for (std::size_t i = 0; i < constants_->size(); ++i) {
        machine.readFrom(static_cast<int>(theta.size() + i), (*constants_)[i].data());
      }
      machine.run(Stage::Fixed, W);
    }
    return machine;
  }

  template <class Destination> void run(Product product, const Points<W>& theta, Destination destination) {
    auto& machine = prepare(product, theta);
    const std::size_t outputs = machine.outputCount();
    std::size_t direct = 0;
    for (std::size_t output = 0; W > 1 && output < outputs; ++output) {
      direct += machine.writeTo(output, Stage::First, destination(output).data()) ? 1 : 0;
    }
    machine.run(Stage::First, this->lanesInUse);
    for (std::size_t output = 0; direct < outputs && output < outputs; ++output) {
      if (machine.output(output) != destination(output).data()) {
        destination(output) = Output(machine.output(output));
      }
    }
  }

  Machines<width> machines_;
  const Points<W>* constants_ = nullptr;
  std::array<bool, 4> isStale_{}; ///< For each product, whether its machine has yet to see `constants_`.
};

class FormulaProblem final : public Problem {
public:
  explicit FormulaProblem(const FormulaSpec& spec)
      : Problem(spec.variables), program_(spec.variables.size(), 0, spec.constants) {
    // A constant keeps its value even where its name has a place in the variables' family.
    Names inputs = variables;
    std::ranges::replace_if(inputs, [&](const std::string& name) { return contains(spec.constantNames, name); }, "");
    inputs.insert(inputs.end(), spec.constantNames.begin(), spec.constantNames.end());
    const std::string advice = "The variables are " + listed(variables, "and") +
                               R"(; list others in "variables", or give it a value in "constants".)";
    program_.objective = lower(spec.syntax, program_.graph, inputs, advice);
    isQuadratic = program_.objective.node().degree <= 2;
    workInRow = 3.0 * program_.graph.size();
  }

  /// Work that depends on x alone is done once for a strip of columns, and on y alone once for its row.
  void fill(const Grid& grid, std::span<double> values) const override {
    std::vector<double> fixed(grid.base.begin() + 2, grid.base.end());
    fixed.insert(fixed.end(), program_.constants.begin(), program_.constants.end());
    std::vector<Stage> stages(program_.inputCount(), Stage::Fixed);
    stages[0] = Stage::First;
    stages[1] = Stage::Second;
    const Tape tape({&program_.objective, 1}, stages);
    Machine<machineWidth> machine(tape, program_.inputCount(), fixed);

    const std::size_t nx = grid.xs.size();
    for (std::size_t first = 0; first < nx; first += machineWidth) {
      const int count = static_cast<int>(std::min<std::size_t>(machineWidth, nx - first));
      std::copy_n(&grid.xs[first], count, machine.input(0));
      machine.run(Stage::First, count);
      for (std::size_t row = 0; row < grid.ys.size(); ++row) {
        *machine.input(1) = grid.ys[row];
        machine.runOnce(Stage::Second, count);
        machine.run(Stage::Both, count);
        std::copy_n(machine.output(0), count, &values[row * nx + first]);
      }
    }
  }

  [[nodiscard]] Fault diagnose(std::span<const double> theta, const Rows& /*rows*/,
                               std::span<const double> constants) const override {
    std::vector<double> inputs(theta.begin(), theta.end());
    std::ranges::copy(constants.empty() ? program_.constants : constants, std::back_inserter(inputs));
    return program_.tape(Product::ValueAndGradient).diagnose(inputs);
  }

  [[nodiscard]] Program* program() const override { return &program_; }

protected:
  [[nodiscard]] std::unique_ptr<Objective<1>> single() const override {
    return std::make_unique<FormulaObjective<1>>(program_);
  }

  [[nodiscard]] std::unique_ptr<Objective<blockWidth>> block() const override {
    return std::make_unique<FormulaObjective<blockWidth>>(program_);
  }

private:
  mutable Program program_; // Compiles its tapes on demand.
};

} // namespace

std::shared_ptr<const Problem> makeProblem(const FormulaSpec& spec) { return std::make_shared<FormulaProblem>(spec); }

} // namespace descent
