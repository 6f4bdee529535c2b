#pragma once

#include "methods/step.hpp"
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
  };

  /// The problem and the lanes' specs must outlive the runner.
  [[gnu::cold]] Runner(const Problem& problem, std::span<const Lane> lanes, Stopping stopping);

  /// Takes a step in every lane that can. False once no lane has taken one.
  bool advance();

  /// As `advance`, while lane 0 gives an account of its step.
  [[gnu::cold]] bool advance(Trace& trace);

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

  /// The index of the method's setting that takes a schedule, if it has one.
  [[nodiscard]] std::optional<std::size_t> schedulable() const { return schedulable_; }

private:
  [[gnu::cold]] void configure(std::span<const Lane> lanes);
  void setSchedules();
  void watchLoss();
  void propose();
  void stopConverged();
  void stopStalled();
  void dealBatch();
  void arriveAt(const Points<W>& points, const Rows& rows);
  [[gnu::cold]] void stopFailed(const Points<W>& points, const Rows& rows, const Lanes<W>& sizes);
  [[nodiscard, gnu::cold]] Status failure(const Points<W>& points, Rows rows, int lane) const;
  void stop(int lane, Status status);
  [[nodiscard]] Clock clock(int lane) const;

  const Problem* problem_;
  const Method* method_;
  Stopping stopping_;
  std::array<const RunSpec*, W> specs_{};
  Step<W> step_;
  std::optional<Batches> batches_;
  std::optional<std::size_t> schedulable_;
  int stepsPerEpoch_ = 1;
  int taken_ = 0;
  int runningCount_ = 0;
  bool isScheduled_ = false;
  bool watchesLoss_ = false;
  bool mayStall_ = false;
  Lanes<W> watchedLoss_ = Lanes<W>::Zero();
  Lanes<W> rises_ = Lanes<W>::Zero();
  std::array<int, W> idleSteps_{};
  std::array<End, W> ends_{};
  Points<W> lastGood_;
  Points<W> fullGradient_;
};

extern template class Runner<1>;
extern template class Runner<blockWidth>;

} // namespace descent
