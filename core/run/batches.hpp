#pragma once

#include "base/random.hpp"
#include "problems/problem.hpp"
#include "run/spec.hpp"

#include <algorithm>

namespace descent {

/// Deals out the rows of each epoch, a batch at a time, at a cost in proportion to the batch.
class Batches {
public:
  /// There is a deal for each of `seeds`: one for all lanes, or one for each.
  Batches(const BatchSpec& spec, std::size_t rowCount, std::span<const std::uint64_t> seeds)
      : spec_(spec), rowCount_(rowCount), size_(std::min(spec.size, rowCount)),
        stepsPerEpoch_((rowCount + (spec.dropsRemainder ? 0 : size_ - 1)) / size_),
        randoms_(seeds.begin(), seeds.end()), order_(rowCount * seeds.size()) {
    for (std::size_t place = 0; place < order_.size(); ++place) {
      order_[place] = static_cast<std::uint32_t>(place % rowCount);
    }
  }

  /// Whether every batch would be the whole data set, as it is without batches.
  static bool isWhole(const BatchSpec& spec, std::size_t rowCount) {
    return spec.size >= rowCount && spec.order != BatchSpec::Order::Replacement;
  }

  [[nodiscard]] int stepsPerEpoch() const { return static_cast<int>(stepsPerEpoch_); }

  void deal() {
    first_ = dealt_++ % stepsPerEpoch_ * size_;
    count_ = std::min(size_, rowCount_ - first_);
    if (spec_.order == BatchSpec::Order::Sequential) {
      return;
    }
    for (std::size_t deal = 0; deal < randoms_.size(); ++deal) {
      std::uint32_t* order = &order_[deal * rowCount_];
      for (std::size_t place = first_; place < first_ + count_; ++place) {
        if (spec_.order == BatchSpec::Order::Replacement) {
          order[place] = randoms_[deal].below(static_cast<std::uint32_t>(rowCount_));
        } else {
          // Fisher–Yates, carried on only as far as this batch.
          std::swap(order[place], order[place + randoms_[deal].below(static_cast<std::uint32_t>(rowCount_ - place))]);
        }
      }
    }
  }

  [[nodiscard]] Rows rows() const {
    return {.indices = &order_[first_],
            .count = count_,
            .laneStride = randoms_.size() > 1 ? rowCount_ : 0,
            .weight = spec_.unbiased ? static_cast<double>(rowCount_) / static_cast<double>(count_) : 1};
  }

private:
  BatchSpec spec_;
  std::size_t rowCount_;
  std::size_t size_;
  std::size_t stepsPerEpoch_;
  std::vector<Random> randoms_;
  std::vector<std::uint32_t> order_;
  std::size_t dealt_ = 0;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

} // namespace descent
