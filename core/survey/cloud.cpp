#include "survey/cloud.hpp"

#include "run/work.hpp"

namespace descent {

Cloud::Cloud(const Problem& problem, Setup setup, Stopping stopping, std::size_t seedCount, std::vector<int> steps,
             bool withEscape)
    : seeds(seedCount), frames(std::move(steps)), followsEscape(withEscape), problem_(&problem),
      setup_(std::move(setup)), calm_(setup_.spec),
      // An exact search stops at the first minimum along its line, so it does not hop over a ridge.
      descent_(plainRun(quasiNewtonFor(problem), &exactSearch)), fleet_(problem, stopping, frames),
      settling_(problem, {100, 1e-6}), capacity_(fleet_.capacity(setup_.spec, problem.rowCount / 2)) {
  calm_.batch.reset();
  cellCount = seeds + (followsEscape ? 1 : 0);
  recordWidth = fleet_.recordWidth() + (followsEscape ? settling_.recordWidth() : 0);
}

bool Cloud::proceed() {
  if (double* done = std::exchange(unsettled_, nullptr)) {
    settling_.lanes.clear();
    for (std::size_t lane = 0; lane < fleet_.lanes.size(); ++lane) {
      settling_.lanes.push_back({&descent_, {done + lane * recordWidth + Record::end, problem_->dimension()}});
    }
    launch(settling_, done + fleet_.recordWidth(), recordWidth, {0.6, 1});
    return true;
  }
  if (cellsLeft() == 0) {
    return false;
  }
  fleet_.lanes.clear();
  for (std::size_t cell = nextCell(); cell < seeds && fleet_.lanes.size() < std::min(cellsLeft(), capacity_); ++cell) {
    fleet_.lanes.push_back({&setup_.spec, setup_.start, setup_.seed + cell});
  }
  if (fleet_.lanes.empty()) {
    fleet_.lanes.push_back({&calm_, setup_.start});
  }
  double* into = take(fleet_.lanes.size());
  launch(fleet_, into, recordWidth, {0, followsEscape ? 0.6 : 1});
  unsettled_ = followsEscape ? into : nullptr;
  return true;
}

void Cloud::accept(std::size_t cell, const double* record) {
  const std::size_t n = problem_->dimension();
  if (outcomes.status.empty()) {
    outcomes.resize(seeds, n);
    bottoms.resize(followsEscape ? cellCount : 0, n);
    losses_.resize(frames.size() * seeds);
    points.resize(2 * losses_.size());
  }
  if (followsEscape) {
    bottoms.set(cell, record + fleet_.recordWidth());
    bottoms.loss[cell] = std::isnan(record[Record::loss]) ? NAN : bottoms.loss[cell];
  }
  if (cell == seeds) {
    return;
  }
  outcomes.set(cell, record);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const double* seen = record + Record::end + n + Record::frameWidth * frame;
    const std::size_t index = frame * seeds + cell;
    losses_[index] = std::isnan(seen[0]) ? infinity : seen[0];
    points[2 * index] = seen[1];
    points[2 * index + 1] = seen[2];
  }
}

std::array<std::vector<double>, Cloud::quantileShares.size()> Cloud::quantiles() const {
  std::array<std::vector<double>, quantileShares.size()> bands;
  std::vector<double> sorted(seeds);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    std::copy_n(&losses_[frame * seeds], seeds, sorted.begin());
    std::ranges::sort(sorted);
    for (std::size_t band = 0; band < bands.size(); ++band) {
      const double rank = quantileShares[band] * static_cast<double>(seeds - 1);
      const double below = sorted[static_cast<std::size_t>(rank)];
      const double above = sorted[static_cast<std::size_t>(std::ceil(rank))];
      bands[band].push_back(above == below ? below : below + (rank - std::floor(rank)) * (above - below));
    }
  }
  return bands;
}

std::vector<double> Cloud::spread() const {
  std::vector<double> distances;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    double variance = 0;
    for (std::size_t axis = 0; axis < std::min<std::size_t>(2, problem_->dimension()); ++axis) {
      double count = 0;
      double mean = 0;
      double squares = 0;
      for (std::size_t seed = 0; seed < seeds; ++seed) {
        if (const double value = points[2 * (frame * seeds + seed) + axis]; !std::isnan(value)) {
          const double gap = value - mean;
          mean += gap / ++count;
          squares += gap * (value - mean);
        }
      }
      variance += squares / count;
    }
    distances.push_back(std::sqrt(variance));
  }
  return distances;
}

double Cloud::escapedShare() const {
  const double trap = bottoms.loss[seeds];
  // Two descents into one minimum agree far more closely than this.
  const double margin = 1e-3 * std::abs(trap) + 1e-6 * evaluate(*problem_, setup_.start, false).value + 1e-9;
  const auto isDeeper = [&](double loss) { return loss < trap - margin; };
  return static_cast<double>(std::ranges::count_if(bottoms.loss, isDeeper)) / static_cast<double>(seeds);
}

std::vector<int> framesUpTo(int last, int count) {
  const int gaps = std::min(last, count - 1);
  std::vector<int> frames{0};
  for (int frame = 1; frame <= gaps; ++frame) {
    const double share = static_cast<double>(frame) / gaps;
    frames.push_back(frame + static_cast<int>(std::round((last - gaps) * share * share)));
  }
  return frames;
}

} // namespace descent
