// Making, changing and removing joints, and what is refused.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "sim/math/trig.hpp"
#include "sim/state/snapshot.hpp"
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/harness.hpp"
#include "tests/joints/rig.hpp"

namespace retick::catalogue {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class Outcome>
std::string refusal(const Outcome& outcome) {
  return outcome ? "accepted" : outcome.error().message;
}

TEST(Joint, IsReadBackAsItWasMadeAndSurvivesASnapshot) {
  const JointAxis axis{Range{0.25F, 0.5F}, {1, 2}, {3, 0.5F, 0.375F, 4}};
  const auto& [limits, motor, spring] = axis;
  for (const JointType& type : std::initializer_list<JointType>{
           SphericalJoint{}, SphericalJoint{0.0F},
           SphericalJoint{1.0F, limits, 5, {2, 3, {0, 1, 0, 0}, 4}},
           RevoluteJoint{limits, motor, spring},
           PrismaticJoint{Range{0, kUnlimited}, motor, spring}, WeldJoint{3, 0.5F},
           DistanceJoint{limits, motor, spring}, WheelJoint{.steering = 1},
           WheelJoint{limits, spring, -1, 9, motor}, ParallelJoint{1, 2, 3},
           SixDofJoint{axis, kLockedAxis, {}, {.motor = motor}, {.spring = spring}, {limits}},
           FilterJoint{}}) {
    Hung rig(make_world(), bar(),
             {.type = type, .anchor = {2, 0, 0}, .collide = true, .break_torque = 7});
    World copy = make_world();
    copy.load(rig.world.save()).expect();
    const JointDef def = *copy.joint(rig.joint);
    EXPECT_TRUE(def.type == type) << type.index();
    EXPECT_EQ(std::tuple(def.a, def.b, def.collide, def.break_force, def.break_torque),
              std::tuple(rig.post, rig.body, true, kUnlimited, 7.0F));
    EXPECT_EQ(def.frames.value_or(JointFrames{}).b.position, (Vec3{1.5F, 0, 0}));
    copy.set_joint(rig.joint, def).expect();
    EXPECT_EQ(copy.hash(), rig.world.hash());
  }
}

TEST(Joint, TakesItsFrameFromAnyAxisAndNormal) {
  for (const Vec3& axis : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 3, 0}, {1e-20F, -2e-20F, 0}}) {
    for (const Vec3& normal : {Vec3{0, 0, 1}, {0, 0, -2}}) {
      BodyDef turned = bar();
      turned.rotation = from_axis_angle({1, 2, 3}, 1);
      const Hung rig(make_world(), turned, {.type = WeldJoint{}, .axis = axis, .normal = normal});
      const Quat frame = rig.world.joint(rig.joint)->frames.value_or(JointFrames{}).a.rotation;
      EXPECT_LT(length(to_position(rotate(frame, Vec3{1, 0, 0})) - normalized(to_position(axis))),
                1e-6);
      EXPECT_LT(length(rotate(frame, kUp) - normalized(normal)), 1e-6);
      EXPECT_LT(length(rig.now().angles) + length(rig.now().offset), 1e-6);
    }
  }
}

TEST(Joint, IsRefusedWithTheCauseAndChangesNothing) {
  World world = make_world();
  const BodyId a = add(world, crate({}));
  const BodyId b = add(world, crate({2, 0, 0}));
  const BodyId gone = add(world, crate({4, 0, 0}));
  world.destroy_body(gone).expect();
  const std::uint64_t hash = world.hash();
  const WeldJoint weld;
  const std::vector<std::pair<JointDef, const char*>> cases{
      {{a, a, weld}, "to itself"},
      {{a, gone, weld}, "does not exist"},
      {{{}, b, weld}, "does not exist"},
      {{a, b}, "no type"},
      {{a, b, RevoluteJoint{Range{1, -1}}}, "hinge limits are inverted"},
      {{a, b, SphericalJoint{.twist = Range{1, 0}}}, "twist limits are inverted"},
      {{a, b, SixDofJoint{.z = {Range{2, 1}}}}, "z limits are inverted"},
      {{a, b, RevoluteJoint{Range{0, 90}}}, "hinge high limit: 90 is outside"},
      {{a, b, PrismaticJoint{Range{kNan, 1}}}, "slider low limit is not finite"},
      {{a, b, DistanceJoint{Range{-1, 1}}}, "distance low limit"},
      {{a, b, SphericalJoint{-0.1F}}, "cone"},
      {{a, b, SphericalJoint{.drive = {.target = {0, 0, 0, 0}}}}, "drive target"},
      {{a, b, WheelJoint{.motor = {1, -5}}}, "wheel motor max_force"},
      {{a, b, WheelJoint{.suspension = {kInfinity}}}, "spring hertz is not finite"},
      {{a, b, WeldJoint{kNan}}, "yield_torque is not finite"},
      {{.a = a, .b = b, .type = weld, .anchor = {0, kNan, 0}}, "anchor is not finite"},
      {{.a = a, .b = b, .type = weld, .anchor = {1e8, 0, 0}}, "anchor on A"},
      {{.a = a, .b = b, .type = weld, .axis = {}}, "axis is zero"},
      {{.a = a, .b = b, .type = weld, .normal = Vec3{2, 0, 0}}, "along its axis"},
      {{.a = a, .b = b, .type = weld, .break_force = -1}, "break_force"},
      {{.a = a, .b = b, .type = weld, .break_torque = kNan}, "break_torque"}};
  for (const auto& [def, cause] : cases) {
    EXPECT_THAT(refusal(world.create_joint(def)), HasSubstr(cause));
  }
  EXPECT_EQ(world.hash(), hash);
}

TEST(Joint, RefusesAChangeThatDoesNotFitIt) {
  Hung rig(make_world(), bar(), {.type = RevoluteJoint{}, .break_force = kInfinity});
  World& world = rig.world;
  const std::uint64_t hash = world.hash();
  EXPECT_THAT(refusal(world.set_steering(rig.joint, 1)),
              HasSubstr("revolute joint, which has no steering"));
  EXPECT_THAT(refusal(world.set_motor(rig.joint, {kNan, 1})), HasSubstr("motor speed"));
  EXPECT_THAT(refusal(world.set_joint(rig.joint, {rig.post, rig.body, WeldJoint{}})),
              HasSubstr("its type"));
  EXPECT_THAT(refusal(world.set_joint(rig.joint, {rig.body, rig.post, RevoluteJoint{}})),
              HasSubstr("its bodies"));
  EXPECT_EQ(world.destroy_joint({rig.body.value}).error().code, ErrorCode::NotFound);
  EXPECT_THAT(refusal(world.set_options(rig.body, {.substeps = 65})), HasSubstr("substeps"));
  EXPECT_EQ(world.hash(), hash);
}

TEST(Joint, IsRefusedPastTheWorldsLimit) {
  World world = *World::create({.max_bodies = 2});
  const JointDef def{add(world, {}), add(world, {}), FilterJoint{}};
  for (int i = 0; i < 8; ++i) {
    join(world, def);
  }
  EXPECT_THAT(refusal(world.create_joint(def)), HasSubstr("limit of 8 joints"));
}

TEST(Joint, GoesWithEitherBodyAndWakesTheOther) {
  Hung rig(make_world(), crate({0, -1, 0}), {.type = SphericalJoint{}});
  const BodyId lower = add(rig.world, crate({0, -3, 0}));
  const JointId second = join(rig.world, {rig.body, lower, SphericalJoint{}, {0, -2, 0}});
  std::vector<JointId> joints;
  rig.world.joints(rig.body, joints).expect();
  EXPECT_THAT(joints, ElementsAre(rig.joint, second));
  run(rig.world, 60);
  ASSERT_FALSE(state(rig.world, lower).awake);
  rig.world.destroy_body(rig.post).expect();
  rig.world.joints(joints);
  EXPECT_THAT(joints, ElementsAre(second));
  run(rig.world, 30);
  EXPECT_LT(state(rig.world, lower).position.y, -4);
}

TEST(Joint, WakesItsBodyOnlyWhenSomethingChanges) {
  Hung rig(make_world(), bar(), {.type = RevoluteJoint{}, .axis = kUp});
  for (int tick = 0; tick < 60; ++tick) {
    rig.world.set_motor(rig.joint, {0, 10}).expect();
    rig.world.step();
  }
  EXPECT_FALSE(state(rig.world, rig.body).awake);
  rig.world.set_pose(rig.post, {0, 1, 0}, {}).expect();
  run(rig.world, 90);
  EXPECT_NEAR(state(rig.world, rig.body).position.y, 1, 1e-3);
  EXPECT_FALSE(state(rig.world, rig.body).awake);
  rig.world.set_motor(rig.joint, {1, 10}).expect();
  EXPECT_TRUE(state(rig.world, rig.body).awake);
}

TEST(Joint, StaysWhereItWasWhenTheCentreOfMassMoves) {
  Hung rig(make_world(), bar(), {.type = WeldJoint{}});
  (void)*rig.world.add_shape(rig.body, {.shape = Sphere{0.2F}, .position = {0.5F, 0, 0}});
  run(rig.world, 60);
  EXPECT_LT(length(state(rig.world, rig.body).position - bar().position), 5e-3);
}

TEST(Joint, CarriesABodyRoundWithAKinematicOne) {
  World world = make_world();
  const BodyId arm = add(
      world, {.type = BodyType::Kinematic, .velocity = {0, 1, 0}, .angular_velocity = {0, 2, 0}});
  const BodyId load = add(world, crate({2, 0, 0}));
  join(world, {load, arm, WeldJoint{}, {2, 0, 0}});
  run(world, 120);
  EXPECT_LT(length(state(world, load).position - Position{2 * std::cos(4), 2, -2 * std::sin(4)}),
            2e-3);
}

TEST(Joint, RestsWhileABodyIsParked) {
  Hung rig(make_world(), crate({0, -1, 0}), {.type = SphericalJoint{}});
  run(rig.world, 60);
  rig.world.set_options(rig.post, {.parked = true}).expect();
  run(rig.world, 20);
  EXPECT_LT(state(rig.world, rig.body).position.y, -1.5);
  rig.world.set_options(rig.post, {}).expect();
  run(rig.world, 20);
  EXPECT_NEAR(state(rig.world, rig.body).position.y, -1, 1e-3);
}

TEST(Joint, WorksBetweenBodiesThatAreLockedToAPlane) {
  BodyDef flat = bar();
  flat.options.locks = {.z = true, .about_x = true, .about_y = true};
  for (const JointType& type : {JointType{SphericalJoint{}}, {RevoluteJoint{}}}) {
    Hung locked(make_world(), flat, {.type = type, .axis = kDepth, .break_force = 400});
    Hung free(make_world(), bar(), {.type = type, .axis = kDepth});
    run(locked.world, 90);
    run(free.world, 90);
    EXPECT_LT(
        length(state(locked.world, locked.body).position - state(free.world, free.body).position),
        1e-3);
  }
}

TEST(Joint, KeepsItsBodiesFromCollidingUnlessAskedTo) {
  for (const bool collide : {false, true}) {
    World world = make_world();
    const BodyId floor = add(world, ground());
    const BodyId box = add(world, crate({0, 0.5, 0}));
    run(world, 60);
    const JointId joint =
        join(world, {.a = floor, .b = box, .type = FilterJoint{}, .collide = collide});
    run(world, 12);
    EXPECT_EQ(state(world, box).position.y < 0.4, !collide);
    world.destroy_joint(joint).expect();
    run(world, 60);
    EXPECT_NEAR(state(world, box).position.y, 0.5, 0.01);
  }
}

TEST(Joint, BreaksInTheScenesThatAreThereForIt) {
  for (const auto& [name, least] : {std::pair{"joints_break", 2U}, {"welds_yield", 1U}}) {
    const Scene& scene = *find_scene(name);
    std::size_t broken = 0;
    for (World world = open_scene(scene); world.tick() < scene.ticks; advance(scene, world)) {
      broken += breaks(world).size();
    }
    EXPECT_GE(broken, least) << name;
  }
}

}  // namespace
}  // namespace retick::catalogue
