// World: making, changing, reading and destroying joints.
#include <algorithm>
#include <string>

#include "sim/base/sort.hpp"
#include "sim/dynamics/contacts.hpp"
#include "sim/dynamics/kernel/joints/angles.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/joint_arguments.hpp"
#include "sim/world/joint_edit.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/wake.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::canonical;
using detail::Engine;
using detail::Joint;
using detail::JointAxes;
using detail::JointKind;
using detail::JointTables;
using detail::kNoSlot;
using detail::Motion;
using detail::Slot;
using detail::Tables;

namespace {

/// A world may have this many joints for each body that it may have.
constexpr std::uint64_t kJointsPerBody = 4;

struct Records {
  Joint joint;
  JointAxes axes;
};

Error invalid(std::string message) { return {ErrorCode::InvalidArgument, std::move(message)}; }

std::string name(JointId joint) { return "joint " + detail::to_string(BodyId{joint.value}); }

Result<Slot> find(const Engine& engine, JointId joint) {
  const Slot slot = engine.tables.joints.find(joint);
  if (slot == kNoSlot) {
    return Error{ErrorCode::NotFound, name(joint) + " does not exist; it may have broken"};
  }
  return slot;
}

JointAxes axes_of(const JointTables& joints, Slot slot) {
  return joints.axes.has(slot) ? joints.axes[slot] : detail::plain_axes(joints.records[slot].kind);
}

/// The shortest turn that takes x to `axis`, and then the one about it that takes y towards
/// `normal`.
Result<Quat> frame_along(const Vec3& axis, const std::optional<Vec3>& normal) {
  RETICK_TRY(detail::check("axis", axis, kUnlimited));
  if (axis == Vec3{}) {
    return invalid("the joint's axis is zero");
  }
  const Position x = normalized(to_position(axis));
  const auto turn = [](double cosine, const Position& sine, const Quat& half_turn) {
    const Quaternion<double> q{sine.x, sine.y, sine.z, 1 + cosine};
    if (dot(q, q) < 1e-18) {
      return half_turn;
    }
    const Quaternion<double> unit = normalized(q);
    const Vec3 part = to_vec3({unit.x, unit.y, unit.z});
    return Quat{part.x, part.y, part.z, static_cast<float>(unit.w)};
  };
  const Quat swing = turn(x.x, {0, -x.z, x.y}, {0, 1, 0, 0});
  if (!normal) {
    return swing;
  }
  RETICK_TRY(detail::check("normal", *normal, kUnlimited));
  const Position y = to_position(unrotate(swing, *normal));
  const double across = sqrt(y.y * y.y + y.z * y.z);
  if (across <= 1e-4 * length(y)) {
    return invalid("the joint's normal is zero or lies along its axis");
  }
  return swing * turn(y.y / across, {y.z / across, 0, 0}, {1, 0, 0, 0});
}

Result<JointFrames> frames_of(const Tables& tables, const JointDef& def, Slot a, Slot b) {
  if (def.frames) {
    return *def.frames;
  }
  RETICK_TRY(detail::check("anchor", def.anchor));
  RETICK_TRY(detail::check("anchor_b", def.anchor_b.value_or(def.anchor)));
  const Result<Quat> rotation = frame_along(def.axis, def.normal);
  RETICK_TRY(rotation);
  const auto local = [&](Slot body, const Position& anchor) {
    const Motion& motion = tables.motions[body];
    const Vec3 arm = to_vec3(anchor - detail::origin_of(motion, tables.bodies[body]));
    return Transform{unrotate(motion.rotation, arm), conjugate(motion.rotation) * *rotation};
  };
  return JointFrames{local(a, def.anchor), local(b, def.anchor_b.value_or(def.anchor))};
}

/// From the body's centre of mass, in world axes.
Vec3 arm_of(const Tables& tables, Slot body, const Vec3& anchor) {
  return rotate(tables.motions[body].rotation, anchor - tables.bodies[body].centre);
}

Vec3 gap_of(const Tables& tables, const Joint& joint, Slot a, Slot b) {
  return to_vec3(tables.motions[b].position - tables.motions[a].position) +
         (arm_of(tables, b, joint.anchor_b) - arm_of(tables, a, joint.anchor_a));
}

Result<Records> to_records(const Tables& tables, const JointDef& def, Slot a, Slot b) {
  Result<JointAxes> axes = detail::to_axes(def.type);
  RETICK_TRY(axes);
  const Result<JointFrames> frames = frames_of(tables, def, a, b);
  RETICK_TRY(frames);
  const Result<Quat> rotation_a = detail::unit_rotation(frames->a.rotation);
  RETICK_TRY(rotation_a);
  const Result<Quat> rotation_b = detail::unit_rotation(frames->b.rotation);
  RETICK_TRY(rotation_b);
  Joint joint{.kind = static_cast<JointKind>(def.type.index() - 1),
              .collide = def.collide ? std::uint16_t{1} : std::uint16_t{0},
              .break_force = min(def.break_force, kUnlimited),
              .break_torque = min(def.break_torque, kUnlimited),
              .anchor_a = frames->a.position,
              .anchor_b = frames->b.position,
              .rotation_a = *rotation_a,
              .rotation_b = *rotation_b};
  RETICK_TRY(detail::validate(joint));
  joint.break_force = canonical(joint.break_force);
  joint.break_torque = canonical(joint.break_torque);
  joint.anchor_a = canonical(joint.anchor_a);
  joint.anchor_b = canonical(joint.anchor_b);
  if (const auto* rod = std::get_if<DistanceJoint>(&def.type);
      rod != nullptr && !rod->limits && rod->motor.max_force == 0 && rod->spring.hertz == 0) {
    const float span = length(gap_of(tables, joint, a, b));
    axes = detail::to_axes(DistanceJoint{Range{span, span}, rod->motor, rod->spring});
    RETICK_TRY(axes);
  }
  return Records{joint, *axes};
}

void wake_bodies(Engine& engine, Slot joint) {
  for (const Slot body : engine.graph.joints().bodies(joint)) {
    detail::wake(engine.tables, body);
  }
}

void write_axes(Engine& engine, Slot slot, JointAxes axes) {
  JointTables& joints = engine.tables.joints;
  const JointAxes before = axes_of(joints, slot);
  axes.bend = before.bend;
  if (axes == before) {
    return;
  }
  const JointKind kind = joints.records[slot].kind;
  if (kind == JointKind::Spherical && axes == detail::plain_axes(kind)) {
    joints.axes.erase(slot);
    joints.axis_forces.erase(slot);
  } else {
    joints.axes.set(slot, axes);
    if (!joints.axis_forces.has(slot)) {
      joints.axis_forces.set(slot, {});
    }
  }
  wake_bodies(engine, slot);
}

void write_joint(Engine& engine, Slot slot, const Joint& joint) {
  Tables& tables = engine.tables;
  tables.joints.records.set(slot, joint);
  if (joint.collide == 0) {
    // From the dynamic side, since the other may be a level that touches everything.
    auto [body, other] = engine.graph.joints().bodies(slot);
    if (tables.bodies[body].type != BodyType::Dynamic) {
      std::swap(body, other);
    }
    engine.graph.for_each_pair(body, [&](Slot pair, std::uint32_t side) {
      if (engine.graph.pair(pair).bodies[1 - side] == other) {
        detail::erase_contact(tables, pair);
      }
    });
  }
  wake_bodies(engine, slot);
}

/// `part` finds the setting in a joint of any type, or returns null.
template <class T>
Status change(Engine& engine, JointId id, const char* what, T* (*part)(JointType&),
              const T& value) {
  const Result<Slot> slot = find(engine, id);
  RETICK_TRY(slot);
  const JointTables& joints = engine.tables.joints;
  const JointKind kind = joints.records[*slot].kind;
  JointType type = detail::to_type(kind, axes_of(joints, *slot));
  T* setting = part(type);
  if (setting == nullptr) {
    return invalid(name(id) + " is a " + detail::name_of(kind) + " joint, which has no " + what);
  }
  *setting = value;
  const Result<JointAxes> axes = detail::to_axes(type);
  RETICK_TRY(axes);
  write_axes(engine, *slot, *axes);
  return {};
}

/// The first of the members that the joint's type has.
template <auto kMember, auto... kOthers>
auto* member(JointType& type) {
  auto* found = [&]<class T, class Owner>(T Owner::* /*member*/) {
    Owner* joint = std::get_if<Owner>(&type);
    return joint == nullptr ? nullptr : &(joint->*kMember);
  }(kMember);
  if constexpr (sizeof...(kOthers) != 0) {
    return found != nullptr ? found : member<kOthers...>(type);
  } else {
    return found;
  }
}

}  // namespace

Result<JointId> World::create_joint(const JointDef& def) {
  const Slot a = engine_->find(def.a);
  const Slot b = engine_->find(def.b);
  if (a == kNoSlot || b == kNoSlot) {
    return detail::dead(a == kNoSlot ? def.a : def.b);
  }
  if (a == b) {
    return invalid("a joint cannot join body " + detail::to_string(def.a) + " to itself");
  }
  const Result<Records> records = to_records(engine_->tables, def, a, b);
  RETICK_TRY(records);
  if (const std::uint64_t most = kJointsPerBody * engine_->def.max_bodies; joint_count() >= most) {
    return Error{ErrorCode::LimitReached, "the world has its limit of " + std::to_string(most) +
                                              " joints (four times max_bodies)"};
  }
  const Result<BodyId> serial = engine_->next_id(def.by);
  RETICK_TRY(serial);

  const JointId id{serial->value};
  JointTables& joints = engine_->tables.joints;
  joints.ends.set(joints.ends.rows().find_or_add({id.value}), {def.a.value, def.b.value});
  const Slot slot = engine_->graph.joints().row(id, a, b);
  write_joint(*engine_, slot, records->joint);
  if (records->joint.kind != JointKind::Filter) {
    joints.forces.set(slot, {});
    write_axes(*engine_, slot, records->axes);
  }
  return id;
}

Status World::destroy_joint(JointId joint) {
  const Result<Slot> slot = find(*engine_, joint);
  RETICK_TRY(slot);
  detail::remove_joint(*engine_, *slot);
  return {};
}

bool World::contains(JointId joint) const { return engine_->tables.joints.find(joint) != kNoSlot; }

Result<JointDef> World::joint(JointId joint) const {
  const Result<Slot> slot = find(*engine_, joint);
  RETICK_TRY(slot);
  const Tables& tables = engine_->tables;
  const Joint& record = tables.joints.records[*slot];
  const auto [a, b] = engine_->graph.joints().bodies(*slot);
  return JointDef{.a = tables.body_id(a),
                  .b = tables.body_id(b),
                  .type = detail::to_type(record.kind, axes_of(tables.joints, *slot)),
                  .frames = JointFrames{{record.anchor_a, record.rotation_a},
                                        {record.anchor_b, record.rotation_b}},
                  .collide = record.collide != 0,
                  .break_force = record.break_force,
                  .break_torque = record.break_torque,
                  .by = BodyId{joint.value}.spawner()};
}

Result<JointState> World::joint_state(JointId joint) const {
  const Result<Slot> slot = find(*engine_, joint);
  RETICK_TRY(slot);
  const Tables& tables = engine_->tables;
  const JointTables& joints = tables.joints;
  const Joint& record = joints.records[*slot];
  const auto [a, b] = engine_->graph.joints().bodies(*slot);
  const Motion& from = tables.motions[a];
  const Motion& to = tables.motions[b];
  const Quat frame = from.rotation * record.rotation_a;
  const Quat rotation = conjugate(frame) * (to.rotation * record.rotation_b);
  const Vec3 gap = gap_of(tables, record, a, b);
  const Vec3 velocity =
      to.velocity + cross(to.angular_velocity, arm_of(tables, b, record.anchor_b)) - from.velocity -
      cross(from.angular_velocity, arm_of(tables, a, record.anchor_a) + gap);
  Vec3 angles = detail::twist_and_swing(rotation, false).values;
  if (record.kind == JointKind::Wheel) {
    angles = detail::wheel_angles(rotation).values;
    const Vec3 up = unrotate(rotation, Vec3{1, 0, 0});
    angles.y = detail::angle_of(up.z, up.x);
  }
  return JointState{
      .force = joints.forces.has(*slot) ? joints.forces[*slot].mean : Vec3{},
      .torque = joints.axis_forces.has(*slot) ? joints.axis_forces[*slot].mean_torque : Vec3{},
      .offset = canonical(unrotate(frame, gap)),
      .rotation = canonical(rotation),
      .angles = canonical(angles),
      .velocity = canonical(unrotate(frame, velocity)),
      .angular_velocity = canonical(unrotate(frame, to.angular_velocity - from.angular_velocity))};
}

Status World::set_joint(JointId joint, const JointDef& def) {
  const Result<Slot> slot = find(*engine_, joint);
  RETICK_TRY(slot);
  const Tables& tables = engine_->tables;
  const auto [a, b] = engine_->graph.joints().bodies(*slot);
  const Result<Records> records = to_records(tables, def, a, b);
  RETICK_TRY(records);
  const Joint& before = tables.joints.records[*slot];
  if (def.a != tables.body_id(a) || def.b != tables.body_id(b) ||
      records->joint.kind != before.kind) {
    return invalid(name(joint) + " cannot change its type or its bodies; make a new joint");
  }
  if (records->joint != before) {
    write_joint(*engine_, *slot, records->joint);
  }
  write_axes(*engine_, *slot, records->axes);
  return {};
}

Status World::set_motor(JointId joint, const Motor& motor) {
  return change(*engine_, joint, "single motor",
                member<&RevoluteJoint::motor, &PrismaticJoint::motor, &DistanceJoint::motor,
                       &WheelJoint::motor>,
                motor);
}

Status World::set_spring(JointId joint, const Spring& spring) {
  return change(*engine_, joint, "single spring",
                member<&RevoluteJoint::spring, &PrismaticJoint::spring, &DistanceJoint::spring,
                       &WheelJoint::suspension>,
                spring);
}

Status World::set_steering(JointId joint, float angle) {
  return change(*engine_, joint, "steering", member<&WheelJoint::steering>, angle);
}

Status World::set_drive(JointId joint, const OrientationDrive& drive) {
  return change(*engine_, joint, "orientation drive", member<&SphericalJoint::drive>, drive);
}

std::uint32_t World::joint_count() const { return engine_->tables.joints.records.size(); }

void World::joints(std::vector<JointId>& out) const {
  const JointTables& joints = engine_->tables.joints;
  out.clear();
  joints.records.for_each([&](Slot joint) { out.push_back(joints.id(joint)); });
  detail::sort_items(out);
}

Status World::joints(BodyId body, std::vector<JointId>& out) const {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  out.clear();
  engine_->graph.joints().for_each(
      slot, [&](Slot joint, Slot /*other*/) { out.push_back(engine_->tables.joints.id(joint)); });
  std::reverse(out.begin(), out.end());
  return {};
}

}  // namespace retick
