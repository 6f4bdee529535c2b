#pragma once

#include "survey/fleet.hpp"

namespace descent {

/// A question whose answer is made of independent cells. Any copy of it can work out the records of any
/// stretch of cells, a little at a time, and one copy accepts them all.
class Survey {
public:
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  virtual ~Survey() = default;

  void begin(std::size_t first, std::size_t count) {
    first_ = next_ = launched_ = first;
    last_ = first + count;
    records.resize(count * recordWidth);
    working_ = nullptr;
    abandon();
  }

  /// Does a small piece of work. False once `records` is complete.
  bool advance() { return (working_ != nullptr && working_->advance()) || proceed(); }

  /// The share of the stretch that is done.
  [[nodiscard]] double progress() const {
    const double share =
        stage_.first + (stage_.second - stage_.first) * (working_ != nullptr ? working_->progress() : 0);
    const double underWay = static_cast<double>(next_ - launched_) * share;
    return (static_cast<double>(launched_ - first_) + underWay) / static_cast<double>(last_ - first_);
  }

  virtual void accept(std::size_t cell, const double* record) = 0;

  std::size_t cellCount = 0;
  std::size_t recordWidth = 0;
  std::size_t grain = blockWidth; ///< The fewest cells worth working on together.
  std::vector<double> records;

protected:
  Survey() = default;

  /// Takes in what the last fleet found, and sets the next one going. False if there is no more to do.
  virtual bool proceed() = 0;

  /// Forgets any work under way.
  virtual void abandon() {}

  [[nodiscard]] std::size_t nextCell() const { return next_; }
  [[nodiscard]] std::size_t cellsLeft() const { return last_ - next_; }

  /// Counts the next cells as under way, and returns the first one's record.
  double* take(std::size_t count) {
    launched_ = std::exchange(next_, next_ + count);
    return &records[(launched_ - first_) * recordWidth];
  }

  /// The fleet will take the cells under way from one share of their work to another.
  void launch(Fleet& fleet, double* into, std::size_t stride, std::pair<double, double> stage = {0, 1}) {
    stage_ = stage;
    fleet.launch(into, stride);
    working_ = &fleet;
  }

private:
  std::size_t first_ = 0;
  std::size_t launched_ = 0;
  std::size_t next_ = 0;
  std::size_t last_ = 0;
  Fleet* working_ = nullptr;
  std::pair<double, double> stage_;
};

/// A run, and all that it is run on.
struct Setup {
  RunSpec spec;
  std::vector<double> start;
  std::vector<double> constants{}; ///< A formula's.
  std::uint64_t seed = 1;
};

/// A method with its defaults, and a line search if one is given.
RunSpec plainRun(std::string_view method, const SearchKind* search = nullptr);

} // namespace descent
