// The client's clock, which runs just far enough ahead of the room's for inputs to arrive in time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "client-wasm/client/status.hpp"
#include "protocol/messages.hpp"

namespace retick::detail {

/// The median of the last five samples. A stall on the link spoils two at most.
class RecentMedian {
 public:
  void add(double sample);
  void clear() { count_ = 0; }
  [[nodiscard]] std::optional<double> value() const;

 private:
  std::array<double, 5> samples_{};
  std::size_t count_ = 0;
  double median_ = 0;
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
  /// The tick to show, with its fraction: the clock's, less the input delay.
  [[nodiscard]] double shown() const { return position_ - delay_; }
  /// The next advance_to() sets the clock afresh.
  void reset() { read_at_.reset(); }
  void set_delay(const InputDelay& delay) { wanted_delay_ = delay; }

  /// Inputs from this frame on have just been sent.
  void sent(Tick first_tick);
  void answered(Duration round_trip, const protocol::Pong& pong);
  [[nodiscard]] bool measured() const { return round_trip_us_.value().has_value(); }
  [[nodiscard]] Duration round_trip() const;
  [[nodiscard]] Duration delay() const;
  /// Of the room's clock, which this one follows.
  [[nodiscard]] double speed() const { return speed_; }

 private:
  struct Sent {
    Tick first_tick;
    double correction;
  };

  [[nodiscard]] double ticks(Duration duration) const;
  [[nodiscard]] double steering(double elapsed_ticks) const;
  [[nodiscard]] double wanted_delay() const;

  std::uint32_t tick_rate_;
  Duration max_lead_;
  std::optional<Time> read_at_;
  double position_ = 0;
  double correction_ = 0;  ///< Ticks gained by steering since the clock was set.
  double speed_ = 1;
  double delay_ = 0;
  InputDelay wanted_delay_{.most = {}};
  std::deque<Sent> sent_;
  RecentMedian wanted_correction_;
  RecentMedian round_trip_us_;
};

}  // namespace retick::detail
