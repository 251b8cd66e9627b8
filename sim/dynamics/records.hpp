// The records of bodies, shapes and contacts. What changes every tick is kept apart from what
// seldom does, so that the journal stays small, and fields lie in the groups of four that the
// solver loads.
#pragma once

#include <array>
#include <cstdint>

#include "sim/collision/manifold.hpp"
#include "sim/dynamics/body_type.hpp"
#include "sim/geometry/collider.hpp"
#include "sim/state/record.hpp"
#include "sim/state/rows.hpp"

namespace retick::detail {

/// No coordinate of a position goes past this.
inline constexpr double kWorldLimit = 1e9;
/// Within these, no product in the solver leaves the range of a float.
inline constexpr float kMinMass = 1e-12F;
inline constexpr float kMaxMass = 1e12F;

/// Keyed by the body's id, as are Motion and Load.
struct Body {
  float mass = 1;
  Vec3 inertia{1, 1, 1};  ///< The principal moments,
  Quat principal;         ///< and their axes in the body's frame.
  float linear_damping = 0;
  float angular_damping = 0;
  float extent = 0;  ///< From the centre of mass to the farthest point.
  BodyType type = BodyType::Dynamic;
  std::uint8_t flags = 0;
  std::uint16_t next_shape = 0;
  Vec3 centre;  ///< Of mass, in the body's frame.
};

template <>
struct Record<Body> {
  using Type = Body;
  static constexpr const char* kName = "$body";
  static constexpr std::array kFields{
      RETICK_FIELD(mass),           RETICK_FIELD(inertia),         RETICK_FIELD(principal),
      RETICK_FIELD(linear_damping), RETICK_FIELD(angular_damping), RETICK_FIELD(extent),
      RETICK_FIELD(type),           RETICK_FIELD(flags),           RETICK_FIELD(next_shape),
      RETICK_FIELD(centre)};
};

struct Motion {
  Position position;  ///< Of the centre of mass.
  Quat rotation;
  Vec3 velocity;
  float rest_time = 0;  ///< How long the body has been slow enough to sleep.
  Vec3 angular_velocity;
  std::uint32_t awake = 0;
};

template <>
struct Record<Motion> {
  using Type = Motion;
  static constexpr const char* kName = "$motion";
  static constexpr std::array kFields{RETICK_FIELD(position),         RETICK_FIELD(rotation),
                                      RETICK_FIELD(velocity),         RETICK_FIELD(rest_time),
                                      RETICK_FIELD(angular_velocity), RETICK_FIELD(awake)};
};

/// What acts on a body during the next step. Most bodies have none.
struct Load {
  Vec3 force;
  Vec3 torque;
};

template <>
struct Record<Load> {
  using Type = Load;
  static constexpr const char* kName = "$load";
  static constexpr std::array kFields{RETICK_FIELD(force), RETICK_FIELD(torque)};
};

/// Keyed by shape_key.
struct Shape {
  ShapeKind kind = ShapeKind::Sphere;
  Vec3 size;
  Vec3 position;  ///< In the body's frame.
  Quat rotation;
  float density = 0;
  float friction = 0;
  float restitution = 0;

  [[nodiscard]] Collider collider() const { return {kind, size}; }
};

template <>
struct Record<Shape> {
  using Type = Shape;
  static constexpr const char* kName = "$shape";
  static constexpr std::array kFields{RETICK_FIELD(kind),       RETICK_FIELD(size),
                                      RETICK_FIELD(position),   RETICK_FIELD(rotation),
                                      RETICK_FIELD(density),    RETICK_FIELD(friction),
                                      RETICK_FIELD(restitution)};
};

constexpr std::uint64_t shape_key(ShapeId id) { return id.body.value << 16U | id.index; }

constexpr ShapeId shape_id(std::uint64_t key) {
  return {{key >> 16U}, static_cast<std::uint16_t>(key)};
}

/// The separation of a point that a manifold does not have.
inline constexpr float kNoPoint = 1e6F;

struct ContactPoint {
  Vec3 anchor;  ///< From B's centre of mass.
  float separation = kNoPoint;
};

template <>
struct Element<ContactPoint> : Element<float> {};

/// A manifold, and the relative pose at which it was made; it serves until the bodies leave that
/// pose. Keyed by (lower shape, higher shape, manifold), as is ContactImpulses.
///
/// A is the body that is not dynamic, or else the one with the larger shape. Vectors are in A's
/// axes.
struct ContactGeometry {
  Vec3 offset;      ///< From A's centre of mass to B's.
  float reach = 0;  ///< From B's centre of mass to the farthest point of its shape.
  Quat rotation;    ///< Of B.
  Vec3 normal;      ///< From A to B.
  float friction = 0;
  float restitution = 0;
  std::uint8_t count = 0;
  std::uint8_t side_a = 0;  ///< 0 if A has the lower shape, 1 if the higher.
  std::uint8_t round = 0;  ///< 1 if B's shape is a ball about its centre, so turning moves nothing.
  std::uint8_t flags = 0;
  std::array<std::uint16_t, kMaxManifoldPoints> features{};
  std::array<ContactPoint, kMaxManifoldPoints> points;
};

template <>
struct Record<ContactGeometry> {
  using Type = ContactGeometry;
  static constexpr const char* kName = "$contact";
  static constexpr std::array kFields{
      RETICK_FIELD(offset), RETICK_FIELD(reach),    RETICK_FIELD(rotation),
      RETICK_FIELD(normal), RETICK_FIELD(friction), RETICK_FIELD(restitution),
      RETICK_FIELD(count),  RETICK_FIELD(side_a),   RETICK_FIELD(round),
      RETICK_FIELD(flags),  RETICK_FIELD(features), RETICK_FIELD(points)};
};

/// The last substep's impulses, from which the next step starts.
struct ContactImpulses {
  std::array<float, kMaxManifoldPoints> normal{};
  std::array<float, 2> tangent{};  ///< Along basis_around(ContactGeometry::normal).
  float twist = 0;
  float total = 0;  ///< Along the normal, over the whole step.
};

template <>
struct Record<ContactImpulses> {
  using Type = ContactImpulses;
  static constexpr const char* kName = "$contact_impulses";
  static constexpr std::array kFields{RETICK_FIELD(normal), RETICK_FIELD(tangent),
                                      RETICK_FIELD(twist), RETICK_FIELD(total)};
};

}  // namespace retick::detail
