// Drag against its closed forms.
#include "sim/controllers/air.hpp"

#include <array>

#include "tests/controllers/rig.hpp"

namespace retick::catalogue {
namespace {

constexpr Box kSheet{{1, 0.01F, 0.5F}};

BodyId add_sail(World& world, BodyDef def, float mass) {
  def.mass.mass = mass;
  const BodyId id = add(world, def);
  set_sail(world, id, 1).expect();
  return id;
}

TEST(Air, GivesEachShapeTheTerminalSpeedOfItsOutline) {
  struct Case {
    Geometry shape;
    Quat rotation;
    double area;
  };
  const Quat lying = from_axis_angle({1, 0, 0}, 1.5707964F);
  const double disc = std::numbers::pi * 0.25;
  const std::array<Vec3, 5> pyramid{{{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}, {0, -1, 0}}};
  for (const auto& [shape, rotation, area] :
       {Case{kSheet, {}, 2}, Case{Sphere{}, {}, disc}, Case{Capsule{}, {}, disc},
        Case{Capsule{}, lying, disc + 1}, Case{Cylinder{}, {}, disc}, Case{Cylinder{}, lying, 1},
        Case{Box{}, from_axis_angle({1, 0, 0}, 0.7853982F), std::numbers::sqrt2},
        Case{*Hull::from_points(pyramid), {}, 4}}) {
    World world = make_world();
    const BodyId id = add_sail(world, {.rotation = rotation, .shape = shape}, 2);
    run(world, 300);
    EXPECT_NEAR(-state(world, id).velocity.y, std::sqrt(2 * 2 * kGravity / (1.2 * area)), 0.005)
        << shape.index();
  }
}

TEST(Air, SlowsABallAsOneOverTime) {
  World world = make_space();
  const BodyId id = add_sail(world, {.velocity = {30, 0, 0}, .shape = Sphere{}}, 5);
  run(world, 120);
  const double k = 0.5 * 1.2 * std::numbers::pi * 0.25 / 5;
  EXPECT_NEAR(state(world, id).velocity.x, 30 / (1 + k * 30 * 2), 0.001);
}

TEST(Air, PushesASlantedSheetAlongItsNormalAndLeavesOtherBodiesAlone) {
  World world = make_space();
  const Quat slant = from_axis_angle({0, 0, 1}, 0.7853982F);
  const BodyId sheet = add_sail(world, {.rotation = slant, .shape = kSheet}, 1000);
  const BodyId other = add(world, ball({0, 9, 0}));
  set_air(world, {.wind = {10, 0, 0}}).expect();
  world.step();
  const Vec3 force = state(world, sheet).velocity * (1000 * 60);
  EXPECT_NEAR(force.x, 0.5 * 1.2 * 2 * 100 / 2, 1.5);
  EXPECT_NEAR(force.y, -force.x, 1.5);
  EXPECT_EQ(state(world, other).velocity, Vec3{});
}

TEST(Air, NeverTakesAFeatherPastTheWindHoweverStrong) {
  for (const float wind : {1.0F, 50.0F, 450.0F}) {
    World world = make_space();
    const BodyId id = add_sail(
        world,
        {.rotation = normalized(Quat{1, 2, 3, 4}), .angular_velocity = {0, 0, 90}, .shape = kSheet},
        1e-4F);
    set_air(world, {.wind = {wind, 0, 0}}).expect();
    float slip = wind;
    for (int i = 0; i < 120; ++i) {
      world.step();
      const float now = length(state(world, id).velocity - Vec3{wind, 0, 0});
      ASSERT_LE(now, slip + 1e-5F * wind);
      slip = now;
    }
    EXPECT_LT(slip, 0.05F * wind);
    EXPECT_LT(length(state(world, id).angular_velocity), 1);
  }
}

TEST(Air, TurnsADartToFaceItsPath) {
  World world = make_space();
  const BodyId dart = add(world, {.velocity = {0, 0, -20}, .shape = Sphere{0.05F}});
  (void)*world.add_shape(dart, {.shape = Box{{0.1F, 0.1F, 0.001F}},
                                .material = {.density = 100},
                                .position = {-0.4F, 0, 0}});
  set_sail(world, dart, 1).expect();
  run(world, 180);
  const BodyState end = state(world, dart);
  EXPECT_GT(dot(rotate(end.rotation, {1, 0, 0}), normalized(end.velocity)), 0.99F);
}

TEST(Air, LetsASailSleepUntilTheWindChanges) {
  World world = make_world();
  add(world, ground());
  const BodyId id = add_sail(world, crate({0, 0.5, 0}), 10);
  for (int i = 0; i < 60; ++i) {
    set_air(world, {.wind = {2, 0, 0}}).expect();
    world.step();
  }
  EXPECT_FALSE(state(world, id).awake);
  set_air(world, {.wind = {20, 0, 0}}).expect();
  run(world, 60);
  EXPECT_GT(state(world, id).position.x, 2);
}

}  // namespace
}  // namespace retick::catalogue
