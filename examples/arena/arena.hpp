// Arena: up to eight players shove crates and each other off a platform, for points.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/match/match.hpp"

namespace retick::arena {

/// A player's join data is their name, in UTF-8.
std::unique_ptr<Rules> make_rules();

/// What a bot would press now; neutral if `player` has no ball. It remembers nothing between calls:
/// `seed` is its character, so keep it the same for one bot.
Bytes bot_input(const Match& match, PlayerId player, std::uint64_t seed);

}  // namespace retick::arena
