// One player's inputs on their way into frames.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "protocol/messages.hpp"

namespace retick::detail {

/// A missing input repeats the newest one, and turns neutral after half a second. A late one goes
/// into the next frame, its buttons ORed so that a short press is not lost, unless it is over a
/// second late.
class InputQueue {
 public:
  /// `game` must outlive the queue.
  explicit InputQueue(const GameDef& game);

  /// `tick` is the next frame to be sealed.
  Status receive(const protocol::Inputs& inputs, Tick tick);
  /// Called once for each frame, in order. The view lasts until the next call.
  ByteView take(Tick tick);

 private:
  struct Early {
    Tick tick;
    Bytes value;
  };

  void arrive(ByteView value);

  const GameDef* game_;
  std::deque<Early> early_;
  std::optional<Tick> newest_tick_;
  Bytes held_;     ///< The newest input that has come due.
  Bytes pressed_;  ///< Every button that was down in an input that came due since the last frame.
  Bytes taken_;
  std::uint32_t repeats_ = 0;  ///< Frames that have used held_.
};

}  // namespace retick::detail
