// The one game that a wasm module holds.
#pragma once

#include <memory>

#include "replay/verify.hpp"
#include "sim/match/rules.hpp"

namespace retick {

/// Whoever links the module defines this.
std::unique_ptr<Rules> make_linked_rules();

namespace abi {

GameDef linked_game_def();
/// Refuses the replays of every other game.
ReplayVerifier make_linked_verifier();

}  // namespace abi
}  // namespace retick
