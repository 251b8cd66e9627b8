// Whether a frame fits a game and the players who are in the match.
#pragma once

#include <span>

#include "sim/match/rules.hpp"

namespace retick::detail {

/// `players` is in slot order.
Status check_frame(const Frame& frame, const GameDef& game, std::span<const PlayerId> players);

}  // namespace retick::detail
