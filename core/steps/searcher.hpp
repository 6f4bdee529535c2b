#pragma once

#include "steps/meter.hpp"
#include "steps/pole_watch.hpp"

namespace descent {

/// Runs one line search in each lane, evaluating their trials together.
template <int W> class Searcher {
public:
  /// Where each lane stands, and where it is heading.
  struct Start {
    const Points<W>& theta;
    const Points<W>& direction;
    const Lanes<W>& loss;
    const Lanes<W>& slope;
    const Mask<W>& wellScaled; ///< Where the direction's length is itself the likely step.
  };

  Searcher(const SearchKind& kind, std::size_t dimension)
      : needsSlope_(kind.needsSlope), point_(zeros<W>(dimension)), gradient_(point_) {}

  void configure(int lane, const SearchChoice& choice) { searches_[lane] = choice.kind->make(choice.settings); }

  /// Carries on, in `lane`, the search of a lane of another block.
  void adopt(int lane, const Searcher& from, int source) {
    searches_[lane] = from.searches_[source];
    knownLoss[lane] = from.knownLoss[source];
    metPole[lane] = from.metPole[source];
    expectedFall[lane] = from.expectedFall[source];
  }

  /// Sets `alpha` in each of `lanes`, to 0 where there is no step. Lane 0's trials go to `log`, if given.
  /// Returns the lanes whose step goes uphill.
  Mask<W> search(const Start& start, const Mask<W>& lanes, Meter<W>& meter, Lanes<W>& alpha, std::vector<Trial>* log) {
    Mask<W> trying{};
    Mask<W> uphill{};
    for (int lane = 0; lane < W; ++lane) {
      if (lanes[lane]) {
        meter.own[lane].loss += knownLoss[lane] ? 0 : 1;
        const Line line = lineOf(start, lane);
        poles_[lane] = PoleWatch(line.origin);
        trying[lane] = settle(searches_[lane]->begin(line), start, lane, alpha);
      }
    }
    for (int trials = 1; std::ranges::any_of(trying, std::identity{}); ++trials) {
      evaluate(start, alpha, meter);
      for (int lane = 0; lane < W; ++lane) {
        if (!trying[lane]) {
          continue;
        }
        meter.charge(lane, {.loss = 1, .gradient = needsSlope_ ? 1.0 : 0.0});
        const Trial trial = trialOf(lane, alpha[lane]);
        if (log != nullptr) {
          log->push_back(trial);
        }
        const Verdict verdict = fallsForEver(trial, start, lane) ? accept(trial.alpha) : searches_[lane]->tell(trial);
        trying[lane] = settle(oversee(verdict, trial, trials, lane), start, lane, alpha);
        uphill[lane] = verdict.goesUphill;
      }
    }
    return uphill;
  }

  [[nodiscard]] bool knowsGradient(int lane) const { return needsSlope_ && knownLoss[lane]; }

  /// Whether a trial has already paid for the loss at the lane's present point.
  Mask<W> knownLoss{};
  Mask<W> metPole{};                        ///< Where a search has ended against a pole, so that φ falls without bound.
  Lanes<W> expectedFall = Lanes<W>::Zero(); ///< αφ′(0) of each lane's last step.

private:
  [[nodiscard]] Line lineOf(const Start& start, int lane) const {
    double size = 1;
    double speed = 0;
    double shortest = infinity;
    double cautious = infinity;
    for (std::size_t i = 0; i < point_.size(); ++i) {
      const double coordinate = std::abs(start.theta[i][lane]);
      const double rate = std::abs(start.direction[i][lane]);
      size = std::max(size, coordinate);
      speed = std::max(speed, rate);
      cautious = std::min(cautious, (coordinate > 0 ? coordinate : 1) / rate);
      // Half a unit in the last place; a coordinate at 0 counts as tiny instead, so that searches end.
      shortest = std::min(shortest, 0x1p-54 * (coordinate > 0 ? coordinate : 1e-30) / rate);
    }
    // A first move changes no coordinate by more than its own size, which is the only clue to its
    // units. Later ones expect the same fall as last time, within a move as large as θ.
    const double likely =
        expectedFall[lane] < 0 ? std::min(expectedFall[lane] / start.slope[lane], size / speed) : cautious;
    const double guess = start.wellScaled[lane] ? 1 : likely;
    return {{0, start.loss[lane], start.slope[lane]}, guess, shortest};
  }

  void evaluate(const Start& start, const Lanes<W>& alpha, Meter<W>& meter) {
    for (std::size_t i = 0; i < point_.size(); ++i) {
      point_[i] = start.theta[i] + alpha * start.direction[i];
    }
    if (needsSlope_) {
      meter.objective->gradient(point_, meter.rows, value_, gradient_);
      slope_ = dot<W>(gradient_, start.direction);
    } else {
      meter.objective->value(point_, meter.rows, value_);
    }
  }

  [[nodiscard]] Trial trialOf(int lane, double alpha) const {
    const bool isFinite = std::isfinite(value_[lane]) && std::isfinite(slope_[lane]);
    return isFinite ? Trial{alpha, value_[lane], slope_[lane]} : Trial{alpha, infinity, infinity};
  }

  /// Overrules a search that goes on too long, or ends against a pole.
  Verdict oversee(const Verdict& verdict, const Trial& trial, int trials, int lane) {
    poles_[lane].see(trial);
    if (verdict.kind == Verdict::Kind::Try) {
      return trials < longestSearch ? verdict : noStep;
    }
    metPole[lane] = metPole[lane] || poles_[lane].isPole();
    return metPole[lane] ? noStep : verdict;
  }

  /// Such a trial is taken, and the run then sees that it has diverged.
  [[nodiscard]] bool fallsForEver(const Trial& trial, const Start& start, int lane) const {
    const auto isHuge = [&](const Lanes<W>& coordinate) { return std::abs(coordinate[lane]) > divergenceLimit; };
    return trial.value < -divergenceLimit ||
           (trial.value < start.loss[lane] && trial.slope < 0 && std::ranges::any_of(point_, isHuge));
  }

  /// Whether the lane has another trial to make.
  bool settle(const Verdict& verdict, const Start& start, int lane, Lanes<W>& alpha) {
    alpha[lane] = std::isfinite(verdict.alpha) ? verdict.alpha : 0;
    if (verdict.kind == Verdict::Kind::Try && alpha[lane] > 0) {
      return true;
    }
    bool moves = false;
    for (std::size_t i = 0; i < point_.size(); ++i) {
      moves = moves || start.theta[i][lane] + alpha[lane] * start.direction[i][lane] != start.theta[i][lane];
    }
    alpha[lane] = moves ? alpha[lane] : 0;
    expectedFall[lane] = alpha[lane] * start.slope[lane];
    knownLoss[lane] = true;
    return false;
  }

  bool needsSlope_;
  // Searches keep nothing from one step to the next, so copies of a run can share them.
  std::array<std::shared_ptr<Search>, W> searches_;
  std::array<PoleWatch, W> poles_;
  Points<W> point_;
  Points<W> gradient_;
  Lanes<W> value_ = Lanes<W>::Zero();
  Lanes<W> slope_ = Lanes<W>::Zero();
};

} // namespace descent
