// Air: wind, and drag on the bodies that are marked as sails.
#pragma once

#include "sim/world/world.hpp"

namespace retick {

struct Air {
  Vec3 wind;
  float density = 1.2F;

  bool operator==(const Air&) const = default;
};

[[nodiscard]] Air air(const World& world);
/// Wakes every sail if it changes anything.
Status set_air(World& world, const Air& air);

/// Makes a body a sail with this drag coefficient: about 1.2 for a sheet and 0.5 for a ball. 0
/// makes it an ordinary body again. While it is dynamic, each of its solid shapes feels
///   density * drag * area * speed^2 / 2
/// where the area is its outline seen along the flow. A flat shape is pushed along its normal.
Status set_sail(World& world, BodyId body, float drag);
/// 0 for a body that is not a sail.
Result<float> sail(const World& world, BodyId body);

}  // namespace retick
