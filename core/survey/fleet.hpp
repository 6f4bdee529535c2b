#pragma once

#include "run/runner.hpp"
#include "survey/outcomes.hpp"

namespace descent {

/// Many runs in blocks of lanes, which advance together a few steps at a time. As runs end, those that
/// remain are gathered into fewer lanes, so the time taken follows the steps taken.
class Fleet {
public:
  /// At each of the steps in `frames`, which rise, a record gains `Record::frameWidth` numbers.
  Fleet(const Problem& problem, Stopping stopping, std::vector<int> frames = {});

  /// The most lanes worth launching at once for this run, with `extra` more numbers held in each.
  [[nodiscard]] std::size_t capacity(const RunSpec& spec, std::size_t extra = 0) const;

  [[nodiscard]] std::size_t recordWidth() const {
    return Record::end + problem_->dimension() + Record::frameWidth * frames_.size();
  }

  /// Starts `lanes`, which must be alike as a block's are. The record of each goes `stride` numbers after
  /// the last one's.
  void launch(double* records, std::size_t stride);

  /// Does a small piece of work. False if there was none left.
  bool advance();

  /// The share of the launched lanes' steps that are taken or no longer needed.
  [[nodiscard]] double progress() const;

  /// Steps times the lanes that they were computed in.
  [[nodiscard]] double laneSteps() const { return laneSteps_; }

  std::vector<Lane> lanes;

private:
  struct Block {
    Runner<blockWidth> runner;
    std::array<std::size_t, blockWidth> owners{}; ///< The index in `lanes` of the run in each lane.
  };

  void visit(Block& block, std::size_t index);
  void recordEnds(const Block& block, LaneSet ended);
  void recordFrame(const Block& block);
  void gather();
  void planRound();

  const Problem* problem_;
  Stopping stopping_;
  std::vector<int> frames_;
  std::shared_ptr<Objective<blockWidth>> objective_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Block*> active_;
  double* records_ = nullptr;
  std::size_t stride_ = 0;
  std::size_t ended_ = 0;
  std::size_t visited_ = 0; ///< Of the active blocks, in this round.
  std::size_t frame_ = 0;   ///< The next to record.
  int stepsEachRound_ = 1;
  int visitsAtOnce_ = 1;
  int goal_ = 0; ///< The step that this round ends at.
  bool isFirstRound_ = false;
  double laneSteps_ = 0;
};

} // namespace descent
