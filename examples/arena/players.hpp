// What a player does: roll, dash and throw.
#pragma once

#include "examples/arena/schema.hpp"

namespace retick::arena {

inline constexpr float kBallRadius = 0.9F;
inline constexpr float kDashSpeed = 18;
inline constexpr Tick kDashCooldown = 90;
// Nothing is swept yet. A shot moves 0.4 m a tick, less than its radius and a crate's half width
// together, so it cannot pass a crate's middle unseen.
inline constexpr float kShotRadius = 0.38F;
inline constexpr float kShotSpeed = 24;
inline constexpr Tick kFireCooldown = 30;
inline constexpr Tick kShotLifetime = 120;

Status add_player(World& world, PlayerId id, ByteView name);
/// Removes the player's ball and shots too.
Status remove_player(World& world, PlayerId id);
/// Brings the ball back when it is due, and applies this tick's input to it.
Status play(Turn& turn, PlayerId id);
/// Takes the ball away until `respawn_at`.
Status bench(World& world, PlayerId id, Tick respawn_at);
Status expire_shots(World& world);

}  // namespace retick::arena
