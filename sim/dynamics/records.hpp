// The records of bodies and shapes. What changes every tick is kept apart from what seldom does, so
// that the journal stays small, and fields lie in the groups of four that the solver loads.
#pragma once

#include <array>
#include <cstdint>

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

/// The `sweep_distance` of a body that is never swept.
inline constexpr float kNeverSwept = 1e30F;

/// Keyed by the body's id, as are Motion and Load.
struct Body {
  // Flags.
  static constexpr std::uint8_t kAlwaysAwake = 1;
  static constexpr std::uint8_t kParked = 2;
  static constexpr std::uint8_t kReportsMotion = 4;
  static constexpr std::uint8_t kDiscrete = 8;
  static constexpr std::uint8_t kBullet = 16;

  float mass = 1;
  Vec3 inertia{1, 1, 1};  ///< The principal moments,
  Quat principal;         ///< and their axes in the body's frame.
  float linear_damping = 0;
  float angular_damping = 0;
  float extent = 0;  ///< From the centre of mass to the farthest point.
  float gravity_scale = 1;
  Vec3 centre;                         ///< Of mass, in the body's frame.
  float sweep_distance = kNeverSwept;  ///< The body is swept if a point of it moves farther.
  BodyType type = BodyType::Dynamic;
  std::uint8_t flags = 0;
  std::uint8_t locks = 0;     ///< A bit each for x, y and z, then for turning about them.
  std::uint8_t substeps = 0;  ///< The fewest that its island takes.
  std::uint32_t next_shape = 0;

  [[nodiscard]] bool has(std::uint8_t flag) const { return (flags & flag) != 0; }
};

template <>
struct Record<Body> {
  using Type = Body;
  static constexpr const char* kName = "$body";
  static constexpr std::array kFields{
      RETICK_FIELD(mass),           RETICK_FIELD(inertia),         RETICK_FIELD(principal),
      RETICK_FIELD(linear_damping), RETICK_FIELD(angular_damping), RETICK_FIELD(extent),
      RETICK_FIELD(gravity_scale),  RETICK_FIELD(centre),          RETICK_FIELD(sweep_distance),
      RETICK_FIELD(type),           RETICK_FIELD(flags),           RETICK_FIELD(locks),
      RETICK_FIELD(substeps),       RETICK_FIELD(next_shape)};
};

/// What the game gave in place of the shapes' own mass properties. Body holds the outcome.
struct MassRecord {
  // Bits of `given`.
  static constexpr std::uint32_t kMass = 1;
  static constexpr std::uint32_t kCentre = 2;
  static constexpr std::uint32_t kInertia = 4;

  std::uint32_t given = 0;
  float mass = 0;
  Vec3 centre;
  Vec3 moments;   ///< xx, yy, zz
  Vec3 products;  ///< yz, zx, xy
};

template <>
struct Record<MassRecord> {
  using Type = MassRecord;
  static constexpr const char* kName = "$mass";
  static constexpr std::array kFields{RETICK_FIELD(given), RETICK_FIELD(mass), RETICK_FIELD(centre),
                                      RETICK_FIELD(moments), RETICK_FIELD(products)};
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

/// Where a fast body was when the step began. The solve phase writes it and the sweeps erase it, so
/// it is a record only so that a rollback copies it.
struct Sweep {
  Position position;
  Quat rotation;
};

template <>
struct Record<Sweep> {
  using Type = Sweep;
  static constexpr const char* kName = "$sweep";
  static constexpr std::array kFields{RETICK_FIELD(position), RETICK_FIELD(rotation)};
};

/// Keyed by (shape_key, material number), for the triangles of a shape.
struct Surface {
  float density = 0;
  float friction = 0;
  float restitution = 0;
  float rolling_resistance = 0;
  Vec3 surface_velocity;
};

template <>
struct Record<Surface> {
  using Type = Surface;
  static constexpr const char* kName = "$material";
  static constexpr std::array kFields{RETICK_FIELD(density), RETICK_FIELD(friction),
                                      RETICK_FIELD(restitution), RETICK_FIELD(rolling_resistance),
                                      RETICK_FIELD(surface_velocity)};
};

/// The fields of Filter.
struct ShapeFilter {
  std::uint32_t category;
  std::uint32_t mask;
  std::int32_t group;
};

constexpr bool meet(const ShapeFilter& a, const ShapeFilter& b) {
  if (a.group != 0 && a.group == b.group) {
    return a.group > 0;
  }
  return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}

/// Keyed by shape_key.
struct Shape {
  // Flags.
  static constexpr std::uint32_t kSensor = 1;
  static constexpr std::uint32_t kReportsContacts = 2;
  static constexpr std::uint32_t kReportsHits = 4;
  static constexpr std::uint32_t kPlastic = 8;

  ShapeKind kind = ShapeKind::Sphere;
  Vec3 size;
  std::uint32_t category = 1;
  std::uint32_t mask = ~0U;
  std::int32_t group = 0;
  std::uint32_t flags = 0;
  float density = 0;
  float friction = 0;
  float restitution = 0;
  float rolling_resistance = 0;
  Vec3 surface_velocity;
  float crush_force = 0;
  Vec3 position;  ///< In the body's frame.
  Quat rotation;
  std::uint32_t material_count = 0;  ///< Of its Surface records.
  std::uint64_t geometry = 0;        ///< The hash of its block, for a kind that has one.

  [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool is_sensor() const { return has(kSensor); }
  [[nodiscard]] ShapeFilter filter() const { return {category, mask, group}; }
  [[nodiscard]] Surface surface() const {
    return {density, friction, restitution, rolling_resistance, surface_velocity};
  }
};

template <>
struct Record<Shape> {
  using Type = Shape;
  static constexpr const char* kName = "$shape";
  static constexpr std::array kFields{RETICK_FIELD(kind),
                                      RETICK_FIELD(size),
                                      RETICK_FIELD(category),
                                      RETICK_FIELD(mask),
                                      RETICK_FIELD(group),
                                      RETICK_FIELD(flags),
                                      RETICK_FIELD(density),
                                      RETICK_FIELD(friction),
                                      RETICK_FIELD(restitution),
                                      RETICK_FIELD(rolling_resistance),
                                      RETICK_FIELD(surface_velocity),
                                      RETICK_FIELD(crush_force),
                                      RETICK_FIELD(position),
                                      RETICK_FIELD(rotation),
                                      RETICK_FIELD(material_count),
                                      RETICK_FIELD(geometry)};
};

constexpr std::uint64_t shape_key(ShapeId id) { return id.body.value << 16U | id.index; }

constexpr ShapeId shape_id(std::uint64_t key) {
  return {{key >> 16U}, static_cast<std::uint16_t>(key)};
}

}  // namespace retick::detail
