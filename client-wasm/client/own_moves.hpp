// The local player's inputs and commands, from the game's call until the room confirms them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "protocol/messages.hpp"

namespace retick::detail {

class OwnMoves {
 public:
  /// `game` must outlive this.
  OwnMoves(const GameDef& game, const Limits& limits);

  Status set_input(ByteView input);
  Status add_command(ByteView data);

  /// The messages that give an input to each frame in [from, to) that has none yet.
  std::vector<protocol::ClientMessage> take_for(Tick from, Tick to);
  /// The room has sealed frame `tick`, which held this many of the player's commands.
  void sealed(Tick tick, std::size_t commands);
  /// Writes the player's part into a guess at frame `tick`. Commands that missed their own frame go
  /// into the first one that is not `confirmed`.
  void fill(Frame& guess, PlayerId player, Tick tick, Tick confirmed) const;

 private:
  struct SentInput {
    Tick tick;
    Bytes value;
  };

  const GameDef* game_;
  Limits limits_;
  Bytes input_;
  Bytes pressed_;  ///< Every button that has gone down since an input was last taken.
  Tick next_tick_ = 0;
  std::deque<SentInput> inputs_;
  std::deque<protocol::NumberedCommand> sent_commands_;
  std::deque<Bytes> new_commands_;
  std::uint32_t next_number_ = 0;
};

}  // namespace retick::detail
