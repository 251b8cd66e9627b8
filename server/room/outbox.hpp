// Outbox: how fast a room sends to one client.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "protocol/limits.hpp"
#include "server/room/outgoing.hpp"
#include "sim/base/result.hpp"

namespace retick::detail {

/// Sends snapshots and frames in order, no more than a window ahead of the client's
/// acknowledgements, so that a large snapshot never floods the owner's send queue.
class Outbox {
 public:
  /// `out` must outlive the outbox.
  Outbox(ConnectionId to, std::vector<Outgoing>& out) : to_(to), out_(&out) {}

  void queue(SharedBytes message, Time now);
  /// The same for a cached snapshot and its frames, which Limits::unsent_bytes does not count.
  void queue_cached(SharedBytes message, Time now);
  /// Forgets what has not been sent.
  void clear();
  /// Overtakes the queue, for an answer whose delay is being measured.
  void send_now(SharedBytes message);
  Status acknowledge(std::uint64_t bytes, Time now);
  /// Why the client must be dropped, if it does not keep up.
  [[nodiscard]] std::optional<Close> overflow(const Limits& limits, Time now) const;
  [[nodiscard]] std::size_t unsent_bytes() const { return counted_bytes_; }

 private:
  struct Queued {
    SharedBytes message;
    std::size_t counted_bytes;
  };

  void push(Queued queued, Time now);
  void send_queued(Time now);

  ConnectionId to_;
  std::vector<Outgoing>* out_;
  std::deque<Queued> queue_;
  std::size_t counted_bytes_ = 0;
  std::uint64_t sent_bytes_ = 0;
  std::uint64_t acknowledged_bytes_ = 0;
  Time moved_at_{};
};

}  // namespace retick::detail
