// The platform, and where the crates and the players start.
#pragma once

#include <span>

#include "examples/arena/schema.hpp"

namespace retick::arena {

/// The platform is a square whose top is at y = 0.
inline constexpr float kPlatformHalfWidth = 18;
/// The reach of the bar that sweeps the middle.
inline constexpr float kSweeperReach = 4;
inline constexpr float kCrateWidth = 1;
inline constexpr std::uint32_t kGoldPoints = 5;

struct CrateHome {
  Position position;
  std::uint32_t points = 1;
};

std::span<const CrateHome> crate_homes();
/// On the platform's top, facing open floor.
Position spawn_point(PlayerId player);

Status build_level(World& world);
/// Puts every crate back in its stack.
Status restack_crates(World& world);
/// Brings a fallen crate back, from the sky above its home.
Status drop_crate(World& world, BodyId body);

}  // namespace retick::arena
