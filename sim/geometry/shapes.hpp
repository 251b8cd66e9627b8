// The shapes that a body can have. Each is centred on its own origin.
#pragma once

#include <variant>

#include "sim/math/vec.hpp"

namespace retick {

struct Sphere {
  float radius = 0.5F;
};

/// Lies along its y axis. `half_height` leaves out the caps.
struct Capsule {
  float radius = 0.5F;
  float half_height = 0.5F;
};

struct Box {
  Vec3 half_extents{0.5F, 0.5F, 0.5F};
};

/// std::monostate is no shape at all.
using Geometry = std::variant<std::monostate, Sphere, Capsule, Box>;

}  // namespace retick
