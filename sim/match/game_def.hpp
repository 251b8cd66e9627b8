// Checks a game's definition and turns it into a world's.
#pragma once

#include <cstddef>

#include "sim/match/match.hpp"

namespace retick::detail {

Status validate(const GameDef& game);

/// The game's components, followed by the match's own: the players, then one for each event type.
WorldDef world_def(const GameDef& game, const MatchDef& def);

/// Keyed by slot.
inline ComponentId players_component(const GameDef& game) {
  return static_cast<ComponentId>(game.components.size());
}

inline ComponentId event_component(const GameDef& game, std::size_t type) {
  return static_cast<ComponentId>(game.components.size() + 1 + type);
}

}  // namespace retick::detail
