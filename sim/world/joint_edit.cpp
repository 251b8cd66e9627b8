#include "sim/world/joint_edit.hpp"

#include "sim/state/canonical.hpp"
#include "sim/world/joint_arguments.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/wake.hpp"

namespace retick::detail {

void remove_joint(Engine& engine, Slot joint) {
  engine.tables.joints.erase(joint);
  for (const Slot body : engine.graph.joints().bodies(joint)) {
    wake(engine.tables, body);
  }
}

void break_joints(Engine& engine) {
  const Tables& tables = engine.tables;
  const JointTables& joints = tables.joints;
  if (joints.breaks.size() == 0) {
    return;
  }
  joints.breaks.for_each([&](Slot joint) {
    const auto [a, b] = engine.graph.joints().bodies(joint);
    const Motion& motion = tables.motions[b];
    const Vec3 arm =
        rotate(motion.rotation, joints.records[joint].anchor_b - tables.bodies[b].centre);
    const Position force = to_position(joints.forces[joint].mean);
    const double size = length(force);
    engine.events.emit_break(
        joints.id(joint), tables.body_id(a), tables.body_id(b),
        {.point = canonical(moved(motion.position, arm)),
         .normal = size > 0 ? canonical(to_vec3(force * (1 / size))) : Vec3{},
         .impulse = canonical(static_cast<float>(size) * engine.settings().time_step)});
    remove_joint(engine, joint);
  });
}

Status check_joint(const Engine& engine, Slot slot) {
  const auto require = [](bool condition, const char* otherwise) {
    return condition ? Status{} : Error{ErrorCode::Damaged, otherwise};
  };
  const JointTables& joints = engine.tables.joints;
  RETICK_TRY(require(joints.find(joints.id(slot)) == slot, "its id does not lead to it"));
  const BodyId id{joints.id(slot).value};
  const Slot spawner = engine.spawners.find({static_cast<std::uint64_t>(id.spawner())});
  RETICK_TRY(require(spawner != kNoSlot && id.serial() <= engine.spawners[spawner].serial &&
                         engine.find(id) == kNoSlot,
                     "its spawner has not made it"));
  for (const Slot body : engine.graph.joints().bodies(slot)) {
    RETICK_TRY(require(engine.tables.bodies.has(body), "one of its bodies is missing"));
  }
  const Joint& joint = joints.records[slot];
  RETICK_TRY(require(joint.kind <= JointKind::Filter && joint.collide <= 1, "its type is unknown"));
  RETICK_TRY(validate(joint));
  RETICK_TRY(require(is_unit(joint.rotation_a) && is_unit(joint.rotation_b),
                     "its frames are not rotations"));
  const bool filter = joint.kind == JointKind::Filter;
  const bool has_axes = joints.axes.has(slot);
  RETICK_TRY(require(joints.forces.has(slot) != filter &&
                         joints.axis_forces.has(slot) == has_axes &&
                         (has_axes ? !filter : filter || joint.kind == JointKind::Spherical) &&
                         !joints.breaks.has(slot),
                     "its records do not fit its type"));
  if (!has_axes) {
    return {};
  }
  const JointAxes& axes = joints.axes[slot];
  Result<JointAxes> remade = to_axes(to_type(joint.kind, axes));
  RETICK_TRY(remade);
  remade->bend = joint.kind == JointKind::Weld && is_unit(axes.bend) ? axes.bend : Quat{};
  return require(*remade == axes, "its axes do not fit its type");
}

}  // namespace retick::detail
