#include "landscape/tuning.hpp"

#include "base/decimal.hpp"
#include "run/runner.hpp"
#include "run/work.hpp"

namespace descent {
namespace {

constexpr std::array mantissas{1.0, 1.5, 2.0, 3.0, 5.0, 7.0};
constexpr int decades = 10;
constexpr int candidateCount = decades * static_cast<int>(mantissas.size());
static_assert(candidateCount <= blockWidth);

using Block = Lanes<blockWidth>;

double candidate(int lowestDecade, int index) {
  const int exponent = lowestDecade + index / static_cast<int>(mantissas.size());
  return timesTenTo(mantissas[index % mantissas.size()], exponent);
}

/// How every candidate fared: its loss at intervals, and its last gradient against its first.
struct Heat {
  std::vector<Block> losses;
  Block slopeLeft = Block::Ones();
  Block longestStep = Block::Zero(); ///< These two are shares of the window's width.
  Block distance = Block::Zero();
  Mask<blockWidth> failed{};
};

bool strays(const Points<blockWidth>& theta, int lane, const Window& window) {
  const auto outside = [](double value, double low, double high) {
    return std::abs(value - (low + high) / 2) > 0.75 * (high - low);
  };
  return outside(theta[0][lane], window.xMin, window.xMax) ||
         (theta.size() > 1 && outside(theta[1][lane], window.yMin, window.yMax));
}

Heat heat(const Problem& problem, std::span<const Lane> lanes, int steps, std::optional<Window> window) {
  constexpr int samples = 32;
  Runner<blockWidth> runner(problem, lanes, {steps, 0});
  const Step<blockWidth>& state = runner.step();
  const auto slope = [&] { return Block(dot<blockWidth>(state.gradientHere, state.gradientHere).sqrt()); };
  const Block firstSlope = slope();
  if (window && strays(state.theta, 0, *window)) {
    window.reset();
  }
  Heat result{.losses = {runner.fullLoss()}};
  while (runner.stepsTaken() < steps && runner.advance()) {
    for (int lane = 0; window && lane < candidateCount; ++lane) {
      result.failed[lane] = result.failed[lane] || strays(state.theta, lane, *window);
    }
    if (window) {
      // After a step, `next` holds the point that it left.
      Block move = (state.theta[0] - state.next[0]).square();
      move += state.theta.size() > 1 ? Block((state.theta[1] - state.next[1]).square()) : Block::Zero();
      move = move.sqrt() / (window->xMax - window->xMin);
      result.longestStep = result.longestStep.max(move);
      result.distance += move;
    }
    if ((steps - runner.stepsTaken()) % std::max(1, steps / samples) == 0) {
      result.losses.push_back(runner.fullLoss());
    }
  }
  const Block slopeLeft = slope() / firstSlope;
  for (int lane = 0; lane < candidateCount; ++lane) {
    // A run may leave the window for a minimum beyond it, but not to fall for ever.
    const bool settlesOutside = window && slopeLeft[lane] < 0.01 && strays(state.theta, lane, *window);
    result.failed[lane] = (result.failed[lane] && !settlesOutside) || !state.running[lane];
  }
  if (!state.isBatched) {
    result.slopeLeft = slopeLeft;
  }
  return result;
}

/// Lower is better: the digits gained over the run and at its end, a bonus for settling, and a
/// charge for leaps and detours, which are hard to follow.
std::vector<double> scores(const Heat& result) {
  const double first = result.losses[0][0];
  double best = first;
  for (const Block& loss : result.losses) {
    for (int lane = 0; lane < candidateCount; ++lane) {
      best = result.failed[lane] ? best : std::min(best, loss[lane]);
    }
  }
  std::vector<double> all;
  for (int lane = 0; lane < candidateCount; ++lane) {
    const auto digits = [&](const Block& loss) {
      return std::log10(std::max((loss[lane] - best) / (first - best), 1e-6));
    };
    double score = digits(result.losses.back()) + std::log10(std::max(result.slopeLeft[lane], 1e-4)) / 2;
    score += std::clamp(12 * (result.longestStep[lane] - 0.08), 0.0, 2.0) + std::min(result.distance[lane], 4.0) / 2;
    for (const Block& loss : result.losses) {
      score += 2 * digits(loss) / static_cast<double>(result.losses.size());
    }
    all.push_back(result.failed[lane] || !std::isfinite(score) ? infinity : score);
  }
  return all;
}

} // namespace

double suggestStepSize(const Problem& problem, const RunSpec& spec, std::span<const double> start, int steps,
                       std::optional<Window> window) {
  // The suggestion must come within a few frames, so costly problems get fewer rows and a shorter trial.
  if (const auto thinner = problem.thinned(affordable(problem.workInRow * candidateCount * 32, 50, 200, 2000))) {
    return suggestStepSize(*thinner, spec, start, steps, window);
  }
  const std::size_t rowsEachStep = std::max<std::size_t>(1, spec.batch ? spec.batch->size : problem.rowCount);
  const int longest = problem.program() != nullptr
                          ? static_cast<int>(std::clamp<std::size_t>(40'000 / (rowsEachStep * start.size()), 10, 1000))
                          : affordable(candidateCount * workOfEvaluation(problem, spec), 80, 10, 1000);
  std::vector<RunSpec> specs(candidateCount, spec);
  std::vector<Lane> lanes(candidateCount);
  for (const int lowestDecade : {-7, -16, -25}) {
    for (int index = 0; index < candidateCount; ++index) {
      specs[index].lr = candidate(lowestDecade, index);
      lanes[index] = {&specs[index], start};
    }
    std::vector<double> all = scores(heat(problem, lanes, std::clamp(steps, 10, longest), window));
    // A candidate is only as good as the next larger one.
    std::transform(all.begin(), all.end() - 1, all.begin() + 1, all.begin(),
                   [](double a, double b) { return std::max(a, b); });
    const auto best = std::min_element(all.begin(), all.end() - 1);
    if (*best < 0) {
      return candidate(lowestDecade, static_cast<int>(best - all.begin()));
    }
  }
  return 0.01; // Nothing helps: the start is at rest already, or undefined.
}

} // namespace descent
