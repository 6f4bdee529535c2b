#pragma once

#include "run/ending.hpp"
#include "run/runner.hpp"

#include <deque>

namespace descent {

/// A run so far, in columns. After k steps there are k + 1 points.
struct History {
  std::vector<double> theta;
  std::vector<double> loss;           ///< At every `lossEvery`th point.
  std::vector<double> validationLoss; ///< Likewise, where there is a validation set.
  std::vector<double> lr;             ///< For each step.
  std::vector<double> beta;           ///< For each step, where it follows a schedule.

  // Running totals, at each point.
  std::vector<double> epoch;
  std::vector<double> lossEvaluations;
  std::vector<double> gradientEvaluations;
  std::vector<double> hessianEvaluations;
  std::vector<double> rowsTouched;

  std::array<std::vector<double>, flagNames.size()> flagged; ///< The numbers of the steps with each flag.
};

/// One run and its history.
class Run {
public:
  Run(std::shared_ptr<const Problem> problem, RunSpec spec, std::span<const double> start, std::uint64_t seed,
      Stopping stopping, int lossEvery = 1);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  /// Takes up to `count` more steps. True while there may be more.
  bool advance(int count);

  [[nodiscard]] Status status() const { return runner_.end(0).status; }
  [[nodiscard]] std::optional<Ending> ending() const;
  /// The same, unless finding it would hold up a page.
  [[nodiscard]] std::optional<Ending> quickEnding() const {
    return problem_->axesWork() < 3e8 ? ending() : std::nullopt;
  }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] const RunSpec& spec() const { return spec_; }
  [[nodiscard]] std::span<const double> start() const { return start_; }
  [[nodiscard]] int lossEvery() const { return lossEvery_; }
  [[nodiscard]] int stepsTaken() const { return runner_.stepsTaken(); }
  [[nodiscard]] std::size_t pointCount() const { return history_.epoch.size(); }
  [[nodiscard]] std::span<const double> point(std::size_t index) const;

  /// The run as it stood at a point, replayed from the nearest checkpoint.
  [[nodiscard]] Runner<1> rewindTo(int index);

private:
  void recordPoint();
  void recordLosses();
  void keepIfDue(const Runner<1>& runner);

  std::shared_ptr<const Problem> problem_;
  RunSpec spec_;
  std::vector<double> start_;
  int lossEvery_;
  int stepsToNextLoss_ = 0;
  Runner<1> runner_;
  int checkpointEvery_;
  bool isSlowToReplay_; ///< If not, checkpoints are made only by replaying.
  std::deque<Runner<1>> checkpoints_;
  History history_;
  mutable std::optional<Ending> ending_; ///< Found when first needed.
};

} // namespace descent
