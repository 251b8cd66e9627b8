// What the rest of the engine does with joints: removing, reporting and checking them.
#pragma once

#include "sim/world/engine.hpp"

namespace retick::detail {

/// Erases every record of the joint and wakes its bodies.
void remove_joint(Engine& engine, Slot joint);

/// Removes the joints that the solve marked as broken, with an event for each. It is part of the
/// cross-island stage, so that it covers the islands that a rollback copied.
void break_joints(Engine& engine);

/// Whether a row of a snapshot is a joint that a world could have made.
Status check_joint(const Engine& engine, Slot joint);

}  // namespace retick::detail
