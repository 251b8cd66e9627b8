// Free bodies against closed forms. Tolerances come from the step size: the integrator is first
// order, so a position is off by about half a substep's travel.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

constexpr Box kBrick{{0.1F, 0.2F, 0.4F}};
constexpr double kBrickMass = 1000 * 0.2 * 0.4 * 0.8;
constexpr Position kBrickInertia{kBrickMass * (0.16 + 0.64) / 12, kBrickMass * (0.04 + 0.64) / 12,
                                 kBrickMass * (0.04 + 0.16) / 12};

TEST(FreeFall, FollowsTheParabolaWhateverTheMass) {
  World world = make_world();
  for (const float density : {1.0F, 20'000.0F}) {
    const BodyId id = add(world, {.velocity = {3, 5, 0}, .shape = Sphere{}, .material = {density}});
    run(world, 120);
    const BodyState body = state(world, id);
    EXPECT_NEAR(body.velocity.y, 5 - 2 * kGravity, 1e-3);
    EXPECT_NEAR(body.position.x, 6, 1e-4);
    EXPECT_NEAR(body.position.y, 10 - 2 * kGravity, 1.02 * kGravity * kSubstepSeconds);
  }
}

TEST(FreeFall, ConvergesOnTheParabolaAsSubstepsRise) {
  World world = make_world({.substeps = 64});
  const BodyId id = add(world, ball({}));
  run(world, 60);
  EXPECT_NEAR(state(world, id).position.y, -kGravity / 2, 2e-3);
}

TEST(FreeFall, IsCappedAtTheMaximumSpeed) {
  World world = make_world({.max_speed = 5});
  const BodyId id = add(world, ball({}));
  run(world, 120);
  EXPECT_NEAR(state(world, id).velocity.y, -5, 1e-4);
}

TEST(Mass, FollowsFromShapeAndDensity) {
  World world = make_space();
  const BodyMass brick = *world.mass(add(world, {.shape = kBrick}));
  EXPECT_NEAR(brick.mass, kBrickMass, 1e-4);
  EXPECT_NEAR(brick.inertia.x.x, kBrickInertia.x, 1e-5);
  EXPECT_NEAR(brick.inertia.y.y, kBrickInertia.y, 1e-5);
  EXPECT_NEAR(brick.inertia.z.z, kBrickInertia.z, 1e-5);
  EXPECT_EQ(world.mass(add(world, {}))->mass, 1);
  EXPECT_EQ(world.mass(add(world, ground()))->mass, 0);
}

TEST(Mass, OfTwoBallsFollowsTheParallelAxisTheorem) {
  World world = make_space();
  const BodyId id = add(world, ball({}));
  ASSERT_TRUE(world.add_shape(id, {.shape = Sphere{}, .position = {2, 0, 0}}));
  const double each = 1000 * std::numbers::pi / 6;
  const BodyMass both = *world.mass(id);
  EXPECT_NEAR(both.mass, 2 * each, 1e-3);
  EXPECT_NEAR(both.centre.x, 1, 1e-6);
  EXPECT_NEAR(both.inertia.x.x, 2 * each * 0.1, 1e-3);
  EXPECT_NEAR(both.inertia.y.y, 2 * each * 1.1, 1e-3);
}

TEST(Forces, AddUpActForOneStepAndAreThenCleared) {
  World world = make_space();
  const BodyId id = add(world, {.shape = kBrick});
  ASSERT_TRUE(world.apply_force(id, {100, 0, 0}));
  ASSERT_TRUE(world.apply_force(id, {200, 0, 0}));
  ASSERT_TRUE(world.apply_torque(id, {0, 0, 7}));
  run(world, 10);
  EXPECT_NEAR(state(world, id).velocity.x, 300 * kTickSeconds / kBrickMass, 1e-6);
  EXPECT_NEAR(state(world, id).angular_velocity.z, 7 * kTickSeconds / kBrickInertia.z, 1e-6);
}

TEST(Forces, OffTheCentreAlsoTurnTheBody) {
  World world = make_space();
  const BodyId id = add(world, {.position = {5, 0, 0}, .shape = kBrick});
  ASSERT_TRUE(world.apply_force_at(id, {0, 60, 0}, {5.5, 0, 0}));
  world.step();
  EXPECT_NEAR(state(world, id).velocity.y, 1 / kBrickMass, 1e-6);
  EXPECT_NEAR(state(world, id).angular_velocity.z, 0.5 / kBrickInertia.z, 1e-5);
}

TEST(Forces, EqualToTheWeightHoldABodyStill) {
  World world = make_world({.sleep = false});
  const BodyId id = add(world, {.shape = kBrick});
  for (int tick = 0; tick < 120; ++tick) {
    ASSERT_TRUE(world.apply_force(id, {0, static_cast<float>(kBrickMass * kGravity), 0}));
    world.step();
  }
  EXPECT_NEAR(state(world, id).position.y, 0, 1e-4);
}

TEST(Impulses, ChangeMomentumAndAngularMomentumAtOnce) {
  World world = make_space();
  const Position centre{1, 2, 3};
  const BodyId id = add(world, {.position = centre, .rotation = {1, 2, 3, 4}, .shape = kBrick});
  const Position push{4, -5, 6};
  const Position arm{0.1, 0.3, -0.2};
  ASSERT_TRUE(world.apply_impulse_at(id, to_vec3(push), centre + arm));
  ASSERT_TRUE(world.apply_angular_impulse(id, {0, 2, 0}));
  EXPECT_LT(length(momentum(world, id) - push), 1e-5);
  EXPECT_LT(length(spin_momentum(world, id) - cross(arm, push) - Position{0, 2, 0}), 1e-5);
}

TEST(Damping, DecaysSpeedsExponentially) {
  World world = make_space();
  const BodyId id = add(world, {.velocity = {10, 0, 0},
                                .angular_velocity = {0, 10, 0},
                                .shape = Sphere{},
                                .linear_damping = 0.5F,
                                .angular_damping = 1});
  run(world, 120);
  EXPECT_NEAR(state(world, id).velocity.x, 10 * std::exp(-1.0), 0.01);
  EXPECT_NEAR(state(world, id).angular_velocity.y, 10 * std::exp(-2.0), 0.01);
  EXPECT_NEAR(state(world, id).position.x, 20 * (1 - std::exp(-1.0)), 0.03);
}

TEST(Damping, GivesAFallingBodyATerminalSpeed) {
  World world = make_world();
  const BodyId id = add(world, {.shape = Sphere{}, .linear_damping = 2});
  run(world, 600);
  EXPECT_NEAR(state(world, id).velocity.y, -kGravity / 2, 0.05);
}

TEST(Spin, TurnsABodyByRateTimesTime) {
  World world = make_space();
  const BodyId free = add(world, {.angular_velocity = {0, 0, 2}, .shape = kBrick});
  const BodyId driven = add(world, platform({5, 0, 0}, {1, 1, 1}, {1, 0, 0}, {0, 0, 2}));
  run(world, 60);
  for (const BodyId id : {free, driven}) {
    EXPECT_NEAR(state(world, id).rotation.z, std::sin(1.0), 1e-3);
    EXPECT_NEAR(state(world, id).rotation.w, std::cos(1.0), 1e-3);
  }
  EXPECT_NEAR(state(world, driven).position.x, 6, 1e-5);
}

TEST(Spin, IsAboutTheCentreOfMass) {
  World world = make_space();
  const BodyId id = add(world, {});
  ASSERT_TRUE(world.add_shape(id, {.shape = Sphere{}, .position = {1, 0, 0}}));
  ASSERT_TRUE(world.set_velocity(id, {}, {0, std::numbers::pi_v<float>, 0}));
  run(world, 60);
  EXPECT_LT(length(state(world, id).position - Position{2, 0, 0}), 1e-3);
}

TEST(Tumbling, KeepsAngularMomentumAndEnergyForAMinute) {
  World world = make_space();
  const BodyId id = add(world, {.angular_velocity = {1, 2, 1.5F}, .shape = kBrick});
  const auto energy = [&] {
    return dot(spin_momentum(world, id), to_position(state(world, id).angular_velocity)) / 2;
  };
  const Position start = spin_momentum(world, id);
  const double start_energy = energy();
  for (int tick = 0; tick < 3600; ++tick) {
    world.step();
    ASSERT_LT(length(spin_momentum(world, id) - start), 0.005 * length(start)) << "tick " << tick;
    ASSERT_NEAR(energy(), start_energy, 0.001 * start_energy) << "tick " << tick;
  }
}

TEST(Tumbling, FlipsAboutTheMiddleAxisAlone) {
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    World world = make_space();
    const BodyId id =
        add(world, {.angular_velocity = axis * 6 + Vec3{0.05F, 0.05F, 0.05F}, .shape = kBrick});
    float lowest = 1;
    for (int tick = 0; tick < 240; ++tick) {
      world.step();
      lowest = min(lowest, dot(rotate(state(world, id).rotation, axis), axis));
    }
    EXPECT_NEAR(lowest, axis.y == 1 ? -1 : 1, 0.02);
  }
}

}  // namespace
}  // namespace retick::catalogue
