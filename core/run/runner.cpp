#include "run/runner.hpp"

#include "run/ending.hpp"

namespace descent {
namespace {

std::size_t sizeOf(const Memory& memory, std::size_t dimension, const Settings& settings) {
  switch (memory.shape) {
  case Memory::Shape::Scalar: return 1;
  case Memory::Shape::Vector: return dimension;
  case Memory::Shape::Matrix: return dimension * dimension;
  default: return memory.customSize(dimension, settings);
  }
}

/// One seed if the lanes share it, and otherwise each lane's.
std::vector<std::uint64_t> seedsOf(std::span<const Lane> lanes) {
  std::vector<std::uint64_t> seeds(lanes.size());
  std::ranges::transform(lanes, seeds.begin(), &Lane::seed);
  seeds.resize(std::cmp_equal(std::ranges::count(seeds, seeds[0]), seeds.size()) ? 1 : seeds.size());
  return seeds;
}

bool isFinite(const std::vector<double>& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

bool passesLimit(double number) { return std::abs(number) > divergenceLimit; }

} // namespace

template <int W>
Runner<W>::Runner(const Problem& problem, std::span<const Lane> lanes, Stopping stopping)
    : problem_(&problem), method_(lanes[0].spec->method), stopping_(stopping),
      runningCount_(static_cast<int>(lanes.size())), lastGood_(zeros<W>(problem.dimension())),
      fullGradient_(lastGood_) {
  const RunSpec& shared = *lanes[0].spec;
  step_.theta = step_.next = step_.direction = step_.probe = step_.probeGradient = step_.gradientHere = lastGood_;
  step_.meter.objective = problem.objective<W>();
  step_.meter.objective->lanesInUse = runningCount_;
  step_.meter.rowCount = static_cast<double>(problem.rowCount);
  for (const Memory& memory : method_->memory) {
    step_.memory.push_back(zeros<W>(sizeOf(memory, problem.dimension(), shared.settings)));
  }
  if (method_->needsSpectrum) {
    step_.spectrum = std::make_shared<Spectrum>(problem.dimension());
  }
  configure(lanes);

  arriveAt(step_.theta, {});
  if (shared.batch && !Batches::isWhole(*shared.batch, problem.rowCount)) {
    stepsPerEpoch_ = batches_.emplace(*shared.batch, problem.rowCount, seedsOf(lanes)).stepsPerEpoch();
    step_.isBatched = true;
    dealBatch();
    arriveAt(step_.theta, step_.meter.rows);
  }
  for (End& end : ends_) {
    end.hasPoint = end.status == Status::Running;
  }
  if (watchesLoss_) {
    watchLoss();
  }
}

template <int W> void Runner<W>::configure(std::span<const Lane> lanes) {
  const RunSpec& shared = *lanes[0].spec;
  if (const auto* search = std::get_if<SearchChoice>(&shared.lr)) {
    step_.searcher.emplace(*search->kind, problem_->dimension());
  }
  step_.settings = zeros<W>(shared.settings.size());
  for (int lane = 0; std::cmp_less(lane, lanes.size()); ++lane) {
    const RunSpec& spec = *(specs_[lane] = lanes[lane].spec);
    step_.running[lane] = true;
    for (const auto i : step_.coordinates()) {
      step_.theta[i][lane] = lanes[lane].start[i];
    }
    for (std::size_t index = 0; index < spec.settings.size(); ++index) {
      step_.settings[index][lane] = spec.settings[index].number;
    }
    if (const auto* constant = std::get_if<double>(&spec.lr)) {
      step_.lr[lane] = *constant;
    } else if (step_.searcher) {
      step_.searcher->configure(lane, std::get<SearchChoice>(spec.lr));
    }
  }
  const auto setting = std::ranges::find_if(method_->parameters, &Parameter::schedulable);
  if (setting != method_->parameters.end()) {
    schedulable_ = setting - method_->parameters.begin();
  }
  const auto* lr = std::get_if<Schedule>(&shared.lr);
  isScheduled_ = lr != nullptr || shared.beta;
  watchesLoss_ = (lr != nullptr && lr->kind->watchesLoss) || (shared.beta && shared.beta->kind->watchesLoss);
  mayStall_ = lr != nullptr || step_.searcher || method_->needsSpectrum;
}

template <int W> bool Runner<W>::advance() {
  if (runningCount_ == 0) {
    return false;
  }
  propose();
  if (stopping_.tolerance > 0 && (!batches_ || taken_ % stepsPerEpoch_ == 0 || taken_ == stopping_.steps)) {
    stopConverged();
  }
  if (mayStall_) {
    stopStalled();
  }
  if (taken_ == stopping_.steps) [[unlikely]] {
    for (int lane = 0; lane < W; ++lane) {
      stop(lane, Status::MaxSteps);
    }
    return false;
  }
  if (batches_) {
    dealBatch();
  }
  arriveAt(step_.next, step_.meter.rows);
  if (runningCount_ == 0) {
    return false;
  }
  step_.theta.swap(step_.next);
  ++taken_;
  if (watchesLoss_ && taken_ % stepsPerEpoch_ == 0) {
    watchLoss();
  }
  return true;
}

template <int W> bool Runner<W>::advance(Trace& trace) {
  step_.trace = &trace;
  step_.note(Role::Before, "theta", step_.theta);
  step_.note(Role::After, "g", step_.gradientHere);
  step_.noteNumbers(Role::Before, "loss", {step_.loss[0]});
  step_.note(Role::Before, "gradient", step_.gradientHere);
  const auto noteMemory = [&](Role role) {
    for (std::size_t index = 0; index < step_.memory.size(); ++index) {
      const Memory& memory = method_->memory[index];
      if (!memory.name.empty() && (role == Role::Before || trace.find(role, memory.name) == nullptr)) {
        step_.note(role, memory.name, step_.memory[index],
                   memory.shape == Memory::Shape::Matrix ? step_.theta.size() : 1);
      }
    }
  };
  noteMemory(Role::Before);
  const bool moved = advance();
  noteMemory(Role::After);
  step_.note(Role::After, "theta", moved ? step_.theta : step_.next);
  step_.noteNumbers(Role::Before, "t", {static_cast<double>(step_.t)});
  step_.noteNumbers(Role::Before, "lr", {step_.lr[0]});
  for (std::size_t index = 0; index < step_.settings.size(); ++index) {
    step_.noteNumbers(Role::Before, method_->parameters[index].symbol, {step_.settings[index][0]});
  }
  step_.trace = nullptr;
  return moved;
}

template <int W> inline void Runner<W>::propose() {
  step_.t = taken_ + 1;
  step_.hasProbed = false;
  step_.flags.fill(0);
  step_.stuck.fill(false);
  if (batches_) {
    step_.meter.rows = batches_->rows(); // A checkpoint's rows are its own copy.
    if (step_.searcher) {
      step_.searcher->knownLoss.fill(false);
    }
  }
  if (isScheduled_) {
    setSchedules();
  }
  method_->update(step_);
}

template <int W> Clock Runner<W>::clock(int lane) const {
  const int epochs = taken_ / stepsPerEpoch_;
  return {static_cast<double>(taken_), static_cast<double>(epochs), rises_[lane]};
}

template <int W> void Runner<W>::setSchedules() {
  for (int lane = 0; lane < W; ++lane) {
    if (!step_.running[lane]) {
      continue;
    }
    if (const auto* lr = std::get_if<Schedule>(&specs_[lane]->lr)) {
      step_.lr[lane] = lr->at(clock(lane));
    }
    if (const auto& beta = specs_[lane]->beta; beta && schedulable_) {
      step_.settings[*schedulable_][lane] = beta->at(clock(lane));
    }
  }
}

template <int W> Lanes<W> Runner<W>::lossOn(const Rows& rows) const {
  Lanes<W> loss;
  step_.meter.objective->value(step_.theta, rows, loss);
  return loss;
}

template <int W> void Runner<W>::watchLoss() {
  const bool validates = problem_->validationRowCount > 0;
  const Lanes<W> loss = validates ? lossOn({.validation = true}) : fullLoss();
  step_.meter.shared +=
      {.loss = 1, .rows = static_cast<double>(validates ? problem_->validationRowCount : problem_->rowCount)};
  for (int lane = 0; taken_ > 0 && lane < W; ++lane) {
    rises_[lane] += loss[lane] <= watchedLoss_[lane] ? 0 : 1;
  }
  watchedLoss_ = loss;
}

template <int W> inline void Runner<W>::stopConverged() {
  Lanes<W> length = Lanes<W>::Zero();
  for (const auto i : step_.coordinates()) {
    length += (step_.next[i] - step_.theta[i]).square();
  }
  length = length.sqrt();
  if (!(length <= stopping_.tolerance).any()) {
    return;
  }
  if (batches_) {
    Lanes<W> unused;
    step_.meter.objective->gradient(step_.theta, {}, unused, fullGradient_);
  }
  const Points<W>& gradient = batches_ ? fullGradient_ : step_.gradientHere;
  const Lanes<W> steepness = dot<W>(gradient, gradient).sqrt();
  for (int lane = 0; lane < W; ++lane) {
    if (length[lane] <= stopping_.tolerance && steepness[lane] <= stopping_.tolerance) {
      stop(lane, Status::Converged);
    }
  }
}

/// One batch that offers no step says little about the next, so a stall takes an epoch of them.
template <int W> void Runner<W>::stopStalled() {
  for (int lane = 0; lane < W; ++lane) {
    if (!step_.running[lane]) {
      continue;
    }
    if (step_.searcher && step_.searcher->metPole[lane]) {
      stop(lane, taken_ < stopping_.steps ? Status::Diverged : Status::MaxSteps);
      continue;
    }
    const auto* schedule = std::get_if<Schedule>(&specs_[lane]->lr);
    const auto stays = [&](auto i) { return step_.next[i][lane] == step_.theta[i][lane]; };
    const bool isFrozen =
        schedule != nullptr && std::ranges::all_of(step_.coordinates(), stays) && !schedule->risesAfter(clock(lane));
    idleSteps_[lane] = step_.stuck[lane] || isFrozen ? idleSteps_[lane] + 1 : 0;
    if (idleSteps_[lane] < stepsPerEpoch_) {
      continue;
    }
    if (step_.stuck[lane] && stopping_.tolerance > 0 &&
        isNewtonStepWithin(*problem_, laneOf<W>(step_.theta, lane), stopping_.tolerance)) {
      stop(lane, Status::Converged);
    } else if (taken_ < stopping_.steps) {
      stop(lane, Status::Stalled);
    }
  }
}

template <int W> void Runner<W>::dealBatch() {
  if (batches_) {
    batches_->deal();
    step_.meter.rows = batches_->rows();
    step_.meter.rowCount = static_cast<double>(step_.meter.rows.count);
  }
}

template <int W> inline void Runner<W>::arriveAt(const Points<W>& points, const Rows& rows) {
  step_.meter.objective->gradient(points, rows, step_.loss, step_.gradientHere);
  // One cheap sum finds every lane that may have failed: 0·g is NaN unless g is finite.
  Lanes<W> sizes = step_.loss.abs();
  for (const auto i : step_.coordinates()) {
    sizes += points[i].abs() + 0 * step_.gradientHere[i];
  }
  if (!(sizes <= divergenceLimit).all()) [[unlikely]] {
    stopFailed(points, rows, sizes);
  }
}

template <int W> void Runner<W>::stopFailed(const Points<W>& points, const Rows& rows, const Lanes<W>& sizes) {
  for (int lane = 0; lane < W; ++lane) {
    if (step_.running[lane] && !(sizes[lane] <= divergenceLimit)) {
      if (const Status status = failure(points, rows, lane); status != Status::Running) {
        stop(lane, status);
      }
    }
  }
}

template <int W> Status Runner<W>::failure(const Points<W>& points, Rows rows, int lane) const {
  rows.indices = rows.indices == nullptr ? nullptr : rows.indices + lane * rows.laneStride;
  const auto explain = [&](const std::vector<double>& point, const Rows& used) {
    return problem_->diagnose(point, used) == Fault::Undefined ? Status::Undefined : Status::Diverged;
  };
  if (step_.hasProbed && !isFinite(laneOf<W>(step_.probeGradient, lane))) {
    const std::vector<double> probe = laneOf<W>(step_.probe, lane);
    return std::ranges::any_of(probe, passesLimit) ? Status::Diverged : explain(probe, {});
  }
  const std::vector<double> point = laneOf<W>(points, lane);
  if (!isFinite(point) || std::ranges::any_of(point, passesLimit)) {
    return Status::Diverged;
  }
  const double loss = step_.loss[lane];
  if (std::isfinite(loss) && passesLimit(loss)) {
    return Status::Diverged;
  }
  return std::isfinite(loss) && isFinite(laneOf<W>(step_.gradientHere, lane)) ? Status::Running : explain(point, rows);
}

template <int W> void Runner<W>::stop(int lane, Status status) {
  if (!std::exchange(step_.running[lane], false)) {
    return;
  }
  --runningCount_;
  ends_[lane].status = status;
  ends_[lane].steps = taken_;
  for (const auto i : step_.coordinates()) {
    lastGood_[i][lane] = step_.theta[i][lane];
  }
}

template class Runner<1>;
template class Runner<blockWidth>;

} // namespace descent
