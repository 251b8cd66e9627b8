// One player's inputs on their way into frames.
#include "server/room/input_queue.hpp"

#include <algorithm>
#include <string>

#include "protocol/inputs.hpp"

namespace retick::detail {
namespace {

constexpr Duration kRepeatFor = std::chrono::milliseconds(500);
constexpr Duration kDropAfter = std::chrono::seconds(1);

}  // namespace

InputQueue::InputQueue(const GameDef& game)
    : game_(&game), held_(game.input.size()), pressed_(game.input.size()) {}

Status InputQueue::receive(const protocol::Inputs& inputs, Tick tick) {
  if (newest_tick_ && inputs.first_tick <= *newest_tick_) {
    return protocol::malformed("the input for tick " + std::to_string(inputs.first_tick) +
                               " comes after that for " + std::to_string(*newest_tick_));
  }
  const std::size_t size = game_->input.size();
  for (std::uint32_t i = 0; i < inputs.count; ++i) {
    const ByteView value = ByteView(inputs.values).subspan(i * size, size);
    const Tick due = inputs.first_tick + i;
    if (due >= tick) {
      early_.push_back({due, Bytes(value.begin(), value.end())});
    } else if (tick - due <= ticks_in(kDropAfter, game_->tick_rate)) {
      arrive(value);
    }
    newest_tick_ = due;
  }
  return {};
}

ByteView InputQueue::take(Tick tick) {
  if (!early_.empty() && early_.front().tick == tick) {
    arrive(early_.front().value);
    early_.pop_front();
  }
  if (repeats_ > ticks_in(kRepeatFor, game_->tick_rate)) {
    std::ranges::fill(held_, 0);
  } else {
    ++repeats_;
  }
  taken_ = held_;
  protocol::merge_buttons(game_->input, taken_, pressed_);
  std::ranges::fill(pressed_, 0);
  return taken_;
}

void InputQueue::arrive(ByteView value) {
  held_.assign(value.begin(), value.end());
  protocol::merge_buttons(game_->input, pressed_, value);
  repeats_ = 0;
}

}  // namespace retick::detail
