// What bodies and shapes are made from, and how they are read back.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/dynamics/body_type.hpp"
#include "sim/geometry/shapes.hpp"
#include "sim/math/vec.hpp"
#include "sim/state/id.hpp"

namespace retick {

struct Material {
  float density = 1000;
  float friction = 0.6F;  ///< A pair has the geometric mean of the two.
  float restitution = 0;  ///< A pair has the larger of the two.
  /// The torque against rolling, as a share of the load times the radius of the pair's sphere,
  /// capsule or cylinder. A pair has the larger of the two.
  float rolling_resistance = 0;
  Vec3 surface_velocity;  ///< Of a conveyor, in the shape's frame.

  bool operator==(const Material&) const = default;
};

/// Two shapes meet if each one's category is in the other's mask. Shapes that share a group always
/// meet if it is positive, and never if it is negative.
struct Filter {
  std::uint32_t category = 1;
  std::uint32_t mask = 0xFFFFFFFF;
  std::int32_t group = 0;

  bool operator==(const Filter&) const = default;
};

/// Makes a shape give way: each of its manifolds pushes back with `force` newtons at most.
struct Crush {
  float force = 0;  ///< 0 for a rigid shape.
  /// Keeps the dent for as long as the two shapes touch, rather than pushing back out of it.
  bool plastic = false;

  bool operator==(const Crush&) const = default;
};

/// The events that a shape asks for. One shape of a pair is enough.
struct Report {
  bool contacts = false;  ///< ContactBegin and ContactEnd.
  bool hits = false;      ///< ContactHit.

  bool operator==(const Report&) const = default;
};

struct ShapeDef {
  Geometry shape;
  Material material;
  Vec3 position;  ///< In the body's frame.
  Quat rotation;
  /// For a mesh or a height field: by the material number of the triangle or cell, 256 at most. A
  /// number past the end gets `material`.
  std::vector<Material> materials;
  Filter filter;
  /// Pushes nothing and weighs nothing, and reports the shapes of dynamic and kinematic bodies that
  /// enter and leave it. It must be convex.
  bool sensor = false;
  Report report;
  Crush crush;
};

/// World axes along and about which a dynamic body cannot move.
struct AxisLocks {
  bool x = false, y = false, z = false;
  bool about_x = false, about_y = false, about_z = false;

  bool operator==(const AxisLocks&) const = default;
};

/// What a fast body is swept against, so that it cannot pass through it within one step. A
/// kinematic body that is not Off pushes the dynamic bodies in its way.
enum class Continuous : std::uint8_t {
  Off = 0,
  On = 1,      ///< Static and kinematic bodies.
  Bullet = 2,  ///< Dynamic bodies too.
};

struct BodyOptions {
  float gravity_scale = 1;
  AxisLocks locks;
  Continuous continuous = Continuous::On;
  bool always_awake = false;
  /// Out of the world for now: it keeps its id, its state and its components, but nothing moves,
  /// touches or finds it.
  bool parked = false;
  bool report_motion = false;  ///< BodyMoved and BodySlept events.
  /// Its island takes at least this many, up to 64, while the rest of the world keeps to
  /// Settings::substeps. Joints get stiffer with the square of the number.
  std::uint32_t substeps = 0;

  bool operator==(const BodyOptions&) const = default;
};

/// Whatever is left out comes from the shapes, with their densities scaled to `mass` if it is
/// given.
struct MassOverride {
  std::optional<float> mass;
  std::optional<Vec3> centre;   ///< In the body's frame.
  std::optional<Mat3> inertia;  ///< About the centre, in the body's axes.
};

struct BodyDef {
  BodyType type = BodyType::Dynamic;
  Position position;
  Quat rotation;  ///< Normalised for you; refused if zero.
  Vec3 velocity;  ///< Of the centre of mass.
  Vec3 angular_velocity;
  Geometry shape;  ///< Shape 0, at the body's origin. A dynamic body with no shape weighs 1 kg.
  // The rest of shape 0, as in ShapeDef.
  Material material;
  std::vector<Material> materials;
  Filter filter;
  bool sensor = false;
  Report report;
  Crush crush;

  float linear_damping = 0;  ///< Per second.
  float angular_damping = 0;
  BodyOptions options;
  MassOverride mass;
  bool awake = true;
  Spawner by = Spawner::World;
};

struct BodyState {
  BodyType type = BodyType::Dynamic;
  Position position;  ///< Of the body's origin.
  Quat rotation;
  Vec3 velocity;  ///< Of the centre of mass.
  Vec3 angular_velocity;
  bool awake = false;  ///< A kinematic body is awake while it moves, a static one never.
};

/// Zero mass and inertia for a body that is not dynamic.
struct BodyMass {
  float mass = 0;
  Vec3 centre;   ///< In the body's frame.
  Mat3 inertia;  ///< About the centre, in the body's axes.
};

}  // namespace retick
