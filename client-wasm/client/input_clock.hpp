// The client's clock, which runs just far enough ahead of the room's for inputs to arrive in time.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "protocol/messages.hpp"

namespace retick::detail {

/// The median of the last five samples. A stall on the link spoils two at most.
class RecentMedian {
 public:
  void add(double sample);
  void clear() { samples_.clear(); }
  [[nodiscard]] std::optional<double> value() const;

 private:
  std::deque<double> samples_;
};

/// Counts ticks, with a fraction. The input for frame n is taken when it passes n + 1.
///
/// The room reports how early an input was a round trip after it left. So each input is remembered
/// with the correction that the clock had then, and a report gives the correction that would have
/// been right: steering towards that cannot overshoot, however long the round trip.
class InputClock {
 public:
  InputClock(std::uint32_t tick_rate, Duration max_lead);

  /// `newest` is the last tick heard of. The first call sets the clock.
  void advance_to(Time now, Tick newest);
  [[nodiscard]] Tick tick() const { return static_cast<Tick>(position_); }
  [[nodiscard]] float fraction() const { return static_cast<float>(position_ - tick()); }

  /// Inputs from this frame on have just been sent.
  void sent(Tick first_tick);
  void answered(Duration round_trip, const std::optional<protocol::Earliness>& earliness);
  [[nodiscard]] Duration round_trip() const;

 private:
  struct Sent {
    Tick first_tick;
    double correction;
  };

  [[nodiscard]] double ticks(Duration duration) const;
  [[nodiscard]] double steering(double elapsed_ticks) const;

  std::uint32_t tick_rate_;
  Duration max_lead_;
  std::optional<Time> read_at_;
  double position_ = 0;
  double correction_ = 0;  ///< Ticks gained by steering since the clock was set.
  std::deque<Sent> sent_;
  RecentMedian wanted_correction_;
  RecentMedian round_trip_us_;
};

}  // namespace retick::detail
