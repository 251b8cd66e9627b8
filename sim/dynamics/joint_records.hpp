// The records of joints. Every type of joint is six axes with different settings, and a plain ball
// and socket, which has none, keeps only the small records.
#pragma once

#include <array>
#include <cstdint>

#include "sim/state/record.hpp"

namespace retick::detail {

/// The limit of an axis that has none, and a force that is never reached.
inline constexpr float kNoLimit = 1e30F;

enum class JointKind : std::uint16_t {
  Spherical,
  Revolute,
  Prismatic,
  Weld,
  Distance,
  Wheel,
  Parallel,
  SixDof,
  Filter,
};

/// Keyed by the joint's id. It leads to the other records, which are keyed by (joint, A, B): one id
/// may join other bodies in another run of a tick, and then it has another row.
struct JointEnds {
  std::uint64_t a = 0, b = 0;
};

template <>
struct Record<JointEnds> {
  using Type = JointEnds;
  static constexpr const char* kName = "$joint_ends";
  static constexpr std::array kFields{RETICK_FIELD(a), RETICK_FIELD(b)};
};

/// Frames are measured from each body's origin, since its centre of mass can move.
struct Joint {
  JointKind kind = JointKind::Spherical;
  std::uint16_t collide = 0;
  float break_force = kNoLimit;
  float break_torque = kNoLimit;
  Vec3 anchor_a, anchor_b;
  Quat rotation_a, rotation_b;

  bool operator==(const Joint&) const = default;
};

template <>
struct Record<Joint> {
  using Type = Joint;
  static constexpr const char* kName = "$joint";
  static constexpr std::array kFields{RETICK_FIELD(kind),        RETICK_FIELD(collide),
                                      RETICK_FIELD(break_force), RETICK_FIELD(break_torque),
                                      RETICK_FIELD(anchor_a),    RETICK_FIELD(anchor_b),
                                      RETICK_FIELD(rotation_a),  RETICK_FIELD(rotation_b)};
};

/// Free unless told otherwise, and locked if its limits are equal.
struct AxisSettings {
  float low = -kNoLimit, high = kNoLimit;
  float motor_speed = 0, motor_force = 0;
  float hertz = 0, damping_ratio = 1, target = 0, spring_force = kNoLimit;

  bool operator==(const AxisSettings&) const = default;
};

template <>
struct Element<AxisSettings> : Element<float> {};

/// Every joint has this and AxisForces, but for a filter and a plain ball and socket.
struct JointAxes {
  std::array<AxisSettings, 3> linear, angular;
  /// The angular locks are a spring of this frequency, if it is not 0, and give way past a torque.
  float lock_hertz = 0, lock_damping_ratio = 1, lock_torque = kNoLimit;
  float tear_angle = kNoLimit;
  Quat bend;  ///< How far a weld has yielded, in A's frame.
  // Of a ball and socket.
  float drive_hertz = 0, drive_damping_ratio = 1, drive_torque = kNoLimit;
  float friction = 0;
  Quat drive_target;

  bool operator==(const JointAxes&) const = default;
};

template <>
struct Record<JointAxes> {
  using Type = JointAxes;
  static constexpr const char* kName = "$joint_axes";
  static constexpr std::array kFields{RETICK_FIELD(linear),
                                      RETICK_FIELD(angular),
                                      RETICK_FIELD(lock_hertz),
                                      RETICK_FIELD(lock_damping_ratio),
                                      RETICK_FIELD(lock_torque),
                                      RETICK_FIELD(tear_angle),
                                      RETICK_FIELD(bend),
                                      RETICK_FIELD(drive_hertz),
                                      RETICK_FIELD(drive_damping_ratio),
                                      RETICK_FIELD(drive_torque),
                                      RETICK_FIELD(friction),
                                      RETICK_FIELD(drive_target)};
};

/// On B, in world axes. These are forces rather than impulses, so they still hold when the island's
/// number of substeps changes. A filter has none.
struct JointForces {
  Vec3 mean;  ///< Over the last step.
  Vec3 last;  ///< Of a plain ball and socket in the last substep, from which the next step starts.
};

template <>
struct Record<JointForces> {
  using Type = JointForces;
  static constexpr const char* kName = "$joint_forces";
  static constexpr std::array kFields{RETICK_FIELD(mean), RETICK_FIELD(last)};
};

/// What each part did in the last substep, by axis.
struct PartForces {
  Vec3 hold;  ///< A lock or a limit.
  Vec3 motor, spring;
};

template <>
struct Element<PartForces> : Element<float> {};

struct AxisForces {
  PartForces linear, angular;
  Vec3 friction, drive;  ///< In world axes.
  Vec3 mean_torque;
  float yielding = 0;  ///< 1 if the angular locks were at their limit as the step ended.
};

template <>
struct Record<AxisForces> {
  using Type = AxisForces;
  static constexpr const char* kName = "$joint_axis_forces";
  static constexpr std::array kFields{RETICK_FIELD(linear),      RETICK_FIELD(angular),
                                      RETICK_FIELD(friction),    RETICK_FIELD(drive),
                                      RETICK_FIELD(mean_torque), RETICK_FIELD(yielding)};
};

/// Marks a joint that broke, from the solve, which a rollback may copy, to the end of that step.
struct JointBreak {
  std::uint64_t broken = 1;
};

template <>
struct Record<JointBreak> {
  using Type = JointBreak;
  static constexpr const char* kName = "$joint_break";
  static constexpr std::array kFields{RETICK_FIELD(broken)};
};

}  // namespace retick::detail
