// The narrow phase: where two shapes touch.
#pragma once

#include <array>
#include <cstdint>

#include "sim/geometry/collider.hpp"
#include "sim/math/vec.hpp"

namespace retick::detail {

inline constexpr std::uint32_t kMaxManifoldPoints = 4;

struct ManifoldPoint {
  Vec3 position;         ///< Midway between the two surfaces.
  float separation = 0;  ///< Along the normal; negative when the shapes overlap.
  /// Names the features that made the point, so that its impulse carries over to the next
  /// manifold. Distinct within a manifold.
  std::uint16_t feature = 0;
};

/// In shape A's frame.
struct Manifold {
  Vec3 normal;  ///< From A to B.
  std::uint32_t count = 0;
  std::array<ManifoldPoint, kMaxManifoldPoints> points;
};

/// The axis that last kept a pair apart. It may only reject a pair that the full test would also
/// reject, so no value of it changes a result.
struct SeparationHint {
  std::uint32_t axis = 0;  ///< 0 for none.
};

/// Finds the points of two convex shapes, in either order, that are closer than `margin`.
void collide(const Collider& a, const Collider& b, const Transform& b_in_a, float margin,
             SeparationHint& hint, Manifold& manifold);

}  // namespace retick::detail
