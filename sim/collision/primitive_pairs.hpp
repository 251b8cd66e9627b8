// The manifold routine of each pair of spheres, capsules and boxes. Each works in the frame of the
// shape that it names first, and expects an empty manifold.
#pragma once

#include "sim/collision/manifold.hpp"
#include "sim/collision/segment.hpp"

namespace retick::detail {

/// A sphere is a capsule whose half height is 0.
void collide_capsule_sphere(float radius_a, float half_height, const Vec3& centre, float radius_b,
                            float margin, Manifold& manifold);
void collide_capsules(float radius_a, float half_height, const Segment& core, float radius_b,
                      float margin, Manifold& manifold);
void collide_box_sphere(const Vec3& half, const Vec3& centre, float radius, float margin,
                        Manifold& manifold);
void collide_box_capsule(const Vec3& half, const Segment& core, float radius, float margin,
                         Manifold& manifold);
void collide_boxes(const Vec3& half_a, const Vec3& half_b, const Transform& b_in_a, float margin,
                   SeparationHint& hint, Manifold& manifold);

}  // namespace retick::detail
