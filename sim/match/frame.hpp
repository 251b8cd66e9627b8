// Frame: everything that reaches a match from outside in one tick.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/state/id.hpp"

namespace retick {

/// A player's slot, from 0 to GameDef::max_players - 1.
enum class PlayerId : std::uint16_t {};

constexpr std::uint16_t index_of(PlayerId player) { return static_cast<std::uint16_t>(player); }

constexpr Spawner spawner_of(PlayerId player) { return static_cast<Spawner>(index_of(player) + 1); }

struct Join {
  PlayerId player{};
  Bytes data;  ///< The game's own, such as a name.

  bool operator==(const Join&) const = default;
};

struct Command {
  PlayerId player{};
  Bytes data;

  bool operator==(const Command&) const = default;
};

/// Applied in this order: leaves, joins, commands, then the rules' tick with the inputs.
struct Frame {
  std::vector<PlayerId> leaves;
  std::vector<Join> joins;
  std::vector<Command> commands;
  /// One value of GameDef::input for each slot, from slot 0. Slots past the end are all zeros,
  /// which is the neutral input.
  Bytes inputs;

  bool operator==(const Frame&) const = default;
};

}  // namespace retick
