#pragma once

#include "base/spectrum.hpp"
#include "methods/method.hpp"
#include "methods/trace.hpp"
#include "steps/searcher.hpp"

#include <ranges>
#include <tuple>

namespace descent {

/// All that a method sees: it reads `theta`, its settings and its memory, and writes `next`.
template <int W> class Step {
public:
  [[nodiscard]] auto coordinates() const { return std::views::iota(std::size_t{0}, theta.size()); }

  /// Calls `body(i, lane)` for each coordinate of each lane in use, in one vectorised pass.
  template <class Body> [[gnu::always_inline]] void eachEntry(Body body) const {
    for (std::size_t i = 0, size = theta.size(); i < size; ++i) {
      eachLane<W>(lanesInUse, [&](int lane) { body(i, lane); });
    }
  }

  /// The gradient at θ, on the present batch.
  const Points<W>& gradient() {
    meter.charge({.gradient = 1});
    if (searcher) {
      refundKnownGradients(*searcher);
    }
    return gradientHere;
  }

  /// The gradient at `probe`, on the present batch.
  const Points<W>& gradientAtProbe() {
    meter.charge({.gradient = 1});
    meter.objective->gradient(probe, meter.rows, probeLoss, probeGradient);
    hasProbed = true;
    return probeGradient;
  }

  /// The loss at `probe`, which `lanes` pay for.
  const Lanes<W>& lossAtProbe(const Mask<W>& lanes) {
    meter.objective->value(probe, meter.rows, probeLoss);
    for (int lane = 0; lane < W; ++lane) {
      if (lanes[lane]) {
        meter.charge(lane, {.loss = 1});
      }
    }
    return probeLoss;
  }

  void curvature(Curvature kind, Points<W>& matrix) {
    meter.objective->curvature(kind, theta, meter.rows, matrix);
    // The Gauss–Newton matrix comes from the same first derivatives as the gradient.
    if (kind == Curvature::Hessian) {
      meter.charge({.hessian = 1});
    }
  }

  /// Moves along `direction`, by `lr` or as the run's line search chooses.
  void follow() {
    note(Role::After, "s", direction);
    follow(running);
  }

  void follow(const Mask<W>& lanes) {
    if (searcher) {
      search(*searcher, lanes);
    }
    moveAlong([&](auto i, int lane) { return direction[i][lane]; });
    note(Role::Direction, "", direction);
  }

  /// As `follow`, for a direction that need be stored only if a search or a trace will read it.
  template <class Entry> void followAlong(Entry entry) {
    if (searcher || isTraced()) {
      eachEntry([&](auto i, int lane) { direction[i][lane] = entry(i, lane); });
      follow();
    } else {
      moveAlong(entry);
    }
  }

  /// Says that a lane has no step to take.
  void giveUp(int lane) {
    stuck[lane] = isMarked = true;
    for (auto& coordinate : direction) {
      coordinate[lane] = 0;
    }
  }

  void flag(int lane, Flag what) {
    flags[lane] |= 1U << std::to_underlying(what);
    isMarked = true;
  }

  [[nodiscard]] bool isTraced() const { return W == 1 && trace != nullptr; }

  /// Notes a vector, given as a function of a coordinate and a lane.
  template <std::invocable<std::size_t, int> Entry> void note(Role role, std::string_view name, Entry entry) {
    if constexpr (W == 1) {
      if (isTraced()) [[unlikely]] {
        double* values = trace->add(role, name, theta.size());
        for (const auto i : coordinates()) {
          values[i] = entry(i, 0);
        }
      }
    }
  }

  void note(Role role, std::string_view name, const Points<W>& values, std::size_t columns = 1) {
    if (isTraced()) [[unlikely]] {
      std::ranges::transform(values, trace->add(role, name, values.size(), columns),
                             [](auto& lanes) { return lanes[0]; });
    }
  }

  void noteNumbers(Role role, std::string_view name, std::initializer_list<double> values = {}) {
    if (isTraced()) [[unlikely]] {
      std::ranges::copy(values, trace->add(role, name, values.size()));
    }
  }

  void noteMatrix(Role role, std::string_view name, const Eigen::MatrixXd& matrix) {
    std::copy_n(matrix.data(), matrix.size(), trace->add(role, name, matrix.size(), theta.size()));
  }

  /// Notes the system that `spectrum` has just solved with `shift` as the step's quadratic model,
  /// and under `name` without that shift or the `damping` on its diagonal.
  void noteModel(std::string_view name, double shift, double damping) {
    if (isTraced()) [[unlikely]] {
      noteMatrix(Role::Model, "", spectrum->rebuild(shift));
      Eigen::MatrixXd undamped = spectrum->rebuild(0);
      undamped.diagonal().array() -= damping;
      noteMatrix(Role::After, name, undamped);
    }
  }

  int t = 0; ///< The step's number, from 1.
  Points<W> theta;
  Lanes<W> loss = Lanes<W>::Zero();
  Lanes<W> lr = Lanes<W>::Ones();
  Points<W> settings;
  std::vector<Points<W>> memory;
  Mask<W> running{};

  Points<W> next;
  Points<W> direction;
  Mask<W> wellScaled{};       ///< Where `direction` is meant to be taken whole.
  bool stopsIfUphill = false; ///< Under a search; otherwise −g replaces an uphill direction.
  Points<W> probe;
  Points<W> probeGradient;
  Lanes<W> probeLoss = Lanes<W>::Zero();
  std::shared_ptr<Spectrum> spectrum; ///< Working memory, for methods that ask for it.

  std::shared_ptr<void> workspace; ///< Likewise, of a method's own kind.

  // The run loop owns the rest.
  const Method* method = nullptr;
  Meter<W> meter;
  Points<W> gradientHere;
  std::optional<Searcher<W>> searcher;
  Mask<W> stuck{};
  std::array<unsigned, W> flags{};
  int lanesInUse = W;    ///< Lanes from here on are not running.
  bool isMarked = false; ///< Whether any lane is stuck or flagged.
  bool isBatched = false;
  bool hasProbed = false;
  Trace* trace = nullptr;

private:
  template <class Entry> [[gnu::always_inline]] void moveAlong(Entry entry) {
    eachEntry([&](auto i, int lane) { next[i][lane] = theta[i][lane] + lr[lane] * entry(i, lane); });
  }

  /// A search that measures slopes has already paid for the gradient where it ended.
  [[gnu::noinline]] void refundKnownGradients(const Searcher<W>& lineSearch) {
    for (int lane = 0; lane < W; ++lane) {
      if (lineSearch.knowsGradient(lane)) {
        meter.own[lane] += {.gradient = -1, .rows = -meter.rowCount};
      }
    }
  }

  [[gnu::noinline]] void search(Searcher<W>& lineSearch, const Mask<W>& lanes) {
    Lanes<W> slope = dot<W>(gradientHere, direction);
    const Lanes<W> steepest = -dot<W>(gradientHere, gradientHere);
    Mask<W> searching{};
    for (int lane = 0; lane < W; ++lane) {
      if (lanes[lane] && !stuck[lane] && !(slope[lane] < 0) && steepest[lane] < 0 && !stopsIfUphill) {
        for (const auto i : coordinates()) {
          direction[i][lane] = -gradientHere[i][lane];
        }
        slope[lane] = steepest[lane];
        wellScaled[lane] = false;
        flag(lane, Flag::UphillDirection);
      }
      searching[lane] = lanes[lane] && !stuck[lane] && slope[lane] < 0;
      lr[lane] = lanes[lane] ? 0 : lr[lane];
    }
    if (isTraced()) {
      trace->trials.clear();
    }
    const Mask<W> uphill = lineSearch.search({theta, direction, loss, slope, wellScaled}, searching, meter, lr,
                                             isTraced() ? &trace->trials : nullptr);
    for (int lane = 0; lane < W; ++lane) {
      if (lanes[lane] && lr[lane] == 0) {
        giveUp(lane);
      } else if (uphill[lane]) {
        flag(lane, Flag::UphillStep);
      }
    }
  }
};

/// For naming a method's settings or memory with a structured binding.
template <std::size_t Count, class List> auto firstOf(List& list) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::tie(list[Index]...);
  }(std::make_index_sequence<Count>());
}

} // namespace descent
