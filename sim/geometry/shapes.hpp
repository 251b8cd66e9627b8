// The shapes that a body can have. Those declared here are centred on their own origin.
#pragma once

#include <variant>

#include "sim/geometry/blocks.hpp"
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

/// Stands along its y axis, and is truly round. In contacts its rims are rounded off by 5 mm, or
/// by a tenth of its smaller size if that is less.
struct Cylinder {
  float radius = 0.5F;
  float half_height = 0.5F;
};

/// std::monostate is no shape at all.
using Geometry =
    std::variant<std::monostate, Sphere, Capsule, Box, Cylinder, Hull, Mesh, HeightField>;

/// Loads the bytes of a hull, a mesh or a height field, whichever they hold.
Result<Geometry> geometry_from_bytes(ByteView bytes);

}  // namespace retick
