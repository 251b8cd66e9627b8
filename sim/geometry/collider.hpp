// A shape's geometry as plain data, and what can be asked of one shape alone.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/base/inline.hpp"
#include "sim/base/result.hpp"
#include "sim/geometry/local_bounds.hpp"
#include "sim/geometry/shapes.hpp"
#include "sim/math/vec.hpp"

namespace retick::detail {

/// The numbers are stored in snapshots: add, never renumber.
enum class ShapeKind : std::uint32_t {
  Sphere = 0,
  Capsule = 1,
  Box = 2,
  Cylinder = 3,
  Hull = 4,
  Mesh = 5,
  HeightField = 6,
};

/// Triangles without volume. Every other kind is convex.
constexpr bool is_surface(ShapeKind kind) {
  return kind == ShapeKind::Mesh || kind == ShapeKind::HeightField;
}
constexpr bool has_block(ShapeKind kind) { return kind == ShapeKind::Hull || is_surface(kind); }

struct Collider {
  ShapeKind kind = ShapeKind::Sphere;
  /// Sphere: (radius, 0, 0). Capsule and cylinder: (radius, half height, 0). Box: half extents.
  /// Zero for a kind with a block.
  Vec3 size;
  const Block* block = nullptr;  ///< Not owned: a GeometryBlock must outlive the collider.
};

/// The handle of a hull, a mesh or a height field, and null for the rest.
const GeometryBlock* block_of(const Geometry& geometry);

inline constexpr float kMinShapeSize = 1e-4F;
inline constexpr float kMaxShapeSize = 1e5F;

/// Refuses no shape, and sizes that are not finite or outside the two limits above.
Result<Collider> to_collider(const Geometry& geometry);
Geometry to_geometry(const Collider& collider);
/// The same checks for a collider read from a snapshot, with its kind and its unused zeros.
Status validate(const Collider& collider);

/// At a density of 1. A surface has none.
struct MassProperties {
  float volume = 0;
  Vec3 centre;
  Mat3 inertia;  ///< About the centre.
};

MassProperties mass_properties(const Collider& collider);

/// The distance from the shape's origin to its farthest point.
float bounding_radius(const Collider& collider);

/// The axis-aligned box of the shape once it is turned about its origin. It is tight, except
/// around a mesh or a height field that is turned.
LocalBounds rotated_bounds(const Collider& collider, const Quat& rotation);

/// Half the sides of a box around the rotated shape that is centred on the shape's origin.
RETICK_INLINE Vec3 half_bounds(const Collider& collider, const Quat& rotation) {
  const Vec3& size = collider.size;
  const Vec3 ball{size.x, size.x, size.x};
  if (collider.kind == ShapeKind::Sphere) {
    return ball;
  }
  if (collider.kind > ShapeKind::Box) {
    const LocalBounds bounds = rotated_bounds(collider, rotation);
    return max(-bounds.low, bounds.high);
  }
  const Mat3 axes = to_matrix(rotation);
  if (collider.kind == ShapeKind::Capsule) {
    return abs(axes.y) * size.y + ball;
  }
  return abs(axes.x) * size.x + abs(axes.y) * size.y + abs(axes.z) * size.z;
}

/// The radius of a ball about the centre of mass that fits in the shape; 0 for a surface.
float inner_radius(const Collider& collider);

inline constexpr std::uint32_t kNoTriangle = 0xFFFFFFFFU;

struct LocalHit {
  float distance = 0;
  Vec3 normal;  ///< On a triangle, of the side that was hit.
  std::uint32_t triangle = kNoTriangle;
  std::uint8_t material = 0;
};

/// Casts a ray in the shape's frame; `direction` is a unit vector. A ray that starts inside a
/// convex shape misses it. No ray slips between triangles, and a tie goes to the lowest.
std::optional<LocalHit> cast_ray(const Collider& collider, const Vec3& origin,
                                 const Vec3& direction, float max_distance);
/// Whether cast_ray would hit. It stops at the first triangle that it finds.
bool ray_hits(const Collider& collider, const Vec3& origin, const Vec3& direction,
              float max_distance);

}  // namespace retick::detail
