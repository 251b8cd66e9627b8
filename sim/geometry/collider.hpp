// A shape's geometry as plain data, and what can be asked of one shape alone.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/base/result.hpp"
#include "sim/geometry/shapes.hpp"
#include "sim/math/vec.hpp"

namespace retick::detail {

/// The numbers are stored in snapshots: add, never renumber.
enum class ShapeKind : std::uint32_t { Sphere = 0, Capsule = 1, Box = 2 };

struct Collider {
  ShapeKind kind = ShapeKind::Sphere;
  Vec3 size;  ///< Sphere: (radius, 0, 0). Capsule: (radius, half height, 0). Box: half extents.
};

inline constexpr float kMinShapeSize = 1e-4F;
inline constexpr float kMaxShapeSize = 1e5F;

/// Refuses no shape, and sizes that are not finite or outside the two limits above.
Result<Collider> to_collider(const Geometry& geometry);
Geometry to_geometry(const Collider& collider);
/// The same checks for a collider read from a snapshot, with its kind and its unused zeros.
Status validate(const Collider& collider);

/// At a density of 1.
struct MassProperties {
  float volume = 0;
  Vec3 centre;
  Mat3 inertia;  ///< About the centre.
};

MassProperties mass_properties(const Collider& collider);

/// The distance from the shape's origin to its farthest point.
float bounding_radius(const Collider& collider);

/// Half the sides of the rotated shape's axis-aligned box.
inline Vec3 half_bounds(const Collider& collider, const Quat& rotation) {
  const Vec3& size = collider.size;
  const Vec3 ball{size.x, size.x, size.x};
  if (collider.kind == ShapeKind::Sphere) {
    return ball;
  }
  const Mat3 axes = to_matrix(rotation);
  if (collider.kind == ShapeKind::Capsule) {
    return abs(axes.y) * size.y + ball;
  }
  return abs(axes.x) * size.x + abs(axes.y) * size.y + abs(axes.z) * size.z;
}

struct LocalHit {
  float distance = 0;
  Vec3 normal;
};

/// Casts a ray in the shape's frame; `direction` is a unit vector. A ray that starts inside misses.
std::optional<LocalHit> cast_ray(const Collider& collider, const Vec3& origin,
                                 const Vec3& direction, float max_distance);

}  // namespace retick::detail
