#pragma once

#include "base/random.hpp"
#include "problems/problem.hpp"
#include "run/spec.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace descent {

/// Deals out the rows of each epoch, a batch at a time, at a cost in proportion to the rows dealt.
class Batches {
public:
  /// There is a deal for each of `seeds`: one for all lanes, or one for each.
  Batches(const BatchSpec& spec, std::size_t rowCount, std::span<const std::uint64_t> seeds)
      : spec_(spec), rowCount_(rowCount), size_(std::min(spec.size, rowCount)),
        stepsPerEpoch_((rowCount + (spec.dropsRemainder ? 0 : size_ - 1)) / size_),
        // An odd number of cache lines apart, the lanes' orders do not crowd into a few of the cache's sets.
        stride_(((rowCount + 15) / 16 | 1U) * 16), randoms_(seeds.begin(), seeds.end()),
        order_(stride_ * seeds.size()) {
    std::iota(order_.data(), order_.data() + rowCount, 0U);
    for (std::size_t deal = 1; deal < seeds.size(); ++deal) {
      std::copy_n(order_.data(), rowCount, &order_[deal * stride_]);
    }
  }

  /// Whether every batch would be the whole data set, as it is without batches.
  static bool isWhole(const BatchSpec& spec, std::size_t rowCount) {
    return spec.size >= rowCount && spec.order != BatchSpec::Order::Replacement;
  }

  [[nodiscard]] int stepsPerEpoch() const { return static_cast<int>(stepsPerEpoch_); }

  /// Only the first `lanes` lanes get new rows.
  void deal(std::size_t lanes = blockWidth) {
    first_ = dealt_++ % stepsPerEpoch_ * size_;
    count_ = std::min(size_, rowCount_ - first_);
    drawn_ = first_ == 0 ? 0 : drawn_;
    if (first_ + count_ > drawn_ && spec_.order != BatchSpec::Order::Sequential) {
      // Drawing well ahead fetches each lane's order into the cache once for many batches.
      constexpr std::size_t ahead = 1024;
      drawUpTo(std::min({first_ + std::max(count_, ahead), stepsPerEpoch_ * size_, rowCount_}), lanes);
    }
  }

  /// Carries on, in `lane`, the deal of a lane of another block.
  void adopt(int lane, const Batches& from, int source) {
    if (randoms_.size() > 1) {
      const std::size_t deal = from.randoms_.size() > 1 ? source : 0;
      randoms_[lane] = from.randoms_[deal];
      std::copy_n(&from.order_[deal * stride_], rowCount_, &order_[lane * stride_]);
    }
  }

  [[nodiscard]] Rows rows() const {
    return {.indices = &order_[first_],
            .count = count_,
            .laneStride = randoms_.size() > 1 ? stride_ : 0,
            .weight = spec_.unbiased ? static_cast<double>(rowCount_) / static_cast<double>(count_) : 1};
  }

private:
  [[gnu::noinline]] void drawUpTo(std::uint32_t last, std::size_t lanes) {
    const auto rows = static_cast<std::uint32_t>(rowCount_);
    const std::uint32_t first = std::exchange(drawn_, last);
    const std::size_t deals = std::min(lanes, randoms_.size());
    // Fisher–Yates, carried on from where it stopped.
    const auto shuffle = [&](std::size_t deal, auto... nth) {
      std::array randoms{randoms_[deal + nth]...};
      const std::array orders{&order_[(deal + nth) * stride_]...};
#pragma GCC unroll 2
      for (std::uint32_t place = first; place < last; ++place) {
        (std::swap(orders[nth][place], orders[nth][place + randoms[nth].below(rows - place)]), ...);
      }
      std::ranges::copy(randoms, &randoms_[deal]);
    };
    for (std::size_t deal = 0; deal < deals; ++deal) {
      if (spec_.order == BatchSpec::Order::Replacement) {
        std::generate_n(&order_[deal * stride_ + first], last - first, [&] { return randoms_[deal].below(rows); });
      } else if (deal + 1 < deals) {
        // While one swap waits on memory, the other goes ahead.
        shuffle(deal++, 0, 1);
      } else {
        shuffle(deal, 0);
      }
    }
  }

  BatchSpec spec_;
  std::size_t rowCount_;
  std::size_t size_;
  std::size_t stepsPerEpoch_;
  std::size_t stride_;
  std::vector<Random> randoms_;
  std::vector<std::uint32_t> order_;
  std::size_t dealt_ = 0;
  std::uint32_t drawn_ = 0; ///< The places of this epoch's order that are settled.
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

} // namespace descent
