#pragma once

#include "methods/step.hpp"
#include "problems/evaluate.hpp"
#include "run/batches.hpp"

namespace descent {

/// The one run loop, over up to W lanes in step with each other. A copy is a checkpoint.
template <int W> class Runner {
public:
  /// Where a lane stopped.
  struct End {
    Status status = Status::Running;
    int steps = 0;
    bool hasPoint = true; ///< False if even the start was no good.
    double loss = 0;      ///< On the rows of its last step. It means nothing if the lane failed.
  };

  /// The problem and the lanes' specs must outlive the runner.
  [[gnu::cold]] Runner(const Problem& problem, std::span<const Lane> lanes, Stopping stopping);

  /// A runner with no lanes yet. Several can take turns with one `objective`, calling `resume` as they do.
  [[gnu::cold]] Runner(const Problem& problem, std::shared_ptr<Objective<W>> objective);

  /// About how many numbers each lane of this run holds.
  static std::size_t numbersInLane(const Problem& problem, const RunSpec& spec);

  /// Starts new lanes in the memory of the old.
  [[gnu::cold]] void restart(std::span<const Lane> lanes, Stopping stopping);
  void resume();

  /// Moves a running lane of `from`, which has taken as many steps, into a `lane` that has stopped.
  void adopt(int lane, Runner& from, int source);

  /// Takes a step in every lane that can. False once no lane has taken one.
  bool advance();

  /// As `advance`, while lane 0 gives an account of its step.
  [[gnu::cold]] bool advance(Trace& trace);

  [[nodiscard]] LaneSet running() const { return running_; }
  [[nodiscard]] int stepsTaken() const { return taken_; }
  [[nodiscard]] int stepsPerEpoch() const { return stepsPerEpoch_; }
  [[nodiscard]] const End& end(int lane) const { return ends_[lane]; }
  [[nodiscard]] const Points<W>& lastGoodPoints() const { return lastGood_; }

  /// The state of lanes that are still running, and the last step they took.
  [[nodiscard]] const Step<W>& step() const { return step_; }
  [[nodiscard]] Rows rows() const { return batches_ ? batches_->rows() : Rows{}; }

  // These are for display, and cost the run nothing.
  [[nodiscard]] Lanes<W> fullLoss() const { return batches_ ? lossOn({}) : step_.loss; }
  [[nodiscard]] Lanes<W> lossOn(const Rows& rows) const;
  /// The loss on all rows at `lastGoodPoints`, for `lanes` at least.
  [[nodiscard]] Lanes<W> fullLossAtEnds(LaneSet lanes) const;

  /// The index of the method's setting that takes a schedule, if it has one.
  [[nodiscard]] std::optional<std::size_t> schedulable() const { return schedulable_; }

private:
  [[gnu::noinline]] void configure(std::span<const Lane> lanes);
  [[nodiscard, gnu::cold]] bool mayFailInFirstLane();
  void setSchedules();
  void watchLoss();
  void propose();
  void stopConverged();
  [[nodiscard]] bool staysWithinTolerance(int lane) const;
  void stopStalled();
  void dealBatch();
  [[gnu::noinline]] void arriveAt(const Points<W>& points, const Rows& rows);
  void stopFailed(const Points<W>& points, const Rows& rows);
  [[nodiscard, gnu::cold]] Status failure(const Points<W>& points, Rows rows, int lane) const;
  [[gnu::noinline]] void stop(int lane, Status status);
  void setRunning(LaneSet lanes);
  [[nodiscard]] std::vector<double> constantsOf(int lane) const { return laneOf<W>(constants_, lane); }
  [[nodiscard]] Clock clock(int lane) const;

  const Problem* problem_;
  const Method* method_ = nullptr;
  Stopping stopping_;
  std::array<const RunSpec*, W> specs_{};
  Step<W> step_;
  std::optional<Batches> batches_;
  std::optional<std::size_t> schedulable_;
  int stepsPerEpoch_ = 1;
  int taken_ = 0;
  LaneSet running_ = 0;
  LaneSet doubtful_ = 0;  ///< Where the last evaluation may mean failure or convergence.
  std::int32_t calm_ = 0; ///< A slope whose size the sieve puts above this is not within tolerance.
  bool isScheduled_ = false;
  bool watchesLoss_ = false;
  bool mayStall_ = false;
  Lanes<W> watchedLoss_ = Lanes<W>::Zero();
  Lanes<W> rises_ = Lanes<W>::Zero();
  std::array<int, W> idleSteps_{};
  std::array<End, W> ends_{};
  Points<W> constants_;
  Points<W> lastGood_;
  Points<W> fullGradient_;
};

extern template class Runner<1>;
extern template class Runner<blockWidth>;

} // namespace descent
