// Bodies in contact against closed forms.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

BodyDef with(BodyDef def, const Material& material) {
  def.material = material;
  return def;
}

/// The highest that a ball's underside gets after its first bounce.
double bounce_height(double drop, float restitution) {
  World world = make_world();
  add(world, ground());
  const BodyId id = add(world, with(ball({0, drop + 0.5, 0}), {.restitution = restitution}));
  const auto fall_ticks = static_cast<int>(std::sqrt(2 * drop / kGravity) / kTickSeconds) + 2;
  run(world, fall_ticks);
  double highest = 0;
  for (int tick = 0; tick < 2 * fall_ticks; ++tick) {
    world.step();
    highest = max(highest, state(world, id).position.y - 0.5);
  }
  return highest;
}

// An impact is found up to one tick late, so the ball turns round up to a tick's travel too low.
TEST(Restitution, BallBouncesToTheSquareOfItTimesTheDrop) {
  for (const double drop : {1.0, 2.0, 5.0}) {
    const double travel = std::sqrt(2 * kGravity * drop) * kTickSeconds;
    for (const float e : {0.5F, 0.8F, 1.0F}) {
      EXPECT_NEAR(bounce_height(drop, e), e * e * drop, travel) << drop << " m, e = " << e;
    }
  }
}

TEST(Restitution, NothingBouncesWithoutItOrBelowTheBounceSpeed) {
  EXPECT_LT(bounce_height(2, 0), 0.005);
  EXPECT_LT(bounce_height(0.03, 1), 0.005);
}

/// The speed down a slope after one second from rest.
double speed_on_slope(const Geometry& shape, double angle, float friction, float slope_friction) {
  World world = make_world();
  const Quat tilt{0, 0, static_cast<float>(std::sin(angle / 2)),
                  static_cast<float>(std::cos(angle / 2))};
  BodyDef slope = with(slab({}, {30, 1, 5}), {.friction = slope_friction});
  slope.rotation = tilt;
  add(world, slope);
  const BodyId id = add(world, {.position = to_position(rotate(tilt, {0, 1.25F, 0})),
                                .rotation = tilt,
                                .shape = shape,
                                .material = {.friction = friction}});
  run(world, 60);
  return -unrotate(tilt, state(world, id).velocity).x;
}

constexpr Box kTile{{0.5F, 0.25F, 0.5F}};

TEST(Friction, BoxOnASlopeSlidesOnlyPastTheFrictionAngle) {
  constexpr double kDegree = 0.01745;
  for (const float friction : {0.2F, 0.6F, 1.0F}) {
    const double limit = std::atan(double{friction});
    EXPECT_NEAR(speed_on_slope(kTile, limit - kDegree, friction, friction), 0, 1e-3) << friction;
    for (const double angle : {limit + kDegree, limit + 10 * kDegree}) {
      EXPECT_NEAR(speed_on_slope(kTile, angle, friction, friction),
                  kGravity * (std::sin(angle) - friction * std::cos(angle)), 0.03)
          << friction << " at " << angle;
    }
  }
}

TEST(Friction, OfAPairIsTheGeometricMean) {
  EXPECT_NEAR(speed_on_slope(kTile, 0.5, 0.1F, 0.9F),
              kGravity * (std::sin(0.5) - 0.3 * std::cos(0.5)), 0.03);
}

TEST(Friction, StopsASlidingBoxInTheSameDistanceInEveryDirection) {
  for (const Vec3 velocity : {Vec3{5, 0, 0}, Vec3{3, 0, -4}}) {
    World world = make_world();
    add(world, ground());
    const BodyId id = add(world, {.position = {0, 0.25, 0}, .velocity = velocity, .shape = kTile});
    run(world, 90);
    const Position expected = to_position(velocity) * (5 / (2 * 0.6 * kGravity));
    EXPECT_LT(length(state(world, id).position - Position{0, 0.25, 0} - expected), 0.03);
  }
}

TEST(Friction, BringsACrateUpToItsPlatformsSpeed) {
  World world = make_world();
  const BodyId belt = add(world, platform({0, -0.5, 0}, {5, 0.5F, 5}, {2, 0, 0}));
  const BodyId id = add(world, crate({0, 0.5, 0}));
  run(world, 10);
  EXPECT_NEAR(state(world, id).velocity.x, 0.6 * kGravity * 10 * kTickSeconds, 0.03);
  run(world, 50);
  EXPECT_NEAR(state(world, id).velocity.x, 2, 1e-3);
  EXPECT_EQ(state(world, belt).velocity, (Vec3{2, 0, 0}));
}

TEST(Rolling, SlidingBallEndsAtFiveSeventhsOfItsSpeed) {
  World world = make_world();
  add(world, ground());
  const BodyId id = add(world, ball({0, 0.5, 0}, {7, 0, 0}));
  run(world, 120);
  EXPECT_NEAR(state(world, id).velocity.x, 5, 0.025);
  EXPECT_NEAR(state(world, id).angular_velocity.z, -10, 0.05);
}

TEST(Rolling, BallOnASlopeGainsFiveSeventhsOfASlidersSpeed) {
  EXPECT_NEAR(speed_on_slope(Sphere{0.25F}, 0.3, 0.6F, 0.6F), 5.0 / 7 * kGravity * std::sin(0.3),
              0.02);
}

TEST(Collision, HeadOnFollowsNewtonsLawOfImpact) {
  for (const float e : {0.0F, 0.5F, 1.0F}) {
    // With no restitution the overlap is pushed apart, which must not leave them any speed.
    World world = make_space();
    const BodyId light = add(world, with(ball({-2, 0, 0}, {4, 0, 0}), {100, 0, e}));
    const BodyId heavy = add(world, with(ball({}), {300, 0, e}));
    run(world, 60);
    EXPECT_NEAR(state(world, light).velocity.x, 1 - 3 * e, 0.02) << e;
    EXPECT_NEAR(state(world, heavy).velocity.x, 1 + e, 0.02) << e;
  }
}

TEST(Collision, GlancingKeepsMomentumAndAngularMomentum) {
  for (const Geometry& shape : {Geometry{Sphere{}}, Geometry{Capsule{}}, Geometry{Box{}}}) {
    World world = make_space();
    const BodyId a = add(world, {.position = {-2, 0.4, 0.2},
                                 .rotation = {1, 2, 3, 4},
                                 .velocity = {4, 0, 0},
                                 .shape = shape,
                                 .material = {.density = 300, .restitution = 0.4F}});
    const BodyId b = add(world, crate({}));
    const auto linear = [&] { return momentum(world, a) + momentum(world, b); };
    const auto angular = [&] {
      return spin_momentum(world, a) + cross(state(world, a).position, momentum(world, a)) +
             spin_momentum(world, b) + cross(state(world, b).position, momentum(world, b));
    };
    const Position linear_before = linear();
    const Position angular_before = angular();
    run(world, 40);
    ASSERT_GT(length(state(world, b).velocity), 1);
    EXPECT_LT(length(linear() - linear_before), 1e-5 * length(linear_before)) << shape.index();
    EXPECT_LT(length(angular() - angular_before), 0.03 * length(angular_before)) << shape.index();
  }
}

TEST(Stack, SleepsWhereItStandsAndThenCostsNothing) {
  World world = make_world();
  add(world, ground());
  const std::vector<BodyId> stack = add_stack(world, {}, 10);
  run(world, 29);
  EXPECT_EQ(count_awake(world, stack), 10) << "it slept before sleep_delay had passed";
  run(world, 150);
  EXPECT_EQ(count_awake(world, stack), 0);
  const Position top = state(world, stack.back()).position;
  EXPECT_LT(length(top - Position{0, 9.5, 0}), 0.03);
  run(world, 60);
  EXPECT_EQ(state(world, stack.back()).position, top);
  EXPECT_EQ(world.stats().bodies, 0U);
  EXPECT_EQ(world.stats().pairs, 0U);
}

TEST(Stack, WakesAsOneAndLeavesItsNeighbourAsleep) {
  World world = make_world();
  add(world, ground());
  const std::vector<BodyId> poked = add_stack(world, {}, 4);
  const std::vector<BodyId> neighbour = add_stack(world, {1.5, 0, 0}, 4);
  run(world, 120);
  ASSERT_EQ(count_awake(world, poked), 0);
  ASSERT_TRUE(world.apply_impulse(poked.back(), {0, 0, 20}));
  world.step();
  EXPECT_EQ(count_awake(world, poked), 4);
  EXPECT_EQ(count_awake(world, neighbour), 0);
}

TEST(Stack, PressesOnTheGroundWithItsWeight) {
  World world = make_world({.sleep = false});
  const BodyId floor = add(world, ground());
  add_stack(world, {}, 3);
  run(world, 120);
  std::vector<Contact> contacts;
  ASSERT_TRUE(world.contacts(floor, contacts));
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_NEAR(contacts[0].impulse, 300 * kGravity * kTickSeconds, 0.5);
  EXPECT_NEAR(contacts[0].normal.y, -1, 1e-4);
  EXPECT_LT(length(contacts[0].point), 0.01);
}

TEST(FarFromTheOrigin, BodiesMoveAsTheyDoAtIt) {
  const auto roll = [](const Position& site) {
    World world = make_world();
    add(world, ground(site));
    const BodyId target = add(world, crate(site + Position{0, 0.5, 0}));
    add(world, ball(site + Position{-3, 0.5, 0.2}, {5, 0, 0}));
    run(world, 60);
    return state(world, target).position - site;
  };
  // A float's spacing there is 2 mm.
  EXPECT_GT(roll({}).x, 0.5);
  EXPECT_LT(length(roll({30'000, 30'000, -30'000}) - roll({})), 1e-4);
}

}  // namespace
}  // namespace retick::catalogue
