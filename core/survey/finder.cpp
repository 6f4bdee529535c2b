#include "survey/finder.hpp"

#include "base/decimal.hpp"

namespace descent {
namespace {

constexpr int lowestDecade = -20;
constexpr int highestDecade = 10;
constexpr int fineCount = 127;
constexpr std::size_t mostTrials = highestDecade - lowestDecade + 1 + fineCount + 1;
constexpr std::size_t counts = 2;

} // namespace

Finder::Finder(const Problem& problem, std::vector<Setup> searched, Stopping stopping)
    : setups(std::move(searched)), found(setups.size()), problem_(&problem), fleet_(problem, stopping) {
  cellCount = setups.size();
  recordWidth = counts + mostTrials * (1 + fleet_.recordWidth());
  grain = 1;
  for (const Setup& setup : setups) {
    std::ignore = fleet_.capacity(setup.spec);
  }
}

double Finder::startLoss(std::size_t cell) const { return evaluate(*problem_, setups[cell].start, false).value; }

Finder::Trials Finder::trialsIn(const double* record) const {
  Trials trials{.stepSizes = std::vector<double>(static_cast<std::size_t>(record[0])),
                .coarseCount = static_cast<std::size_t>(record[1])};
  trials.outcomes.resize(trials.stepSizes.size(), 0);
  for (std::size_t trial = 0; trial < trials.stepSizes.size(); ++trial) {
    const double* entry = record + counts + trial * (1 + fleet_.recordWidth());
    trials.stepSizes[trial] = entry[0];
    trials.outcomes.set(trial, entry + 1);
  }
  return trials;
}

std::vector<double> Finder::nextStepSizes() const {
  const auto [tried, coarseCount, outcomes] = trialsIn(record_);
  if (tried.empty()) {
    return {1e-4, 1e-3, 1e-2, 1e-1, 1};
  }
  if (tried.size() > coarseCount) {
    return {};
  }
  const auto [least, most] = std::ranges::minmax(tried);
  const auto best = outcomes.best(startLoss(nextCell() - 1));
  const double centre = best ? tried[*best] : least;
  const double decade = std::round(std::log10(centre));
  // Where the step size makes no difference, as at a minimum, the first of the ties is no reason to go on.
  const bool isTied = best && std::ranges::count(outcomes.loss, outcomes.loss[*best]) > 1 && centre == least;
  if (centre == least && decade > lowestDecade && !isTied) {
    return {timesTenTo(1, decade - 1)};
  }
  if (centre == most && decade < highestDecade) {
    return {timesTenTo(1, decade + 1)};
  }
  if (!best) {
    return {};
  }
  std::vector<double> fine =
      spreadOver(logSlider(timesTenTo(1, decade - 1), timesTenTo(1, decade + 1)), fineCount, false);
  // The run's own is tried too, so that the search never makes it worse.
  const RunSpec& spec = setups[nextCell() - 1].spec;
  if (const double own = stepSizeOf(spec);
      own > 0 && !std::ranges::contains(fine, own) && !std::holds_alternative<SearchChoice>(spec.lr)) {
    fine.push_back(own);
  }
  std::erase_if(fine, [&](double value) { return std::ranges::contains(tried, value); });
  return fine;
}

bool Finder::proceed() {
  std::vector<double> stepSizes = record_ != nullptr ? nextStepSizes() : std::vector<double>();
  if (stepSizes.empty()) {
    if (cellsLeft() == 0) {
      return false;
    }
    record_ = take(1);
    record_[0] = record_[1] = 0;
    stepSizes = nextStepSizes();
  }
  const Setup& setup = setups[nextCell() - 1];
  const std::size_t stride = 1 + fleet_.recordWidth();
  double* entries = record_ + counts + static_cast<std::size_t>(record_[0]) * stride;
  specs_.assign(stepSizes.size(), setup.spec);
  fleet_.lanes.clear();
  for (std::size_t trial = 0; trial < stepSizes.size(); ++trial) {
    setStepSize(specs_[trial], entries[trial * stride] = stepSizes[trial]);
    fleet_.lanes.push_back({&specs_[trial], setup.start, setup.seed});
  }
  const bool isCoarse = record_[0] == 0 || stepSizes.size() == 1;
  record_[0] += static_cast<double>(stepSizes.size());
  record_[1] = isCoarse ? record_[0] : record_[1];
  launch(fleet_, entries + 1, stride, {entries == record_ + counts ? 0 : 0.1, isCoarse ? 0.1 : 1});
  return true;
}

void Finder::accept(std::size_t cell, const double* record) { found[cell] = trialsIn(record); }

std::optional<std::pair<std::size_t, std::size_t>> Finder::best(std::size_t first, std::size_t count) const {
  Outcomes all;
  std::vector<std::pair<std::size_t, std::size_t>> sources;
  for (std::size_t cell = first; cell < first + count; ++cell) {
    const Outcomes& outcomes = found[cell].outcomes;
    for (std::size_t trial = 0; trial < outcomes.loss.size(); ++trial) {
      all.status.push_back(outcomes.status[trial]);
      all.steps.push_back(outcomes.steps[trial]);
      all.loss.push_back(outcomes.loss[trial]);
      sources.emplace_back(cell, trial);
    }
  }
  const auto index = count > 0 ? all.best(startLoss(first)) : std::nullopt;
  return index ? std::optional(sources[*index]) : std::nullopt;
}

std::vector<Setup> withEachMomentum(const Setup& setup) {
  std::vector<Setup> setups{setup};
  const auto parameters = setup.spec.method->parameters;
  if (!parameters.empty() && parameters[0].key.starts_with("beta") && !setup.spec.beta) {
    for (const double beta : {0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99}) {
      if (beta != setup.spec.settings[0].number) {
        setups.emplace_back(setup).spec.settings[0].number = beta;
      }
    }
  }
  return setups;
}

} // namespace descent
