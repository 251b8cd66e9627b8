// Queries of one shape of any kind, the target, by a convex shape or a point. All are in the
// target's frame and allocate nothing. Of triangles at one distance, the lowest is reported.
#pragma once

#include <optional>

#include "sim/geometry/collider.hpp"

namespace retick::detail {

struct ShapeHit {
  float distance = 0;
  Vec3 point;   ///< On the target.
  Vec3 normal;  ///< Out of the target.
  std::uint32_t triangle = kNoTriangle;
  std::uint8_t material = 0;
};

/// Whether the two share a point.
bool shapes_overlap(const Collider& target, const Collider& shape, const Transform& pose);

/// The target's nearest point to the shape, if it is within `max_distance`. Shapes that overlap are
/// at distance 0, and their normal may be zero.
std::optional<ShapeHit> shape_distance(const Collider& target, const Collider& shape,
                                       const Transform& pose, float max_distance);

/// The same for a point. One inside a convex target is its own closest point.
std::optional<ShapeHit> closest_point(const Collider& target, const Vec3& point,
                                      float max_distance);

/// Moves the shape along a unit direction until it is within kCastGap of the target, still short
/// of it. A shape that starts that close hits at 0 if it is moving inward, and one that overlaps
/// by more hits at 0 whichever way it moves.
std::optional<ShapeHit> cast_shape(const Collider& target, const Collider& shape,
                                   const Transform& pose, const Vec3& direction,
                                   float max_distance);

inline constexpr float kCastGap = 1e-4F;

}  // namespace retick::detail
