#include "base/pair.hpp"
#include "base/text.hpp"
#include "formula/lower.hpp"
#include "formula/stable.hpp"
#include "problems/data.hpp"
#include "problems/program.hpp"

#include <tuple>

namespace descent {
namespace {

/// Row r is added to running sum r mod 4. That hides the latency of addition, and is the same order
/// whether the machine's lanes are rows or runs.
constexpr std::size_t runningSums = 4;

template <int W> class FitObjective final : public Objective<W> {
public:
  FitObjective(const FitSpec& spec, Program& program)
      : spec_(spec), program_(program), byRows_(program), byRuns_(program, W, true) {}

  void value(const Points<W>& theta, const Rows& rows, Lanes<W>& value) override {
    reduce(Product::Value, theta, rows);
    total(0, value);
  }

  void gradient(const Points<W>& theta, const Rows& rows, Lanes<W>& value, Points<W>& gradient) override {
    reduce(Product::ValueAndGradient, theta, rows);
    total(0, value);
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      total(i + 1, gradient[i]);
    }
  }

  void curvature(Curvature kind, const Points<W>& theta, const Rows& rows, Points<W>& matrix) override {
    reduce(kind == Curvature::Hessian ? Product::Hessian : Product::GaussNewton, theta, rows);
    forEachMirrored(theta.size(), [&](auto entry, auto output) { total(output, matrix[entry]); });
  }

private:
  using Wide = Machine<machineWidth>;

  void total(std::size_t output, Lanes<W>& result) const {
    const Lanes<W>* sums = &sums_[output * runningSums];
    eachLane<W>(this->lanesInUse, [&, divisor = divisor_](int lane) {
      result[lane] = ((sums[0][lane] + sums[1][lane]) + (sums[2][lane] + sums[3][lane])) / divisor;
    });
  }

  void reduce(Product product, const Points<W>& theta, const Rows& rows) {
    const Columns& columns = columnsFor(spec_, rows);
    const std::size_t count = countOf(columns, rows);
    divisor_ = (spec_.sumsRows ? 1 : static_cast<double>(count)) /
               (rows.indices != nullptr ? rows.weight : rows.weight * spec_.rowWeight);
    // Rows in lanes are read where they lie, but each run then repeats any work on the data alone.
    const bool suitsRows =
        W == 1 ? count > 2
               : count >= machineWidth && rows.indices == nullptr &&
                     (this->lanesInUse < 16 || program_.tape(product)[Stage::Second].instructions.empty());
    if (!suitsRows) {
      addWithRunsInLanes(clear(byRuns_[product]), theta, columns, rows, count);
      return;
    }
    Wide& machine = clear(byRows_[product]);
    for (int lane = 0; lane < (W == 1 ? 1 : this->lanesInUse); ++lane) {
      for (std::size_t i = 0; i < theta.size(); ++i) {
        *machine.input(static_cast<int>(i)) = theta[i][lane];
      }
      addWithRowsInLanes(machine, lane, columns, rows, count);
    }
  }

  template <int Width> Machine<Width>& clear(Machine<Width>& machine) {
    sums_.resize(machine.outputCount() * runningSums);
    for (Lanes<W>& sum : sums_) {
      sum.setZero();
    }
    return machine;
  }

  template <int Width> [[nodiscard]] double* columnInput(Machine<Width>& machine, std::size_t column) const {
    return machine.input(static_cast<int>(spec_.parameters.size() + column));
  }

  void addWithRowsInLanes(Wide& machine, int lane, const Columns& columns, const Rows& rows, std::size_t count) {
    machine.runOnce(Stage::First, static_cast<int>(std::min<std::size_t>(count, machineWidth)));
    for (std::size_t first = 0; first < count; first += machineWidth) {
      const std::size_t lanes = std::min<std::size_t>(machineWidth, count - first);
      for (std::size_t column = 0; column < columns.size(); ++column) {
        double* input = columnInput(machine, column);
        if (rows.indices == nullptr && lanes % Wide::stride == 0) {
          machine.readFrom(static_cast<int>(spec_.parameters.size() + column), &columns[column][first]);
        } else if (rows.indices == nullptr) {
          std::copy_n(&columns[column][first], lanes, input);
        } else {
          std::transform(rows.indices + first, rows.indices + first + lanes, input,
                         [&](std::uint32_t row) { return columns[column][row]; });
        }
      }
      machine.run(Stage::Second, static_cast<int>(lanes));
      machine.run(Stage::Both, static_cast<int>(lanes));
      for (std::size_t output = 0; output < machine.outputCount(); ++output) {
        addRows(machine.output(output), lanes, &sums_[output * runningSums], lane);
      }
    }
  }

  static void addRows(const double* values, std::size_t count, Lanes<W>* sums, int lane) {
    // Named one by one, so that they stay in registers.
    static_assert(runningSums == 4);
    auto [a, b, c, d] = std::tuple(sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane]);
    std::size_t row = 0;
    for (; row + runningSums <= count; row += runningSums) {
      a += values[row];
      b += values[row + 1];
      c += values[row + 2];
      d += values[row + 3];
    }
    std::tie(sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane]) = std::tuple(a, b, c, d);
    for (; row < count; ++row) {
      sums[row % runningSums][lane] += values[row];
    }
  }

  template <int Width>
  void addWithRunsInLanes(Machine<Width>& machine, const Points<W>& theta, const Columns& columns, const Rows& rows,
                          std::size_t count) {
    for (std::size_t i = 0; i < theta.size(); ++i) {
      machine.readFrom(static_cast<int>(i), theta[i].data());
    }
    const int lanes = W == 1 ? 1 : this->lanesInUse;
    const std::size_t outputs = machine.outputCount();
    const int firstSum = program_.inputCount();
    machine.run(Stage::First, lanes);
    for (std::size_t position = 0; position < count; ++position) {
      if (W > 1 && rows.laneStride != 0) {
        gather(machine, columns, rows.indices + position, rows.laneStride);
        machine.run(Stage::Second, lanes);
      } else {
        for (std::size_t column = 0; column < columns.size(); ++column) {
          *columnInput(machine, column) = columns[column][rows.at(position)];
        }
        W > 1 ? machine.runOnce(Stage::Second, lanes) : machine.run(Stage::Second, lanes);
      }
      for (std::size_t output = 0; output < outputs; ++output) {
        double* sum = sums_[output * runningSums + position % runningSums].data();
        machine.readFrom(firstSum + static_cast<int>(output), sum);
        machine.writeTo(output, Stage::Both, sum);
      }
      machine.run(Stage::Both, lanes);
      for (std::size_t output = 0; W == 1 && output < outputs; ++output) {
        sums_[output * runningSums + position % runningSums][0] = *machine.output(output);
      }
    }
  }

  /// Gives each lane its own row, two columns at a time.
  template <int Width>
  [[gnu::noinline]] void gather(Machine<Width>& machine, const Columns& columns, const std::uint32_t* indices,
                                std::size_t stride) const {
    for (std::size_t first = 0; first < columns.size(); first += 2) {
      const std::size_t second = std::min(first + 1, columns.size() - 1);
      const auto [left, right] = std::pair(columns[first].data(), columns[second].data());
      const auto [toLeft, toRight] = std::pair(columnInput(machine, first), columnInput(machine, second));
      const std::uint32_t* index = indices;
      const std::size_t last = this->lanesInUse - 1;
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < last; lane += 2, index += 2 * stride) {
        const auto [row, next] = std::pair(index[0], index[stride]);
        setPair(toLeft + lane, Pair{left[row], left[next]});
        setPair(toRight + lane, Pair{right[row], right[next]});
      }
      toLeft[last] = left[indices[last * stride]];
      toRight[last] = right[indices[last * stride]];
    }
  }

  const FitSpec& spec_;
  Program& program_;
  Machines<machineWidth> byRows_;
  Machines<W == 1 ? 1 : machineWidth> byRuns_;
  Points<W> sums_;
  double divisor_ = 1;
};

class FitProblem final : public Problem {
public:
  explicit FitProblem(FitSpec spec)
      : Problem(spec.parameters), spec_(std::move(spec)), program_(dimension(), spec_.training.size(), {}) {
    Names inputs = variables;
    inputs.insert(inputs.end(), spec_.features.begin(), spec_.features.end());
    const std::string advice = "It is neither a parameter (" + listed(variables, "or") + ") nor a column of the data.";
    const Term p = program_.prediction = lower(spec_.model, program_.graph, inputs, advice);
    const Term y = program_.graph.input(static_cast<int>(inputs.size()));
    isLeastSquares = spec_.loss != Loss::Logistic;
    program_.lossCurvature = spec_.loss == Loss::Squared ? 2 : 1;
    // For y of 0 or 1, softplus(±p) is log(1 + eᵖ) − yp without its cancellation.
    program_.objective =
        isLeastSquares ? (program_.lossCurvature / 2) * make(Op::Square, p - y) : stable::softplus((1 - 2 * y) * p);
    isQuadratic = program_.objective.node().degree <= 2;
    countRows(*this, spec_);
    workInRow = 0.4 * program_.graph.size();
  }

  [[nodiscard]] Fault diagnose(std::span<const double> theta, const Rows& rows,
                               std::span<const double> /*constants*/) const override {
    const Tape& tape = program_.tape(Product::ValueAndGradient);
    const Columns& columns = columnsFor(spec_, rows);
    std::vector<double> inputs(theta.begin(), theta.end());
    for (std::size_t position = 0; position < countOf(columns, rows); ++position) {
      inputs.resize(theta.size());
      for (const auto& column : columns) {
        inputs.push_back(column[rows.at(position)]);
      }
      if (tape.diagnose(inputs) == Fault::Undefined) {
        return Fault::Undefined;
      }
    }
    return Fault::Overflow;
  }

  [[nodiscard]] std::shared_ptr<const Problem> thinned(std::size_t count) const override {
    return rowCount > count ? thinnedProblem(spec_, count) : nullptr;
  }

  [[nodiscard]] Program* program() const override { return &program_; }

protected:
  [[nodiscard]] std::unique_ptr<Objective<1>> single() const override {
    return std::make_unique<FitObjective<1>>(spec_, program_);
  }

  [[nodiscard]] std::unique_ptr<Objective<blockWidth>> block() const override {
    return std::make_unique<FitObjective<blockWidth>>(spec_, program_);
  }

private:
  FitSpec spec_;
  mutable Program program_; // Compiles its tapes on demand.
};

} // namespace

std::shared_ptr<const Problem> makeProblem(FitSpec spec) { return std::make_shared<FitProblem>(std::move(spec)); }

} // namespace descent
