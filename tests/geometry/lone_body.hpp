// One body falling on one fixed shape, with the plainest of solvers. It shows whether manifolds and
// times of impact can hold a body, with no help from World.
#pragma once

#include "sim/collision/surface_contact.hpp"

namespace retick::test {

struct LoneBody {
  detail::Collider ground;
  detail::Collider shape;
  Vec3 centre;  ///< Of mass.
  Quat rotation;
  Vec3 velocity;
  Vec3 spin;
  float friction = 0.6F;
  detail::SurfaceScratch scratch;

  /// A sixtieth of a second.
  void step();
};

}  // namespace retick::test
