// The manifold of any pair that has a hull or a cylinder in it.
#pragma once

#include "sim/collision/manifold.hpp"

namespace retick::detail {

/// Expects an empty manifold.
void collide_convex(const Collider& a, const Collider& b, const Transform& b_in_a, float margin,
                    SeparationHint& hint, Manifold& manifold);

}  // namespace retick::detail
