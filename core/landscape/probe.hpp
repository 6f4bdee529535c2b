#pragma once

#include "landscape/surface.hpp"

#include <memory>

namespace descent {

/// Asks the objective itself about places between a surface's nodes.
class Probe {
public:
  explicit Probe(const Surface& surface);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  /// Repeatedly evaluates `next(task)` for all unfinished tasks at once, and passes each value to
  /// `learn(task, value)`, which returns true if the task needs another.
  template <class Task, class Next, class Learn> void pursue(std::vector<Task> tasks, Next next, Learn learn) {
    while (!tasks.empty()) {
      spots_.clear();
      for (Task& task : tasks) {
        spots_.push_back(next(task));
      }
      evaluateSpots();
      std::size_t kept = 0;
      for (std::size_t index = 0; index < tasks.size(); ++index) {
        if (learn(tasks[index], values_[index])) {
          tasks[kept++] = tasks[index];
        }
      }
      tasks.resize(kept);
    }
  }

  struct Pass {
    double value;
    bool isAtSaddle;
  };

  /// The value at the saddle point by the cell whose first corner is given, or else at its middle.
  Pass passIn(Spot corner);

private:
  void evaluateSpots();

  struct Engines;
  const Surface& surface_;
  std::unique_ptr<Engines> engines_;
  std::vector<Spot> spots_;
  std::vector<double> values_;
};

} // namespace descent
