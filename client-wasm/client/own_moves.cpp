// The local player's inputs and commands, from the game's call until the room confirms them.
#include "client-wasm/client/own_moves.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "protocol/inputs.hpp"

namespace retick::detail {

OwnMoves::OwnMoves(const GameDef& game, const Limits& limits)
    : game_(&game), limits_(limits), input_(game.input.size()), pressed_(game.input.size()) {}

Status OwnMoves::set_input(ByteView input) {
  if (const Status checked = game_->input.check(input); !checked) {
    return Error{ErrorCode::InvalidArgument, "input: " + checked.error().message};
  }
  input_.assign(input.begin(), input.end());
  protocol::merge_buttons(game_->input, pressed_, input);
  return {};
}

Status OwnMoves::add_command(ByteView data) {
  if (data.size() > limits_.command_bytes) {
    return Error{ErrorCode::LimitReached, "a command of " + std::to_string(data.size()) +
                                              " bytes passes the limit of " +
                                              std::to_string(limits_.command_bytes)};
  }
  if (sent_commands_.size() + new_commands_.size() >= limits_.queued_commands) {
    return Error{ErrorCode::LimitReached,
                 std::to_string(limits_.queued_commands) + " commands are not yet confirmed"};
  }
  new_commands_.emplace_back(data.begin(), data.end());
  return {};
}

std::vector<protocol::ClientMessage> OwnMoves::take_for(Tick from, Tick to) {
  std::vector<protocol::ClientMessage> messages;
  next_tick_ = std::max(next_tick_, from);
  if (next_tick_ >= to) {
    return messages;
  }
  for (Bytes& data : std::exchange(new_commands_, {})) {
    sent_commands_.push_back({next_number_++, next_tick_, std::move(data)});
    messages.emplace_back(sent_commands_.back());
  }
  while (next_tick_ < to) {
    protocol::Inputs batch{.first_tick = next_tick_};
    for (; next_tick_ < to && batch.values.size() < limits_.message_bytes / 2; ++next_tick_) {
      Bytes value = input_;
      protocol::merge_buttons(game_->input, value, pressed_);
      std::ranges::fill(pressed_, 0);
      batch.values.insert(batch.values.end(), value.begin(), value.end());
      ++batch.count;
      inputs_.push_back({next_tick_, std::move(value)});
    }
    messages.emplace_back(std::move(batch));
  }
  return messages;
}

void OwnMoves::sealed(Tick tick, std::size_t commands) {
  while (!inputs_.empty() && inputs_.front().tick <= tick) {
    inputs_.pop_front();
  }
  for (; commands > 0 && !sent_commands_.empty(); --commands) {
    sent_commands_.pop_front();
  }
}

void OwnMoves::fill(Frame& guess, PlayerId player, Tick tick, Tick confirmed) const {
  const auto input = std::ranges::lower_bound(inputs_, tick, {}, &SentInput::tick);
  if (input != inputs_.end() && input->tick == tick) {
    protocol::put_input(guess, player, input->value);
  }
  for (const protocol::NumberedCommand& command : sent_commands_) {
    if (std::max(command.tick, confirmed) == tick) {
      guess.commands.push_back({player, command.data});
    }
  }
}

}  // namespace retick::detail
