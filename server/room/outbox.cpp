// Outbox: how fast a room sends to one client.
#include "server/room/outbox.hpp"

#include <string>
#include <utility>

#include "protocol/messages.hpp"

namespace retick::detail {

void Outbox::queue(SharedBytes message, Time now) {
  const std::size_t size = message->size();
  push({std::move(message), size}, now);
}

void Outbox::queue_cached(SharedBytes message, Time now) { push({std::move(message), 0}, now); }

void Outbox::clear() {
  queue_.clear();
  counted_bytes_ = 0;
}

void Outbox::send_now(SharedBytes message) {
  sent_bytes_ += message->size();
  out_->emplace_back(to_, std::move(message));
}

Status Outbox::acknowledge(std::uint64_t bytes, Time now) {
  if (bytes < acknowledged_bytes_ || bytes > sent_bytes_) {
    return protocol::malformed("an Ack of " + std::to_string(bytes) + " bytes when " +
                               std::to_string(sent_bytes_) + " were sent");
  }
  acknowledged_bytes_ = bytes;
  send_queued(now);
  return {};
}

std::optional<Close> Outbox::overflow(const Limits& limits, Time now) const {
  if (counted_bytes_ > limits.unsent_bytes) {
    return Close{CloseCode::TooSlow, "too slow: more than " + std::to_string(limits.unsent_bytes) +
                                         " bytes are waiting to be sent"};
  }
  if (!queue_.empty() && now - moved_at_ > limits.unsent_time) {
    return Close{CloseCode::TooSlow,
                 "too slow: nothing acknowledged for " + seconds_text(limits.unsent_time)};
  }
  return std::nullopt;
}

void Outbox::push(Queued queued, Time now) {
  if (queue_.empty()) {
    moved_at_ = now;
  }
  counted_bytes_ += queued.counted_bytes;
  queue_.push_back(std::move(queued));
  send_queued(now);
}

void Outbox::send_queued(Time now) {
  while (!queue_.empty() && sent_bytes_ - acknowledged_bytes_ < protocol::kWindowBytes) {
    counted_bytes_ -= queue_.front().counted_bytes;
    send_now(std::move(queue_.front().message));
    queue_.pop_front();
    moved_at_ = now;
  }
}

}  // namespace retick::detail
