// A replay verifier for one game.
#pragma once

#include "replay/verify.hpp"
#include "sim/match/abi/callback_rules.hpp"

namespace retick::abi {

/// Refuses the replays of every other game.
Result<ReplayVerifier> make_verifier(const Game* game);

}  // namespace retick::abi
