// A token bucket.
#pragma once

#include <algorithm>
#include <optional>

#include "protocol/time.hpp"

namespace retick {

/// It starts full.
class RateLimit {
 public:
  RateLimit(double per_second, double burst)
      : per_second_(per_second), burst_(burst), tokens_(burst) {}

  /// Spends `cost`, or nothing if there is not that much.
  [[nodiscard]] bool allows(double cost, Time now) {
    const std::chrono::duration<double> elapsed = now - filled_at_.value_or(now);
    filled_at_ = now;
    tokens_ = std::min(burst_, tokens_ + elapsed.count() * per_second_);
    if (tokens_ < cost) {
      return false;
    }
    tokens_ -= cost;
    return true;
  }

 private:
  double per_second_;
  double burst_;
  double tokens_;
  std::optional<Time> filled_at_;
};

}  // namespace retick
