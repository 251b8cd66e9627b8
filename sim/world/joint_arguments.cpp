#include "sim/world/joint_arguments.hpp"

#include <array>
#include <string>

#include "sim/dynamics/kernel/joints/algebra.hpp"
#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

static_assert(kNoLimit == kUnlimited);
static_assert(std::variant_size_v<JointType> == static_cast<std::size_t>(JointKind::Filter) + 2);

constexpr AxisSettings kLocked{.low = 0, .high = 0};
constexpr std::array kAllLocked{kLocked, kLocked, kLocked};
/// Of an anchor from its body, and of a limit or a target along an axis.
constexpr float kReach = 1e6F;
/// Steering with a limited torque is a spring as stiff as a lock at four substeps.
constexpr Spring kSteering{.hertz = 60, .damping_ratio = 2};

/// Writes checked values into a record, and keeps the first error.
class Writer {
 public:
  JointAxes axes;
  Status status;

  void operator()(std::monostate /*none*/) { fail("the joint has no type"); }

  void operator()(const SphericalJoint& joint) {
    axes.linear = kAllLocked;
    axes.angular[0] = axis("twist", {.limits = joint.twist}, kHalfTurn);
    if (joint.cone) {
      axes.angular[1].high = number("cone", "", *joint.cone, 0, kHalfTurn);
      if (axes.angular[1].high == 0) {
        axes.angular[1] = axes.angular[2] = kLocked;
      }
    }
    axes.friction = force("friction", "", joint.friction);
    axes.drive_hertz = number("drive", " hertz", joint.drive.hertz, 0, 1e5F);
    axes.drive_damping_ratio =
        number("drive", " damping_ratio", joint.drive.damping_ratio, 0, 1e3F);
    axes.drive_torque = force("drive", " max_torque", joint.drive.max_torque);
    const Result<Quat> target = unit_rotation(joint.drive.target);
    if (target) {
      axes.drive_target = *target;
    } else {
      fail("drive target: " + target.error().message);
    }
  }

  void operator()(const RevoluteJoint& joint) {
    axes.linear = axes.angular = kAllLocked;
    axes.angular[0] = axis("hinge", {joint.limits, joint.motor, joint.spring}, kHalfTurn);
  }

  void operator()(const PrismaticJoint& joint) {
    axes.linear = axes.angular = kAllLocked;
    axes.linear[0] = axis("slider", {joint.limits, joint.motor, joint.spring}, kReach);
  }

  void operator()(const WeldJoint& joint) {
    axes.linear = axes.angular = kAllLocked;
    axes.lock_torque = force("yield_torque", "", joint.yield_torque);
    axes.tear_angle = force("tear_angle", "", joint.tear_angle);
  }

  void operator()(const DistanceJoint& joint) {
    axes.linear[0] = axis("distance", {joint.limits, joint.motor, joint.spring}, kReach);
    number("distance", " low limit", joint.limits.value_or(Range{}).low, 0, kReach);
    number("distance", " spring target", joint.spring.target, 0, kReach);
  }

  void operator()(const WheelJoint& joint) {
    axes.linear = axes.angular = kAllLocked;
    axes.linear[0] = axis("suspension", {joint.limits, {}, joint.suspension}, kReach);
    axes.angular[1] = axis("wheel", {std::nullopt, joint.motor}, kHalfTurn);
    const float angle = number("steering", "", joint.steering, -kHalfTurn, kHalfTurn);
    const float torque = force("max_steering_torque", "", joint.max_steering_torque);
    axes.angular[0] = {.hertz = kSteering.hertz,
                       .damping_ratio = kSteering.damping_ratio,
                       .target = angle,
                       .spring_force = torque};
    if (torque == kNoLimit) {
      axes.angular[0].low = axes.angular[0].high = angle;
    }
  }

  void operator()(const ParallelJoint& joint) {
    axes.angular[1] = axes.angular[2] = kLocked;
    axes.lock_hertz = number("hertz", "", joint.hertz, 0, 1e5F);
    axes.lock_damping_ratio = number("damping_ratio", "", joint.damping_ratio, 0, 1e3F);
    axes.lock_torque = force("max_torque", "", joint.max_torque);
  }

  void operator()(const SixDofJoint& joint) {
    axes.linear = {axis("x", joint.x, kReach), axis("y", joint.y, kReach),
                   axis("z", joint.z, kReach)};
    axes.angular = {axis("about_x", joint.about_x, kHalfTurn),
                    axis("about_y", joint.about_y, kHalfTurn),
                    axis("about_z", joint.about_z, kHalfTurn)};
  }

  void operator()(const FilterJoint& /*joint*/) {}

 private:
  void fail(std::string message) {
    if (status) {
      status = Error{ErrorCode::InvalidArgument, std::move(message)};
    }
  }

  float number(const char* name, const char* part, float value, float low, float high) {
    // The name is put together only for an error: motors are set on every tick.
    if (!(value >= low && value <= high)) {
      fail(name + check(part, value, low, high).error().message);
    }
    return canonical(value);
  }

  /// Infinity is as good as kUnlimited.
  float force(const char* name, const char* part, float value) {
    return number(name, part, min(value, kNoLimit), 0, kNoLimit);
  }

  /// An end of a linear axis may be open.
  float limit(const char* name, const char* part, float value, float reach, float open) {
    return reach == kReach && value / open >= 1 ? open : number(name, part, value, -reach, reach);
  }

  AxisSettings axis(const char* name, const JointAxis& given, float reach) {
    AxisSettings settings{
        .motor_speed = number(name, " motor speed", given.motor.speed, -kSpeedLimit, kSpeedLimit),
        .motor_force = force(name, " motor max_force", given.motor.max_force),
        .hertz = number(name, " spring hertz", given.spring.hertz, 0, 1e5F),
        .damping_ratio = number(name, " spring damping_ratio", given.spring.damping_ratio, 0, 1e3F),
        .target = number(name, " spring target", given.spring.target, -reach, reach),
        .spring_force = force(name, " spring max_force", given.spring.max_force)};
    if (given.limits) {
      settings.low = limit(name, " low limit", given.limits->low, reach, -kNoLimit);
      settings.high = limit(name, " high limit", given.limits->high, reach, kNoLimit);
      if (settings.low > settings.high) {
        fail(std::string(name) + " limits are inverted: low is above high");
      }
    }
    return settings;
  }
};

JointAxis to_axis(const AxisSettings& axis) {
  const bool open = axis.low == -kNoLimit && axis.high == kNoLimit;
  return {open ? std::nullopt : std::optional(Range{axis.low, axis.high}),
          {axis.motor_speed, axis.motor_force},
          {axis.hertz, axis.damping_ratio, axis.target, axis.spring_force}};
}

}  // namespace

Result<JointAxes> to_axes(const JointType& type) {
  Writer writer;
  std::visit(writer, type);
  RETICK_TRY(writer.status);
  return writer.axes;
}

JointType to_type(JointKind kind, const JointAxes& axes) {
  const JointAxis along = to_axis(axes.linear[0]);
  const JointAxis about = to_axis(axes.angular[0]);
  switch (kind) {
    case JointKind::Spherical: {
      const float cone = axes.angular[1].high;
      return SphericalJoint{
          cone == kNoLimit ? std::nullopt : std::optional(cone),
          about.limits,
          axes.friction,
          {axes.drive_hertz, axes.drive_damping_ratio, axes.drive_target, axes.drive_torque}};
    }
    case JointKind::Revolute:
      return RevoluteJoint{about.limits, about.motor, about.spring};
    case JointKind::Prismatic:
      return PrismaticJoint{along.limits, along.motor, along.spring};
    case JointKind::Weld:
      return WeldJoint{axes.lock_torque, axes.tear_angle};
    case JointKind::Distance:
      return DistanceJoint{along.limits, along.motor, along.spring};
    case JointKind::Wheel:
      return WheelJoint{along.limits, along.spring, about.spring.target, about.spring.max_force,
                        to_axis(axes.angular[1]).motor};
    case JointKind::Parallel:
      return ParallelJoint{axes.lock_hertz, axes.lock_damping_ratio, axes.lock_torque};
    case JointKind::SixDof:
      return SixDofJoint{along, to_axis(axes.linear[1]),  to_axis(axes.linear[2]),
                         about, to_axis(axes.angular[1]), to_axis(axes.angular[2])};
    default:
      return FilterJoint{};
  }
}

JointAxes plain_axes(JointKind kind) {
  return kind == JointKind::Filter ? JointAxes{} : JointAxes{.linear = kAllLocked};
}

Status validate(const Joint& joint) {
  RETICK_TRY(check("anchor on A", joint.anchor_a, kReach));
  RETICK_TRY(check("anchor on B", joint.anchor_b, kReach));
  RETICK_TRY(check("break_force", joint.break_force, 0, kNoLimit));
  return check("break_torque", joint.break_torque, 0, kNoLimit);
}

const char* name_of(JointKind kind) {
  constexpr std::array kNames{"spherical", "revolute", "prismatic", "weld",  "distance",
                              "wheel",     "parallel", "six-DOF",   "filter"};
  return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace retick::detail
