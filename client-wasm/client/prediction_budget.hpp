// How many ticks a device can afford to predict.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "protocol/time.hpp"

namespace retick::detail {

/// Goes by the second dearest of the last 16 predictions: a rollback costs far more than a right
/// guess, and one slow update may be the garbage collector's doing.
class PredictionBudget {
 public:
  explicit PredictionBudget(Duration budget) : budget_(budget) {}

  void spent(Duration time, std::uint32_t ticks) {
    // A short time says little, because browsers coarsen their clocks.
    const bool telling = time * 4 > budget_ && ticks > 0;
    per_tick_[next_++ % per_tick_.size()] = telling ? time / ticks : Duration{};
  }

  /// At least 1, so that there is always something to measure, unless `most` is 0.
  [[nodiscard]] std::uint32_t ticks(std::uint32_t most) const {
    Duration dearest{};
    Duration second{};
    for (const Duration cost : per_tick_) {
      second = std::max(second, std::min(dearest, cost));
      dearest = std::max(dearest, cost);
    }
    if (second * most <= budget_) {
      return most;
    }
    return std::min(most, std::max(static_cast<std::uint32_t>(budget_ / second), 1U));
  }

  /// Past this a prediction stops where it is, though what is drawn then jumps back.
  [[nodiscard]] Duration hard_limit() const { return budget_ * 4; }

 private:
  Duration budget_;
  std::array<Duration, 16> per_tick_{};
  std::size_t next_ = 0;
};

}  // namespace retick::detail
