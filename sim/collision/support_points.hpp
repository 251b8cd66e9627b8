// Chooses the four points that will hold a body up on uneven ground.
#pragma once

#include <span>

#include "sim/collision/manifold.hpp"

namespace retick::detail {

/// Sets the points of a manifold whose normal is set. `centre` is the body's centre of mass.
/// Of candidates that are much alike, the earlier is kept.
void keep_supporting_points(std::span<const ManifoldPoint> candidates, const Vec3& centre,
                            float slop, Manifold& manifold);

}  // namespace retick::detail
