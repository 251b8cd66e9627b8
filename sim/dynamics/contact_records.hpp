// The records of contacts.
#pragma once

#include <array>
#include <cstdint>

#include "sim/collision/manifold.hpp"
#include "sim/state/record.hpp"

namespace retick::detail {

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
  // Flags.
  static constexpr std::uint8_t kRound = 1;  ///< B's shape is a ball about its centre of mass.
  static constexpr std::uint8_t kHasExtras = 2;
  static constexpr std::uint8_t kReportsHits = 4;
  static constexpr std::uint8_t kPlastic = 8;
  static constexpr std::uint8_t kContinued = 16;  ///< The pair has a manifold after this one.

  Vec3 offset;      ///< From A's centre of mass to B's.
  float reach = 0;  ///< From B's centre of mass to the farthest point of its shape.
  Quat rotation;    ///< Of B.
  Quat frame;       ///< A's own rotation.
  Vec3 normal;      ///< From A to B.
  float friction = 0;
  float restitution = 0;
  std::uint8_t count = 0;
  std::uint8_t side_a = 0;  ///< 0 if A has the lower shape, 1 if the higher.
  std::uint8_t flags = 0;
  std::uint8_t material = 0;  ///< Of A's triangles.
  std::array<std::uint16_t, kMaxManifoldPoints> features{};
  std::array<ContactPoint, kMaxManifoldPoints> points;

  [[nodiscard]] bool has(std::uint8_t flag) const { return (flags & flag) != 0; }
};

template <>
struct Record<ContactGeometry> {
  using Type = ContactGeometry;
  static constexpr const char* kName = "$contact";
  static constexpr std::array kFields{
      RETICK_FIELD(offset),      RETICK_FIELD(reach),    RETICK_FIELD(rotation),
      RETICK_FIELD(frame),       RETICK_FIELD(normal),   RETICK_FIELD(friction),
      RETICK_FIELD(restitution), RETICK_FIELD(count),    RETICK_FIELD(side_a),
      RETICK_FIELD(flags),       RETICK_FIELD(material), RETICK_FIELD(features),
      RETICK_FIELD(points)};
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

/// What only a few contacts need. They take a kernel path of their own.
struct ContactExtras {
  std::array<float, 2> surface_speed{};  ///< Of B's surface less A's, along the tangents.
  float rolling_lever = 0;               ///< The torque against rolling, for each newton of load.
  float max_force = 0;                   ///< 0 for no limit.
  std::array<float, 2> rolling{};        ///< The last substep's impulses, about the tangents.
  float yielded = 0;                     ///< 1 if the force limit was reached then.
  float dent = 0;                        ///< Already added to the manifold's separations.
};

template <>
struct Record<ContactExtras> {
  using Type = ContactExtras;
  static constexpr const char* kName = "$contact_extras";
  static constexpr std::array kFields{RETICK_FIELD(surface_speed), RETICK_FIELD(rolling_lever),
                                      RETICK_FIELD(max_force),     RETICK_FIELD(rolling),
                                      RETICK_FIELD(yielded),       RETICK_FIELD(dent)};
};

}  // namespace retick::detail
