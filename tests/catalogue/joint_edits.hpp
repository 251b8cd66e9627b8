// The edits that make, change, break and remove joints.
#pragma once

#include "sim/world/world.hpp"
#include "tests/catalogue/dice.hpp"

namespace retick::catalogue {

/// Joins the body to one of those nearest to it. Two runs of a tick often give one id to different
/// pairs of bodies.
Status make_joint(World& world, BodyId body, Spawner by, Dice& dice);

// These leave a body with no joint as it is.

Status change_joint(World& world, BodyId body, Dice& dice);
/// Makes a joint so weak that it breaks within a few steps.
Status weaken_joint(World& world, BodyId body, Dice& dice);
Status remove_joint(World& world, BodyId body, Dice& dice);

}  // namespace retick::catalogue
