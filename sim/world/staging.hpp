// Arranges a World that only shows a recording, and is never stepped. Not a public header.
#pragma once

#include "sim/world/world.hpp"

namespace retick::detail {

/// Makes a body under an id that no body has. `def.by` is ignored.
Status stage_body(World& world, BodyId id, BodyDef def);
/// Wakes nothing else, and the body only if it has a velocity. Does nothing if there is no such
/// body. `rotation` has unit length.
void stage_pose(World& world, BodyId body, const Position& position, const Quat& rotation,
                const Vec3& velocity = {});
void stage_tick(World& world, Tick tick);

}  // namespace retick::detail
