// A spectator's clock, which runs a little behind the newest frame, so that it never has to guess.
#pragma once

#include <algorithm>
#include <optional>

#include "protocol/time.hpp"
#include "sim/match/rules.hpp"

namespace retick::detail {

class PlaybackClock {
 public:
  explicit PlaybackClock(std::uint32_t tick_rate) : tick_rate_(tick_rate) {}

  /// `newest` is the last tick heard of, and `speed` that of the room's clock.
  void advance_to(Time now, Tick newest, double speed) {
    constexpr double kBehindSeconds = 0.06;
    constexpr double kJumpSeconds = 0.25;
    constexpr double kGentleRate = 0.05;
    const std::chrono::duration<double> seconds = now - read_at_.value_or(now);
    const double elapsed = std::max(seconds.count(), 0.0) * tick_rate_ * speed;
    position_ += elapsed;
    const double error = newest - kBehindSeconds * tick_rate_ - position_;
    const bool jumps = !read_at_ || error > kJumpSeconds * tick_rate_;
    position_ += jumps ? error : std::clamp(error, -kGentleRate * elapsed, kGentleRate * elapsed);
    position_ = std::clamp(position_, 0.0, newest + 0.999);
    read_at_ = now;
  }

  void reset() { read_at_.reset(); }
  [[nodiscard]] double position() const { return position_; }

 private:
  std::uint32_t tick_rate_;
  std::optional<Time> read_at_;
  double position_ = 0;
};

}  // namespace retick::detail
