// Checks a game's definition and turns it into a world's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/match/match.hpp"

namespace retick::detail {

Status validate(const GameDef& game);

/// The game's components, followed by the match's own: the players, one for each event type,
/// and the result.
WorldDef world_def(const GameDef& game, const MatchDef& def);

/// Keyed by slot.
inline ComponentId players_component(const GameDef& game) {
  return static_cast<ComponentId>(game.components.size());
}

inline ComponentId event_component(const GameDef& game, std::size_t type) {
  return static_cast<ComponentId>(game.components.size() + 1 + type);
}

/// A result is stored in parts, keyed from 0.
struct ResultPart {
  std::uint8_t size = 0;
  std::array<char, 255> text{};
};

inline ComponentId result_component(const GameDef& game) {
  return event_component(game, game.events.size());
}

}  // namespace retick::detail
