#include "tests/catalogue/joint_edits.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

JointAxis draw_axis(Dice& dice) {
  JointAxis axis;
  if (dice.one_in(2)) {
    axis.limits = dice.pick(std::array{Range{}, Range{0, 1.5F}, Range{0.1F, 0.3F}});
  }
  if (dice.one_in(3)) {
    axis.motor = {dice.real(-2, 2), dice.real(0, 2000)};
  }
  if (dice.one_in(3)) {
    axis.spring = {dice.real(1, 8), dice.real(0, 1), dice.real(0, 1)};
  }
  return axis;
}

/// Every type, in the order of JointType.
std::array<JointType, 9> draw_types(Dice& dice) {
  const auto [limits, motor, spring] = draw_axis(dice);
  return {dice.one_in(2)
              ? SphericalJoint{}
              : SphericalJoint{0.6F, limits, motor.max_force, {spring.hertz, 1, dice.rotation()}},
          RevoluteJoint{limits, motor, spring},
          PrismaticJoint{limits, motor, spring},
          WeldJoint{dice.real(1, 400), dice.real(0, 0.3F)},
          DistanceJoint{limits, motor, spring},
          WheelJoint{limits, spring, dice.real(-1, 1), 300, motor},
          ParallelJoint{spring.hertz},
          SixDofJoint{draw_axis(dice), draw_axis(dice), draw_axis(dice), draw_axis(dice),
                      draw_axis(dice), draw_axis(dice)},
          FilterJoint{}};
}

std::optional<JointId> pick_joint(const World& world, BodyId body, Dice& dice) {
  std::vector<JointId> joints;
  world.joints(body, joints).expect();
  return joints.empty() ? std::nullopt : std::optional(dice.pick(joints));
}

}  // namespace

Status make_joint(World& world, BodyId body, Spawner by, Dice& dice) {
  const Position here = world.body(body)->position;
  std::vector<BodyId> all;
  world.bodies(all);
  std::vector<std::pair<double, BodyId>> others;
  for (const BodyId other : all) {
    if (other != body) {
      others.emplace_back(length_squared(world.body(other)->position - here), other);
    }
  }
  if (others.empty()) {
    return {};
  }
  std::ranges::sort(others);
  const auto [distance, other] = others[dice.below(std::min<std::size_t>(others.size(), 4))];
  if (distance > 1e4) {
    return {};
  }
  const std::array<JointType, 9> types = draw_types(dice);
  JointDef def{.a = body,
               .b = other,
               .type = dice.pick(types),
               .anchor = here + to_position(dice.vector(0.5F)),
               .axis = dice.vector(1) + Vec3{0, 1.5F, 0},
               .collide = dice.one_in(2),
               .break_force = dice.one_in(3) ? dice.real(1, 3000) : kUnlimited,
               .by = by};
  if (dice.one_in(2)) {
    std::swap(def.a, def.b);
  }
  return status_of(world.create_joint(def));
}

Status change_joint(World& world, BodyId body, Dice& dice) {
  const std::optional<JointId> joint = pick_joint(world, body, dice);
  if (!joint) {
    return {};
  }
  JointDef def = *world.joint(*joint);
  if (dice.one_in(3)) {
    def.collide = !def.collide;
  } else {
    def.type = draw_types(dice).at(def.type.index() - 1);
  }
  return world.set_joint(*joint, def);
}

Status weaken_joint(World& world, BodyId body, Dice& dice) {
  const std::optional<JointId> joint = pick_joint(world, body, dice);
  if (!joint) {
    return {};
  }
  JointDef def = *world.joint(*joint);
  def.break_force = length(world.joint_state(*joint)->force) * dice.real(0.8F, 1.2F);
  return world.set_joint(*joint, def);
}

Status remove_joint(World& world, BodyId body, Dice& dice) {
  const std::optional<JointId> joint = pick_joint(world, body, dice);
  return joint ? world.destroy_joint(*joint) : Status{};
}

}  // namespace retick::catalogue
