#include "survey/fleet.hpp"

#include "base/limits.hpp"
#include "run/work.hpp"

namespace descent {

Fleet::Fleet(const Problem& problem, Stopping stopping, std::vector<int> frames)
    : problem_(&problem), stopping_(stopping), frames_(std::move(frames)), objective_(problem.objective<blockWidth>()) {
}

std::size_t Fleet::capacity(const RunSpec& spec, std::size_t extra) const {
  // Enough blocks for stragglers to fill one, and few enough to stay in the second-level cache.
  constexpr std::size_t mostBlocks = 16;
  const std::size_t numbers = Runner<blockWidth>::numbersInLane(*problem_, spec) + extra;
  if (numbers > limits::laneNumbers) {
    throw InputError("", "Each of these runs would hold " + std::to_string(numbers) +
                             " numbers, and with many at once the most is " + std::to_string(limits::laneNumbers) +
                             ". Use fewer variables or rows, or a method with less memory.");
  }
  return blockWidth * std::clamp<std::size_t>(512 / numbers, 1, mostBlocks);
}

void Fleet::launch(double* records, std::size_t stride) {
  records_ = records;
  stride_ = stride;
  active_.clear();
  for (std::size_t first = 0; first < lanes.size(); first += blockWidth) {
    if (blocks_.size() == active_.size()) {
      blocks_.push_back(std::make_unique<Block>(Runner<blockWidth>(*problem_, objective_)));
    }
    active_.push_back(blocks_[active_.size()].get());
  }
  // A visit is long enough to repay loading its block into cache, unless that would make it slow to return.
  const auto& batch = lanes[0].spec->batch;
  const std::size_t rows = batch ? std::min(batch->size, problem_->rowCount) : problem_->rowCount;
  stepsEachRound_ = static_cast<int>(std::clamp<std::size_t>(1024 / (rows + 1), 1, 16));
  // The caller reads a clock between pieces of work, which takes as long as several cheap steps.
  visitsAtOnce_ =
      affordable(blockWidth * (stepsEachRound_ * workOfStep(*problem_, *lanes[0].spec) + problem_->work()), 4, 1, 16);
  ended_ = visited_ = frame_ = 0;
  goal_ = frames_.empty() ? stepsEachRound_ : 0;
  isFirstRound_ = true;
}

bool Fleet::advance() {
  if (active_.empty()) {
    return false;
  }
  for (int visits = 0; visits < visitsAtOnce_ && !active_.empty(); ++visits) {
    visit(*active_[visited_], visited_);
    if (++visited_ == active_.size()) {
      gather();
      planRound();
    }
  }
  return true;
}

double Fleet::progress() const {
  const double left = std::max(0.0, 1 - (goal_ - stepsEachRound_) / (stopping_.steps + 1.0));
  return active_.empty()
             ? 1
             : 1 - std::min(left, 1.0) * (1 - static_cast<double>(ended_) / static_cast<double>(lanes.size()));
}

void Fleet::planRound() {
  visited_ = 0;
  isFirstRound_ = false;
  frame_ += frame_ < frames_.size() && frames_[frame_] == goal_ ? 1 : 0;
  goal_ += stepsEachRound_;
  goal_ = frame_ < frames_.size() ? std::min(goal_, frames_[frame_]) : goal_;
}

void Fleet::visit(Block& block, std::size_t index) {
  Runner<blockWidth>& runner = block.runner;
  LaneSet before = runner.running();
  if (isFirstRound_) {
    const std::size_t first = index * blockWidth;
    const std::size_t count = std::min<std::size_t>(blockWidth, lanes.size() - first);
    runner.restart(std::span(lanes).subspan(first, count), stopping_);
    std::ranges::generate(block.owners, [owner = first]() mutable { return owner++; });
    before = firstLanes(count);
  } else {
    runner.resume();
  }
  while (runner.stepsTaken() < goal_ && runner.advance()) {
    laneSteps_ += runner.step().lanesInUse;
  }
  if (before != runner.running()) {
    recordEnds(block, before & ~runner.running());
  }
  if (frame_ < frames_.size() && frames_[frame_] == goal_ && runner.running() != 0) {
    recordFrame(block);
  }
}

void Fleet::recordEnds(const Block& block, LaneSet ended) {
  const Runner<blockWidth>& runner = block.runner;
  const Points<blockWidth>& points = runner.lastGoodPoints();
  const std::size_t n = points.size();
  const auto fullLoss = runner.step().isBatched ? std::optional(runner.fullLossAtEnds(ended)) : std::nullopt;
  ended_ += std::popcount(ended);
  eachOf(ended, [&](int lane) {
    const auto& end = runner.end(lane);
    double* record = records_ + block.owners[lane] * stride_;
    const bool failed = hasFailed(end.status);
    const double loss = fullLoss ? (*fullLoss)[lane] : end.loss;
    record[Record::status] = std::to_underlying(end.status);
    record[Record::steps] = end.steps;
    record[Record::loss] = failed ? NAN : loss;
    for (std::size_t i = 0; i < n; ++i) {
      record[Record::end + i] = points[i][lane];
    }
    for (std::size_t frame = frame_; frame < frames_.size(); ++frame) {
      double* seen = record + Record::end + n + Record::frameWidth * frame;
      seen[0] = record[Record::loss];
      seen[1] = failed ? NAN : points[0][lane];
      seen[2] = failed || n == 1 ? seen[0] : points[1][lane];
    }
  });
}

void Fleet::recordFrame(const Block& block) {
  const Points<blockWidth>& theta = block.runner.step().theta;
  const Lanes<blockWidth> loss = block.runner.fullLoss();
  eachOf(block.runner.running(), [&](int lane) {
    double* seen = records_ + block.owners[lane] * stride_ + Record::end + theta.size() + Record::frameWidth * frame_;
    seen[0] = loss[lane];
    seen[1] = theta[0][lane];
    seen[2] = theta.size() == 1 ? loss[lane] : theta[1][lane];
  });
}

/// Moves the last runs into the first gaps.
void Fleet::gather() {
  std::erase_if(active_, [](const Block* block) { return block->runner.running() == 0; });
  for (std::size_t first = 0; first < active_.size();) {
    Block& to = *active_[first];
    Block& from = *active_.back();
    const int gap = std::countr_one(to.runner.running());
    const int last = std::bit_width(from.runner.running()) - 1;
    if (gap == blockWidth || (&to == &from && gap > last)) {
      ++first;
      continue;
    }
    to.runner.adopt(gap, from.runner, last);
    to.owners[gap] = from.owners[last];
    if (from.runner.running() == 0) {
      active_.pop_back();
    }
  }
}

} // namespace descent
