// A link that behaves like TCP: nothing is lost or reordered, so a lost packet stalls all behind
// it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <utility>
#include <variant>

#include "cli/netsim/dice.hpp"
#include "server/room/outgoing.hpp"

namespace retick::netsim {

inline constexpr Time kNever = Time::max();

struct LinkDef {
  Duration round_trip{};
  Duration jitter{};  ///< The most that one trip takes beyond half of that.
  double loss = 0;
  double bytes_per_second = 0;
};

/// One direction of one connection.
class Pipe {
 public:
  using Packet = std::variant<SharedBytes, Close>;

  /// Returns how long a lost packet holds it up.
  Duration push(Packet packet, Time now, const LinkDef& link, Dice& dice) {
    constexpr std::size_t kHeaderBytes = 60;
    constexpr Duration kLeastRetransmit = std::chrono::milliseconds(200);
    const auto* message = std::get_if<SharedBytes>(&packet);
    const std::size_t size = kHeaderBytes + (message != nullptr ? (*message)->size() : 0);
    free_at_ =
        std::max(free_at_, now) + Duration(static_cast<Duration::rep>(
                                      1e6 * static_cast<double>(size) / link.bytes_per_second));
    const Duration stall =
        dice.chance(link.loss) ? std::max(kLeastRetransmit, link.round_trip) : Duration{};
    const Time arrives = free_at_ + link.round_trip / 2 + dice.between({}, link.jitter) + stall;
    // Stalls that overlap are one.
    const Time clear_at =
        std::exchange(stalled_until_, stall > Duration{} ? arrives : stalled_until_);
    bytes_ += size;
    queue_.push_back({queue_.empty() ? arrives : std::max(arrives, queue_.back().arrives), size,
                      std::move(packet)});
    return std::clamp(arrives - clear_at, Duration{}, stall);
  }

  /// Nothing arrives until `time`, and then what has piled up comes no faster than the link allows.
  void hold_until(Time time, const LinkDef& link) {
    for (Sent& sent : queue_) {
      time += Duration(
          static_cast<Duration::rep>(1e6 * static_cast<double>(sent.size) / link.bytes_per_second));
      sent.arrives = std::max(sent.arrives, time + link.round_trip / 2);
    }
    free_at_ = std::max(free_at_, time);
  }

  [[nodiscard]] Time next_at() const { return queue_.empty() ? kNever : queue_.front().arrives; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  Packet pop() {
    Sent first = std::move(queue_.front());
    queue_.pop_front();
    bytes_ -= first.size;
    return std::move(first.packet);
  }

 private:
  struct Sent {
    Time arrives;
    std::size_t size;
    Packet packet;
  };

  std::deque<Sent> queue_;
  Time free_at_{};
  Time stalled_until_{};
  std::size_t bytes_ = 0;
};

}  // namespace retick::netsim
