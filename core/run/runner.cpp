#include "run/runner.hpp"

#include "run/ending.hpp"
#include "run/sieve.hpp"

namespace descent {
namespace {

/// One seed if the lanes share it, and otherwise each lane's.
std::vector<std::uint64_t> seedsOf(std::span<const Lane> lanes) {
  std::vector<std::uint64_t> seeds(lanes.size());
  std::ranges::transform(lanes, seeds.begin(), &Lane::seed);
  seeds.resize(std::cmp_equal(std::ranges::count(seeds, seeds[0]), seeds.size()) ? 1 : seeds.size());
  return seeds;
}

template <int W, class Test> bool anyEntry(const Points<W>& points, int lane, Test test) {
  return std::ranges::any_of(points, [&](const Lanes<W>& coordinate) { return test(coordinate[lane]); });
}

constexpr auto isNotFinite = [](double number) { return !std::isfinite(number); };
constexpr auto passesLimit = [](double number) { return std::abs(number) > divergenceLimit; };

template <int W> double lengthOf(const Points<W>& vector, int lane) {
  double sum = 0;
  for (const Lanes<W>& coordinate : vector) {
    sum += coordinate[lane] * coordinate[lane];
  }
  return std::sqrt(sum);
}

} // namespace

template <int W>
Runner<W>::Runner(const Problem& problem, std::shared_ptr<Objective<W>> objective) : problem_(&problem) {
  for (Points<W>* points : {&step_.theta, &step_.next, &step_.probe, &step_.probeGradient, &step_.gradientHere,
                            &lastGood_, &fullGradient_}) {
    reset<W>(*points, problem.dimension());
  }
  step_.meter.objective = std::move(objective);
}

template <int W>
Runner<W>::Runner(const Problem& problem, std::span<const Lane> lanes, Stopping stopping)
    : Runner(problem, problem.objective<W>()) {
  restart(lanes, stopping);
}

template <int W> std::size_t Runner<W>::numbersInLane(const Problem& problem, const RunSpec& spec) {
  std::size_t count = 10 * problem.dimension();
  for (const Memory& memory : spec.method->memory) {
    count += memory.size(problem.dimension(), spec.settings);
  }
  return count;
}

template <int W> void Runner<W>::restart(std::span<const Lane> lanes, Stopping stopping) {
  const RunSpec& shared = *lanes[0].spec;
  step_.method = method_ = shared.method;
  stopping_ = stopping;
  const bool isBatched = shared.batch && !Batches::isWhole(*shared.batch, problem_->rowCount);
  // The squares of smaller slopes vanish, so the exact test takes them for 0.
  calm_ = stopping.tolerance > 0 && !isBatched ? sieve::sizeOf(std::max(stopping.tolerance, 1e-150)) + 1 : -1;
  taken_ = 0;
  stepsPerEpoch_ = 1;
  batches_.reset();
  step_.isBatched = step_.hasProbed = false;
  step_.meter.rows = {};
  step_.meter.rowCount = static_cast<double>(problem_->rowCount);
  reset<W>(step_.direction, problem_->dimension());
  step_.memory.resize(method_->memory.size());
  for (std::size_t index = 0; index < step_.memory.size(); ++index) {
    reset<W>(step_.memory[index], method_->memory[index].size(problem_->dimension(), shared.settings));
  }
  if (method_->needsSpectrum && !step_.spectrum) {
    step_.spectrum = std::make_shared<Spectrum>(problem_->dimension());
  }
  configure(lanes);
  resume();

  // Beside steps in batches, a pass over all the rows is costly, so lanes with one start share theirs.
  const auto sharesStart = [&](const Lane& lane) { return lane.start.data() == lanes[0].start.data(); };
  if (W == 1 || !isBatched || !std::ranges::all_of(lanes, sharesStart) || mayFailInFirstLane()) {
    arriveAt(step_.theta, {});
  }
  if (shared.batch && isBatched) {
    stepsPerEpoch_ = batches_.emplace(*shared.batch, problem_->rowCount, seedsOf(lanes)).stepsPerEpoch();
    step_.isBatched = true;
    dealBatch();
    arriveAt(step_.theta, step_.meter.rows);
  }
  eachOf(firstLanes(lanes.size()) & ~running_, [&](int lane) { ends_[lane].hasPoint = false; });
  if (watchesLoss_) {
    watchLoss();
  }
}

template <int W> void Runner<W>::configure(std::span<const Lane> lanes) {
  const RunSpec& shared = *lanes[0].spec;
  const int count = static_cast<int>(lanes.size());
  step_.searcher.reset();
  if (const auto* search = std::get_if<SearchChoice>(&shared.lr)) {
    step_.searcher.emplace(*search->kind, problem_->dimension());
  }
  step_.settings.resize(shared.settings.size(), Lanes<W>::Zero());
  constants_.resize(lanes[0].constants.size(), Lanes<W>::Zero());
  const auto gather = [&](Points<W>& points, auto entry) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (int lane = 0; lane < count; ++lane) {
        points[i][lane] = entry(lanes[lane], i);
      }
    }
  };
  gather(step_.theta, [](const Lane& lane, auto i) { return lane.start[i]; });
  gather(step_.settings, [](const Lane& lane, auto i) { return lane.spec->settings[i].number; });
  gather(constants_, [](const Lane& lane, auto i) { return lane.constants[i]; });
  for (int lane = 0; lane < count; ++lane) {
    const RunSpec& spec = *(specs_[lane] = lanes[lane].spec);
    const auto* constant = std::get_if<double>(&spec.lr);
    step_.lr[lane] = constant != nullptr ? *constant : 1;
    ends_[lane] = {};
    if (step_.searcher) {
      step_.searcher->configure(lane, std::get<SearchChoice>(spec.lr));
    }
  }
  step_.running.fill(false);
  std::fill_n(step_.running.begin(), count, true);
  setRunning(firstLanes(lanes.size()));

  const auto setting = std::ranges::find_if(method_->parameters, &Parameter::schedulable);
  if (setting != method_->parameters.end()) {
    schedulable_ = setting - method_->parameters.begin();
  }
  const auto* lr = std::get_if<Schedule>(&shared.lr);
  isScheduled_ = lr != nullptr || shared.beta;
  watchesLoss_ = (lr != nullptr && lr->kind->watchesLoss) || (shared.beta && shared.beta->kind->watchesLoss);
  mayStall_ =
      lr != nullptr || step_.searcher || method_->needsSpectrum || method_->stepSize == MethodInfo::StepSize::Own;
  if (mayStall_ || isScheduled_) {
    rises_.setZero();
    idleSteps_.fill(0);
    step_.wellScaled.fill(false);
  }
}

template <int W> bool Runner<W>::mayFailInFirstLane() {
  step_.meter.objective->lanesInUse = 1;
  step_.meter.objective->gradient(step_.theta, {}, step_.loss, step_.gradientHere);
  resume();
  const auto isLarge = [](double number) { return !(std::abs(number) <= divergenceLimit); };
  return isLarge(step_.loss[0]) || anyEntry<W>(step_.theta, 0, isLarge) || anyEntry<W>(step_.gradientHere, 0, isLarge);
}

template <int W> void Runner<W>::resume() {
  step_.meter.objective->lanesInUse = step_.lanesInUse;
  step_.meter.objective->useConstants(constants_);
}

template <int W> inline void Runner<W>::setRunning(LaneSet lanes) {
  running_ = lanes;
  if constexpr (W > 1) {
    step_.meter.objective->lanesInUse = step_.lanesInUse = std::bit_width(lanes | 1U);
  }
}

/// What a lane has spent is not carried over: only single runs report it.
template <int W> void Runner<W>::adopt(int lane, Runner& from, int source) {
  const auto copy = [&](auto& to, const auto& values) { to[lane] = values[source]; };
  copyLane<W>(step_.theta, lane, from.step_.theta, source);
  copyLane<W>(step_.gradientHere, lane, from.step_.gradientHere, source);
  copyLane<W>(step_.direction, lane, from.step_.direction, source);
  copyLane<W>(step_.settings, lane, from.step_.settings, source);
  copyLane<W>(constants_, lane, from.constants_, source);
  for (std::size_t index = 0; index < step_.memory.size(); ++index) {
    copyLane<W>(step_.memory[index], lane, from.step_.memory[index], source);
  }
  copy(step_.loss, from.step_.loss);
  copy(step_.lr, from.step_.lr);
  copy(step_.wellScaled, from.step_.wellScaled);
  copy(specs_, from.specs_);
  copy(watchedLoss_, from.watchedLoss_);
  copy(rises_, from.rises_);
  copy(idleSteps_, from.idleSteps_);
  if (step_.searcher && from.step_.searcher) {
    step_.searcher->adopt(lane, *from.step_.searcher, source);
  }
  if (batches_ && from.batches_) {
    batches_->adopt(lane, *from.batches_, source);
  }
  ends_[lane] = {};
  doubtful_ |= only(lane);
  from.step_.running[source] = false;
  from.setRunning(from.running_ & ~only(source));
  step_.running[lane] = true;
  setRunning(running_ | only(lane));
}

template <int W> bool Runner<W>::advance() {
  if (running_ == 0) {
    return false;
  }
  propose();
  if (stopping_.tolerance > 0 &&
      (batches_ ? taken_ % stepsPerEpoch_ == 0 || taken_ == stopping_.steps : (doubtful_ & running_) != 0)) {
    stopConverged();
  }
  if (mayStall_) {
    stopStalled();
  }
  if (taken_ == stopping_.steps) [[unlikely]] {
    eachOf(running_, [&](int lane) { stop(lane, Status::MaxSteps); });
    return false;
  }
  if (batches_) {
    dealBatch();
  }
  arriveAt(step_.next, step_.meter.rows);
  if (running_ == 0) {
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
  if (std::exchange(step_.isMarked, false)) {
    step_.flags.fill(0);
    step_.stuck.fill(false);
  }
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

template <int W> Lanes<W> Runner<W>::fullLossAtEnds(LaneSet lanes) const {
  Lanes<W> loss;
  Objective<W>& objective = *step_.meter.objective;
  objective.lanesInUse = std::bit_width(lanes);
  objective.value(lastGood_, {}, loss);
  objective.lanesInUse = step_.lanesInUse;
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

template <int W> inline bool Runner<W>::staysWithinTolerance(int lane) const {
  double sum = 0;
  for (const auto i : step_.coordinates()) {
    const double move = step_.next[i][lane] - step_.theta[i][lane];
    sum += move * move;
  }
  return std::sqrt(sum) <= stopping_.tolerance;
}

template <int W> void Runner<W>::stopConverged() {
  LaneSet still = 0;
  eachOf(batches_ ? running_ : running_ & doubtful_,
         [&](int lane) { still |= staysWithinTolerance(lane) ? only(lane) : 0; });
  if (batches_ && still != 0) {
    Lanes<W> unused;
    step_.meter.objective->gradient(step_.theta, {}, unused, fullGradient_);
  }
  eachOf(still, [&](int lane) {
    if (lengthOf<W>(batches_ ? fullGradient_ : step_.gradientHere, lane) <= stopping_.tolerance) {
      stop(lane, Status::Converged);
    }
  });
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
        isNewtonStepWithin(*problem_, laneOf<W>(step_.theta, lane), stopping_.tolerance, constantsOf(lane))) {
      stop(lane, Status::Converged);
    } else if (taken_ < stopping_.steps) {
      stop(lane, Status::Stalled);
    }
  }
}

template <int W> void Runner<W>::dealBatch() {
  if (batches_) {
    batches_->deal(step_.lanesInUse);
    step_.meter.rows = batches_->rows();
    step_.meter.rowCount = static_cast<double>(step_.meter.rows.count);
  }
}

template <int W> void Runner<W>::arriveAt(const Points<W>& points, const Rows& rows) {
  step_.meter.objective->gradient(points, rows, step_.loss, step_.gradientHere);
  doubtful_ = running_ & doubtfulLanes<W>(points, step_.loss, step_.gradientHere, calm_, step_.lanesInUse);
  if (doubtful_ != 0) [[unlikely]] {
    stopFailed(points, rows);
  }
}

template <int W> void Runner<W>::stopFailed(const Points<W>& points, const Rows& rows) {
  eachOf(doubtful_, [&](int lane) {
    // 0·g is NaN unless g is finite.
    double size = std::abs(step_.loss[lane]);
    for (const auto i : step_.coordinates()) {
      size += std::abs(points[i][lane]) + 0 * step_.gradientHere[i][lane];
    }
    if (const Status status = size <= divergenceLimit ? Status::Running : failure(points, rows, lane);
        status != Status::Running) {
      stop(lane, status);
    }
  });
}

template <int W> Status Runner<W>::failure(const Points<W>& points, Rows rows, int lane) const {
  rows.indices = rows.indices == nullptr ? nullptr : rows.indices + lane * rows.laneStride;
  const auto explain = [&](const Points<W>& at, const Rows& used) {
    const Fault fault = problem_->diagnose(laneOf<W>(at, lane), used, constantsOf(lane));
    return fault == Fault::Undefined ? Status::Undefined : Status::Diverged;
  };
  if (step_.hasProbed && anyEntry<W>(step_.probeGradient, lane, isNotFinite)) {
    return anyEntry<W>(step_.probe, lane, passesLimit) ? Status::Diverged : explain(step_.probe, {});
  }
  const double loss = step_.loss[lane];
  if (anyEntry<W>(points, lane, isNotFinite) || anyEntry<W>(points, lane, passesLimit) ||
      (std::isfinite(loss) && passesLimit(loss))) {
    return Status::Diverged;
  }
  const bool isSound = std::isfinite(loss) && !anyEntry<W>(step_.gradientHere, lane, isNotFinite);
  return isSound ? Status::Running : explain(points, rows);
}

template <int W> void Runner<W>::stop(int lane, Status status) {
  step_.running[lane] = false;
  setRunning(running_ & ~only(lane));
  ends_[lane] = {status, taken_, true, step_.loss[lane]};
  copyLane<W>(lastGood_, lane, step_.theta, lane);
}

template class Runner<1>;
template class Runner<blockWidth>;

} // namespace descent
