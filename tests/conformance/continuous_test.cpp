// Fast bodies against thin things.
#include <gtest/gtest.h>

#include "sim/math/trig.hpp"
#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/conformance/lab.hpp"
#include "tests/conformance/tripwire.hpp"

namespace retick::catalogue {
namespace {

constexpr Vec3 kWall{0.012F, 1, 1};

/// 1 cm across.
BodyDef pellet(double x, float speed, Continuous continuous) {
  return {.position = {x, 0, 0},
          .velocity = {speed, 0, 0},
          .shape = Sphere{0.005F},
          .options = {.continuous = continuous}};
}

TEST(Continuous, P3AFastCubeAlwaysHitsATiltedTriangle) {
  const Quat tilt = from_axis_angle({0, 0, 1}, 25 * kPi / 180);
  const std::vector<Vec3> corners{rotate(tilt, Vec3{11.547F, 0, 0}),
                                  rotate(tilt, Vec3{-5.7735F, 0, -10}),
                                  rotate(tilt, Vec3{-5.7735F, 0, 10})};
  Tripwire tripwire(corners, std::vector<std::uint32_t>{0, 1, 2});
  for (int i = 0; i < 20; ++i) {
    World world = make_world();
    add(world, {.type = BodyType::Static, .shape = *Mesh::from_triangles({corners})});
    add(world, {.position = {0, 5 + 0.075 * i, 0},
                .velocity = {0, -90, 0},
                .shape = Box{{0.15F, 0.15F, 0.15F}},
                .report = {.hits = true}});
    std::size_t hits = 0;
    std::vector<WorldEvent> events;
    while (world.tick() < 40) {
      ASSERT_TRUE(tripwire.step(world)) << "height " << i;
      world.events(events);
      hits += events.size();
    }
    EXPECT_GT(hits, 0U) << "height " << i;
  }
}

TEST(Continuous, ACentimetreBallAt60MetresASecondStopsAtAThinWallOfAnyType) {
  for (const BodyType type : {BodyType::Static, BodyType::Kinematic, BodyType::Dynamic}) {
    for (int phase = 0; phase < 25; ++phase) {
      World world = make_space();
      const BodyId wall = add(world, {.type = type, .shape = Box{kWall}});
      const auto sweep = type == BodyType::Dynamic ? Continuous::Bullet : Continuous::On;
      const BodyId ball = add(world, pellet(-2 - 0.04 * phase, 60, sweep));
      const double before = momentum(world, ball).x;
      while (world.tick() < 20) {
        world.step();
        ASSERT_LT(state(world, ball).position.x, state(world, wall).position.x - 0.012) << phase;
      }
      EXPECT_NEAR(state(world, ball).position.x, state(world, wall).position.x - 0.017, 0.02);
      EXPECT_NEAR(state(world, ball).velocity.x, 0, 0.1);
      if (type == BodyType::Dynamic) {
        EXPECT_NEAR(momentum(world, ball).x + momentum(world, wall).x, before, 0.01 * before);
      }
    }
  }
}

TEST(Continuous, TheSwitchDecidesWhatABodyIsSweptAgainst) {
  const auto passes = [](BodyType type, Continuous continuous) {
    World world = make_space();
    add(world, {.type = type, .shape = Box{kWall}});
    const BodyId ball = add(world, pellet(-2.5, 60, continuous));
    run(world, 10);
    return state(world, ball).position.x > 1;
  };
  EXPECT_TRUE(passes(BodyType::Static, Continuous::Off));
  EXPECT_TRUE(passes(BodyType::Dynamic, Continuous::On));
  EXPECT_FALSE(passes(BodyType::Static, Continuous::Bullet));
}

TEST(Continuous, ASweepPassesSensorsFilteredShapesAndParkedBodies) {
  World world = make_space();
  add(world, {.type = BodyType::Static, .shape = Box{kWall}, .sensor = true});
  add(world, {.type = BodyType::Static, .shape = Box{kWall}, .filter = {.mask = 2}});
  add(world, {.shape = Box{kWall}, .options = {.parked = true}});
  const BodyId ball = add(world, pellet(-2.5, 60, Continuous::Bullet));
  run(world, 10);
  EXPECT_NEAR(state(world, ball).position.x, 7.5, 1e-3);
}

TEST(Continuous, AFastBallKeepsItsBounce) {
  World world = make_space();
  add(world, slab({}, kWall));
  BodyDef def = pellet(-2.3, 60, Continuous::On);
  def.material.restitution = 0.5F;
  const BodyId ball = add(world, def);
  run(world, 10);
  EXPECT_NEAR(state(world, ball).velocity.x, -30, 0.3);
}

TEST(Continuous, BulletsHitEachOtherHeadOnAndCrossing) {
  for (int phase = 0; phase < 20; ++phase) {
    const double time = (2 + 0.05 * phase) * kTickSeconds;
    for (const Vec3 velocity : {Vec3{-45, 0, 0}, Vec3{0, 0, 80}}) {
      World world = make_space();
      const BodyId a = add(world, pellet(-60 * time, 60, Continuous::Bullet));
      BodyDef other = pellet(0, 0, Continuous::Bullet);
      other.position = to_position(velocity) * -time;
      other.velocity = velocity;
      const BodyId b = add(world, other);
      run(world, 10);
      // They were aimed at one point, and neither bounces, so they go on together.
      const Vec3 shared = (Vec3{60, 0, 0} + velocity) * 0.5F;
      EXPECT_LT(length(state(world, a).velocity - shared), 1) << phase;
      EXPECT_LT(length(state(world, b).velocity - shared), 1) << phase;
    }
  }
}

TEST(Continuous, AFastKinematicBodyPushesWhatIsInItsWay) {
  for (std::uint32_t i = 0; i < 20; ++i) {
    World world = make_world({.gravity = {}});
    const BodyId bat = add(world, platform({-2 - 0.05 * i, 0, 0}, {0.012F, 3, 3}, {60, 0, 0}));
    const BodyId ball = add(world, {.shape = any_convex(i, 0.1F), .awake = i % 2 == 0});
    while (world.tick() < 10) {
      world.step();
      ASSERT_GT(state(world, ball).position.x, state(world, bat).position.x) << i;
    }
    EXPECT_GT(state(world, ball).velocity.x, 59) << i;
  }
}

TEST(Continuous, NoShapeLeavesAClosedRoomHoweverItIsThrown) {
  std::vector<Vec3> corners;
  corners.reserve(8);
  for (unsigned i = 0; i < 8; ++i) {
    corners.push_back(
        {(i & 1U) != 0 ? 2.0F : -2.0F, (i & 2U) != 0 ? 2.0F : -2.0F, (i & 4U) != 0 ? 2.0F : -2.0F});
  }
  const std::vector<std::uint32_t> indices{0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                           2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5};
  const Mesh room = *Mesh::from_triangles({corners, indices});
  Dice dice(4);
  for (std::uint32_t i = 0; i < (kFullSize ? 400 : 25); ++i) {
    World world = make_world();
    add(world, {.type = BodyType::Static, .shape = room});
    const BodyId id = add(world, {.position = to_position(dice.vector(1)),
                                  .rotation = dice.rotation(),
                                  .velocity = dice.vector(250),
                                  .angular_velocity = dice.vector(50),
                                  .shape = any_convex(i, dice.real(0.02F, 0.4F)),
                                  .material = {.restitution = dice.real(0, 1)}});
    while (world.tick() < 60) {
      world.step();
      const Position reach = abs(state(world, id).position);
      ASSERT_LT(max(reach.x, max(reach.y, reach.z)), 2) << "throw " << i << ", " << world.tick();
    }
  }
}

}  // namespace
}  // namespace retick::catalogue
