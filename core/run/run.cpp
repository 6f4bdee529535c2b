#include "run/run.hpp"

#include "run/work.hpp"

namespace descent {
namespace {

Runner<1> startRunner(const Problem& problem, const Lane& lane, Stopping stopping) {
  return {problem, {&lane, 1}, stopping};
}

/// Few enough steps to replay within a frame, unless so many checkpoints would take too much memory.
int stepsBetweenCheckpoints(const Problem& problem, const RunSpec& spec, int steps) {
  constexpr double mostNumbers = 1e7;
  const auto numbers =
      static_cast<double>(500 + Runner<1>::numbersInLane(problem, spec) + (spec.batch ? problem.rowCount / 2 : 0));
  return std::max(affordable(workOfStep(problem, spec), 2, 1, std::max(256, steps / 64)),
                  static_cast<int>(std::min(numbers / mostNumbers, 1.0) * steps));
}

/// A column cannot hold a gap, so it ends at its first value that is not finite.
void appendIfUnbroken(std::vector<double>& column, std::size_t expectedSize, double value) {
  if (column.size() == expectedSize && std::isfinite(value)) {
    column.push_back(value);
  }
}

} // namespace

Run::Run(std::shared_ptr<const Problem> problem, RunSpec spec, std::span<const double> start, std::uint64_t seed,
         Stopping stopping, int lossEvery)
    : problem_(std::move(problem)), spec_(std::move(spec)), start_(start.begin(), start.end()), lossEvery_(lossEvery),
      runner_(startRunner(*problem_, {&spec_, start, seed}, stopping)),
      checkpointEvery_(stepsBetweenCheckpoints(*problem_, spec_, stopping.steps)),
      isSlowToReplay_(workOfStep(*problem_, spec_) * stopping.steps > 2e7), checkpoints_{runner_} {
  // Enough for most runs at once, without claiming much for one that may stop early.
  const std::size_t points = std::min<std::size_t>(stopping.steps + 1, (1U << 20U) / (start.size() + 6));
  history_.theta.reserve(points * start.size());
  history_.loss.reserve(points / lossEvery + 1);
  for (auto* column : {&history_.lr, &history_.epoch, &history_.lossEvaluations, &history_.gradientEvaluations,
                       &history_.hessianEvaluations, &history_.rowsTouched}) {
    column->reserve(points);
  }
  if (runner_.end(0).hasPoint) {
    recordPoint();
  }
}

bool Run::advance(int count) {
  const Step<1>& step = runner_.step();
  const auto beta = spec_.beta ? runner_.schedulable() : std::nullopt;
  for (; count > 0 && runner_.advance(); --count) {
    history_.lr.push_back(step.lr[0]);
    if (beta) {
      history_.beta.push_back(step.settings[*beta][0]);
    }
    for (unsigned flags = step.flags[0], flag = 0; flags != 0; flags >>= 1U, ++flag) {
      if ((flags & 1U) != 0) {
        history_.flagged[flag].push_back(runner_.stepsTaken());
      }
    }
    recordPoint();
    if (isSlowToReplay_) {
      keepIfDue(runner_);
    }
  }
  return status() == Status::Running;
}

inline void Run::recordPoint() {
  const Step<1>& step = runner_.step();
  for (const auto& coordinate : step.theta) {
    history_.theta.push_back(coordinate[0]);
  }
  const Cost spent = step.meter.spent(0);
  history_.epoch.push_back(static_cast<double>(runner_.stepsTaken()) / runner_.stepsPerEpoch());
  history_.lossEvaluations.push_back(spent.loss);
  history_.gradientEvaluations.push_back(spent.gradient);
  history_.hessianEvaluations.push_back(spent.hessian);
  history_.rowsTouched.push_back(spent.rows);
  if (stepsToNextLoss_-- > 0) {
    return;
  }
  stepsToNextLoss_ = lossEvery_ - 1;
  if (step.isBatched || problem_->validationRowCount > 0) {
    recordLosses();
  } else {
    history_.loss.push_back(step.loss[0]);
  }
}

void Run::recordLosses() {
  const std::size_t earlier = runner_.stepsTaken() / lossEvery_;
  appendIfUnbroken(history_.loss, earlier, runner_.fullLoss()[0]);
  if (problem_->validationRowCount > 0) {
    appendIfUnbroken(history_.validationLoss, earlier, runner_.lossOn({.validation = true})[0]);
  }
}

std::span<const double> Run::point(std::size_t index) const {
  return std::span(history_.theta).subspan(index * problem_->dimension(), problem_->dimension());
}

std::optional<Ending> Run::ending() const {
  if (status() == Status::Converged && !ending_) {
    ending_ = classify(*problem_, point(pointCount() - 1));
  }
  return ending_;
}

void Run::keepIfDue(const Runner<1>& runner) {
  if (std::cmp_equal(runner.stepsTaken(), checkpoints_.size() * checkpointEvery_)) [[unlikely]] {
    checkpoints_.push_back(runner);
  }
}

Runner<1> Run::rewindTo(int index) {
  Runner<1> replay = checkpoints_[std::min<std::size_t>(index / checkpointEvery_, checkpoints_.size() - 1)];
  while (replay.stepsTaken() < index && replay.advance()) {
    keepIfDue(replay);
  }
  return replay;
}

} // namespace descent
