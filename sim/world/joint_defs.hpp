// What joints are made from, and how they are read back.
//
// A joint ties a frame on body B to a frame on body A. Its main axis is the frames' x, and every
// offset, angle and speed is B's, seen from A's frame. On an angular axis a force is a torque.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "sim/math/vec.hpp"
#include "sim/state/id.hpp"

namespace retick {

/// A force, torque or length that is never reached.
inline constexpr float kUnlimited = 1e30F;

/// Equal ends lock an axis. Angles lie within half a turn either way.
struct Range {
  float low = 0;
  float high = 0;

  bool operator==(const Range&) const = default;
};

/// Holds a speed. At a speed of 0 it is friction, or a brake.
struct Motor {
  float speed = 0;
  float max_force = 0;  ///< 0 turns it off.

  bool operator==(const Motor&) const = default;
};

/// Pulls towards a target. It has the same frequency whatever the two bodies weigh.
struct Spring {
  float hertz = 0;  ///< 0 turns it off.
  float damping_ratio = 1;
  float target = 0;
  float max_force = kUnlimited;

  bool operator==(const Spring&) const = default;
};

/// A spring towards an orientation.
struct OrientationDrive {
  float hertz = 0;  ///< 0 turns it off.
  float damping_ratio = 1;
  Quat target;  ///< Of B's frame in A's.
  float max_torque = kUnlimited;

  bool operator==(const OrientationDrive&) const = default;
};

/// A ball and socket.
struct SphericalJoint {
  std::optional<float> cone;   ///< The largest angle between the two x axes.
  std::optional<Range> twist;  ///< About x.
  float friction = 0;          ///< The torque that it takes to turn the joint.
  OrientationDrive drive;

  bool operator==(const SphericalJoint&) const = default;
};

/// A hinge about x.
struct RevoluteJoint {
  std::optional<Range> limits;
  Motor motor;
  Spring spring;

  bool operator==(const RevoluteJoint&) const = default;
};

/// A slider along x.
struct PrismaticJoint {
  std::optional<Range> limits;
  Motor motor;
  Spring spring;

  bool operator==(const PrismaticJoint&) const = default;
};

/// Holds the two frames together.
struct WeldJoint {
  float yield_torque = kUnlimited;  ///< Past this it bends, and stays bent.
  float tear_angle = kUnlimited;    ///< It breaks once it is bent this far from how it was made.

  bool operator==(const WeldJoint&) const = default;
};

/// Acts along the line between the frames' origins: a rod has equal limits, and a rope a low limit
/// of 0. With no limits, motor or spring, it is a rod of the present length.
struct DistanceJoint {
  std::optional<Range> limits;
  Motor motor;
  Spring spring;  ///< Its target is the length at rest.

  bool operator==(const DistanceJoint&) const = default;
};

/// A wheel B on a chassis A. It travels along and is steered about x, and spins about y.
struct WheelJoint {
  std::optional<Range> limits;  ///< Of its travel.
  /// Tuned to the wheel's own mass, so it takes a high frequency to carry a heavy chassis.
  Spring suspension{.hertz = 8, .damping_ratio = 0.7F};
  float steering = 0;
  float max_steering_torque = kUnlimited;
  Motor motor;

  bool operator==(const WheelJoint&) const = default;
};

/// Keeps the two x axes parallel and leaves all else free, as for something that must stay upright.
struct ParallelJoint {
  float hertz = 0;  ///< 0 is rigid.
  float damping_ratio = 1;
  float max_torque = kUnlimited;

  bool operator==(const ParallelJoint&) const = default;
};

/// One degree of freedom: free unless told otherwise.
struct JointAxis {
  std::optional<Range> limits;
  Motor motor;
  Spring spring;

  bool operator==(const JointAxis&) const = default;
};

inline constexpr JointAxis kLockedAxis{.limits = Range{}};

/// The angles are a twist about x, and the two parts of the swing that takes A's x axis to B's.
struct SixDofJoint {
  JointAxis x, y, z;
  JointAxis about_x, about_y, about_z;

  bool operator==(const SixDofJoint&) const = default;
};

/// Only keeps the two bodies from colliding.
struct FilterJoint {
  bool operator==(const FilterJoint&) const = default;
};

/// The order is stored in snapshots and is part of the C ABI.
using JointType =
    std::variant<std::monostate, SphericalJoint, RevoluteJoint, PrismaticJoint, WeldJoint,
                 DistanceJoint, WheelJoint, ParallelJoint, SixDofJoint, FilterJoint>;

/// Each in its own body's frame.
struct JointFrames {
  Transform a, b;
};

struct JointDef {
  BodyId a, b;  ///< To tie a body to the world, make a static body with no shape.
  JointType type;

  // The two frames in world terms, with the bodies where they are now.
  Position anchor;
  std::optional<Position> anchor_b;  ///< If B's frame starts elsewhere, as for a distance joint.
  Vec3 axis{1, 0, 0};                ///< x. Normalised for you; refused if zero.
  std::optional<Vec3> normal;        ///< Towards y, where it matters: a wheel's axle.
  /// Takes the place of the four fields above. World::joint always gives this.
  std::optional<JointFrames> frames;

  bool collide = false;  ///< Whether the two bodies still collide with each other.
  /// Past either, averaged over a step, the joint is removed with a JointBroke event.
  float break_force = kUnlimited;
  float break_torque = kUnlimited;
  Spawner by = Spawner::World;
};

struct JointState {
  /// What the joint did to B over the last step that solved it, in world axes. The torque is about
  /// B's frame.
  Vec3 force, torque;
  Vec3 offset;    ///< Of B's frame. A slider's travel is x, and a distance joint's the length.
  Quat rotation;  ///< Of B's frame.
  /// As in SixDofJoint, so a hinge's is x. For a wheel: steering, spin and camber.
  Vec3 angles;
  Vec3 velocity, angular_velocity;
};

}  // namespace retick
