// Each option of a body or a shape, against its closed form.
#include <gtest/gtest.h>

#include "sim/math/trig.hpp"
#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

TEST(Filter, CategoriesMasksAndGroupsDecideWhatMeets) {
  struct Case {
    Filter floor, body;
    bool meet;
  };
  for (const Case& c :
       {Case{{1, 2}, {2, 1}, true}, Case{{1, 4}, {2, 1}, false}, Case{{1, 2}, {2, 4}, false},
        Case{{1, 0, 3}, {2, 0, 3}, true}, Case{{1, 1, -3}, {1, 1, -3}, false},
        Case{{1, 1, -3}, {1, 1, -4}, true}, Case{{1, 0, 3}, {1, 0, 4}, false}}) {
    World world = make_world();
    const BodyId floor = add(world, ground());
    const BodyId body = add(world, crate({0, 0.5, 0}));
    run(world, 60);
    ASSERT_FALSE(state(world, body).awake);
    world.set_filter({floor, 0}, c.floor).expect();
    world.set_filter({body, 0}, c.body).expect();
    run(world, 30);
    EXPECT_NEAR(state(world, body).position.y, c.meet ? 0.5 : 0.5 - kGravity / 8, 0.03);
  }
}

TEST(Mass, OfACylinderAndOfAHullFollowsFromTheirSizes) {
  World world = make_space();
  const BodyMass drum = *world.mass(add(world, {.shape = Cylinder{0.5F, 1}}));
  const double mass = 1000 * kPi * 0.25 * 2;
  EXPECT_NEAR(drum.mass, mass, 1e-2);
  EXPECT_NEAR(drum.inertia.y.y, mass * 0.25 / 2, 1e-2);
  EXPECT_NEAR(drum.inertia.x.x, mass * (3 * 0.25 + 4) / 12, 1e-2);
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
  const BodyMass wedge = *world.mass(add(world, {.shape = *Hull::from_points(corners)}));
  EXPECT_NEAR(wedge.mass, 1000, 1e-2);
  EXPECT_LT(length(wedge.centre - Vec3{0.25F, 0.5F, 0.75F}), 1e-5);
  EXPECT_NEAR(wedge.inertia.x.x, 1000 * 3.0 / 80 * (4 + 9), 1e-2);
}

TEST(Mass, AnOverrideScalesTheRestAndOutlivesChangesOfShape) {
  World world = make_space();
  const BodyId id = add(world, {.shape = Box{}, .mass = {.mass = 12}});
  EXPECT_NEAR(world.mass(id)->inertia.x.x, 2, 1e-5);
  const ShapeId second = *world.add_shape(id, {.shape = Box{}, .position = {2, 0, 0}});
  (void)*world.add_shape(id, {.shape = Sphere{}, .position = {0, 9, 0}, .sensor = true});
  EXPECT_EQ(world.mass(id)->mass, 12);
  EXPECT_LT(length(world.mass(id)->centre - Vec3{1, 0, 0}), 1e-6);
  world.move_shape(second, {0, 0, 4}, {}).expect();
  EXPECT_LT(length(world.mass(id)->centre - Vec3{0, 0, 2}), 1e-6);
  EXPECT_LT(length(state(world, id).position), 1e-6);
  world.set_mass(id, {}).expect();
  EXPECT_NEAR(world.mass(id)->mass, 2000, 1e-2);
}

TEST(Mass, AGivenCentreAndInertiaAnswerAnImpulse) {
  World world = make_space();
  const Mat3 inertia{{4, 1, 0}, {1, 5, 1}, {0, 1, 6}};
  const BodyId id = add(world, {.shape = Box{}, .mass = {2, Vec3{1, 0, 0}, inertia}});
  world.apply_impulse_at(id, {0, 6, 2}, {}).expect();
  EXPECT_LT(length(state(world, id).velocity - Vec3{0, 3, 1}), 1e-5);
  EXPECT_LT(length(inertia * state(world, id).angular_velocity - Vec3{0, 2, -6}), 1e-4);
}

TEST(Options, GravityIsScaled) {
  for (const float scale : {0.0F, 0.5F, -2.0F}) {
    World world = make_world();
    const BodyId id = add(world, {.shape = Sphere{}, .options = {.gravity_scale = scale}});
    run(world, 20);
    EXPECT_NEAR(state(world, id).velocity.y, -kGravity * scale / 3, 1e-4);
  }
}

TEST(Options, ALockedBodyKeepsToItsPlaneThroughImpulsesAndCollisions) {
  World world = make_world();
  BodyDef slope = ground();
  slope.rotation = from_axis_angle(normalized(Vec3{1, 0, 1}), 0.4F);
  add(world, slope);
  const BodyId id =
      add(world, {.position = {0, 2, 0},
                  .velocity = {1, 0, 3},
                  .angular_velocity = {2, 2, 2},
                  .shape = Box{{0.2F, 0.5F, 0.8F}},
                  .options = {.locks = {.z = true, .about_x = true, .about_y = true}}});
  add(world, ball({0, 1.5, -4}, {0, 0, 12}));
  for (int tick = 0; tick < 180; ++tick) {
    world.apply_impulse_at(id, {3, 0, 20}, state(world, id).position + Position{1, 1, 1}).expect();
    world.step();
    const BodyState now = state(world, id);
    ASSERT_NEAR(now.position.z, 0, 1e-6);
    ASSERT_NEAR(abs(now.rotation.x) + abs(now.rotation.y), 0, 1e-6);
  }
  EXPECT_GT(abs(state(world, id).rotation.z), 0.01);
  EXPECT_GT(state(world, id).position.y, -3);
}

TEST(Options, ALockedAxisIsInfinitelyHeavy) {
  World world = make_space();
  add(world, {.shape = Box{}, .material = {.density = 1}, .options = {.locks = {.x = true}}});
  const BodyId id = add(world, {.position = {-2, 0, 0},
                                .velocity = {4, 0, 0},
                                .shape = Sphere{},
                                .material = {.restitution = 1}});
  run(world, 40);
  EXPECT_NEAR(state(world, id).velocity.x, -4, 0.05);
}

TEST(Options, ATiltedBodyOnOneFreeAxisHasItsInertiaAboutThatAxis) {
  World world = make_space();
  const BodyId id = add(world, {.rotation = from_axis_angle({0, 0, 1}, kPi / 4),
                                .shape = Box{},
                                .options = {.locks = {.about_x = true, .about_z = true}},
                                .mass = {.inertia = Mat3{{2, 0, 0}, {0, 8, 0}, {0, 0, 8}}}});
  world.apply_angular_impulse(id, {0, 10, 0}).expect();
  run(world, 30);
  EXPECT_LT(length(state(world, id).angular_velocity - Vec3{0, 10.0F / 5, 0}), 0.01);
}

TEST(Options, AnAlwaysAwakeBodyKeepsItsIslandAwake) {
  World world = make_world();
  add(world, ground());
  const std::vector<BodyId> stack = add_stack(world, {}, 3);
  world.set_options(stack[0], {.always_awake = true}).expect();
  run(world, 200);
  EXPECT_EQ(count_awake(world, stack), 3);
  world.set_options(stack[0], {}).expect();
  run(world, 60);
  EXPECT_EQ(count_awake(world, stack), 0);
}

TEST(Options, AParkedBodyIsOutOfTheWorldAndComesBackAsItLeft) {
  World world = make_world();
  add(world, ground());
  const std::vector<BodyId> stack = add_stack(world, {}, 2);
  const BodyId flier = add(world, ball({5, 90, 0}, {1, 2, 3}));
  run(world, 60);
  const BodyState before = state(world, flier);
  world.set_options(stack[0], {.parked = true}).expect();
  world.set_options(flier, {.parked = true}).expect();
  run(world, 60);
  EXPECT_NEAR(state(world, stack[1]).position.y, 0.5, 0.01);
  EXPECT_EQ(state(world, flier).position, before.position);
  EXPECT_FALSE(*world.closest_point({before.position, 5}));
  world.set_options(flier, {}).expect();
  EXPECT_TRUE(*world.closest_point({before.position, 5}));
  world.step();
  EXPECT_NEAR(state(world, flier).velocity.y, before.velocity.y - kGravity * kTickSeconds, 1e-4);
}

TEST(Material, RollingResistanceSlowsABallAndADrumAtTheRateOfItsTorque) {
  // With inertia k m r^2, a torque c m g r slows a roller by c g / (1 + k).
  for (const auto& [shape, k] : {std::pair<Geometry, double>{Sphere{}, 0.4}, {Cylinder{}, 0.5}}) {
    World world = make_world();
    add(world, ground());
    const BodyId id = add(world, {.position = {0, 0.5, 0},
                                  .rotation = {1, 0, 0, 1},
                                  .velocity = {3, 0, 0},
                                  .angular_velocity = {0, 0, -6},
                                  .shape = shape,
                                  .material = {.rolling_resistance = 0.1F}});
    run(world, 120);
    EXPECT_NEAR(state(world, id).velocity.x, 3 - 2 * 0.1 * kGravity / (1 + k), 0.04);
    run(world, 240);
    EXPECT_FALSE(state(world, id).awake);
  }
}

TEST(Material, RollingResistanceAlsoStopsABallThatSpinsOnTheSpot) {
  World world = make_world();
  add(world, ground());
  const BodyId id = add(world, {.position = {0, 0.5, 0},
                                .angular_velocity = {0, 8, 0},
                                .shape = Sphere{},
                                .material = {.rolling_resistance = 0.1F}});
  run(world, 60);
  EXPECT_NEAR(state(world, id).angular_velocity.y, 8 - 0.1 * kGravity / (0.4 * 0.5), 0.1);
  run(world, 90);
  EXPECT_FALSE(state(world, id).awake);
}

TEST(Material, AConveyorDragsALoadUpToItsSpeedByFriction) {
  // Either shape may have the lower id.
  for (const Spawner by : {Spawner{0}, Spawner{2}}) {
    World world = make_world();
    BodyDef belt = ground();
    belt.rotation = from_axis_angle({0, 1, 0}, kPi / 2);
    belt.material.surface_velocity = {2, 0, 0};
    belt.by = by;
    add(world, belt);
    BodyDef load = crate({0, 0.5, 0});
    load.by = Spawner{1};
    const BodyId id = add(world, load);
    run(world, 12);
    EXPECT_NEAR(state(world, id).velocity.z, -0.6 * kGravity * 0.2, 0.05);
    run(world, 100);
    EXPECT_LT(length(state(world, id).velocity - Vec3{0, 0, -2}), 0.005);
  }
}

TEST(Type, ABodyFallsStopsAndCarriesAsItsTypeChanges) {
  World world = make_world();
  const BodyId shelf = add(world, slab({0, -0.5, 0}, {1, 0.5F, 1}));
  const BodyId load = add(world, crate({0, 0.5, 0}));
  run(world, 60);
  world.set_type(shelf, BodyType::Dynamic).expect();
  EXPECT_NEAR(world.mass(shelf)->mass, 4000, 0.01);
  run(world, 30);
  EXPECT_NEAR(state(world, load).velocity.y, -kGravity / 2, 0.05);
  world.set_type(shelf, BodyType::Static).expect();
  const double top = state(world, shelf).position.y + 0.5;
  run(world, 90);
  EXPECT_NEAR(state(world, load).position.y, top + 0.5, 0.005);
  world.set_type(shelf, BodyType::Kinematic).expect();
  world.set_velocity(shelf, {0, 1, 0}, {}).expect();
  run(world, 60);
  EXPECT_NEAR(state(world, load).position.y, top + 1.5, 0.005);
}

TEST(Target, AKinematicBodyArrivesCarriesItsLoadAndStops) {
  World world = make_world();
  const BodyId lift = add(world, platform({0, -0.1, 0}, {3, 0.1F, 3}, {}));
  const BodyId load = add(world, crate({1, 0.5, 0}));
  run(world, 60);
  Position target;
  Quat turn;
  for (int tick = 1; tick <= 120; ++tick) {
    const double t = tick / 120.0;
    const double way = t * t * (3 - 2 * t);
    target = {2 * way, way - 0.1, 0};
    turn = from_axis_angle({0, 1, 0}, static_cast<float>(way * kPi / 2));
    world.move_to(lift, target, turn).expect();
    world.step();
    ASSERT_LT(length(state(world, lift).position - target), 1e-5);
    ASSERT_NEAR(state(world, lift).rotation.y, turn.y, 1e-5);
  }
  run(world, 60);
  EXPECT_LT(length(state(world, lift).position - target), 1e-5);
  EXPECT_FALSE(state(world, lift).awake);
  EXPECT_LT(length(state(world, load).position - Position{2, 1.5, -1}), 0.02);
}

TEST(Crush, StopsABodyOverTheDistanceThatItsForceGivesAndKeepsOnlyAPlasticDent) {
  for (const bool plastic : {false, true}) {
    World world = make_space();
    BodyDef foam = slab({2.5, 0, 0}, {2, 2, 2});
    foam.crush = {4000, plastic};
    add(world, foam);
    const BodyId id = add(world, crate({}, {5, 0, 0}));
    double deepest = 0;
    for (int tick = 0; tick < 120; ++tick) {
      const float before = state(world, id).velocity.x;
      world.step();
      ASSERT_LT(before - state(world, id).velocity.x, 1.01 * 4000 / 100 * kTickSeconds);
      deepest = max(deepest, state(world, id).position.x);
      if (plastic && tick == 15) {
        // Nothing slows it here, so it must also have been left with next to no speed.
        EXPECT_NEAR(state(world, id).position.x, deepest, 0.002);
        EXPECT_NEAR(state(world, id).velocity.x, 0, 0.02);
      }
    }
    EXPECT_NEAR(deepest, 100 * 5 * 5 / (2.0 * 4000), 0.02);
    EXPECT_EQ(state(world, id).position.x < 0.005, !plastic);
  }
}

TEST(Crush, HoldsALoadBelowItsForceAndLetsAHeavierOneSink) {
  for (const float force : {1100.0F, 900.0F}) {
    World world = make_world();
    BodyDef foam = ground();
    foam.crush = {force, true};
    add(world, foam);
    const BodyId id = add(world, crate({0, 0.5, 0}));
    run(world, 30);
    EXPECT_NEAR(state(world, id).velocity.y, min(force / 100 - kGravity, 0.0) / 2, 0.03);
  }
}

TEST(Explosion, KicksEachBodyOnceByItsDistance) {
  World world = make_world({.gravity = {}});
  const BodyId near = add(world, crate({1.5, 0, 0}));
  const BodyId pair = add(world, crate({0, 0, -3.5}));
  (void)*world.add_shape(pair, {.shape = Box{}, .material = {100}, .position = {0, 0, -0.5F}});
  const BodyId far = add(world, crate({0, 4.6, 0}));
  const BodyId spared = add(world, crate({-2, 0, 0}));
  run(world, 60);
  world.explode({.radius = 4, .impulse = 400, .speed = 2, .filter = {.ignore = spared}}).expect();
  EXPECT_LT(length(state(world, near).velocity - Vec3{0.75F * (4 + 2), 0, 0}), 1e-4);
  EXPECT_LT(length(state(world, pair).velocity - Vec3{0, 0, -0.25F * (2 + 2)}), 1e-4);
  EXPECT_EQ(count_awake(world, {far, spared}), 0);
  EXPECT_EQ(count_awake(world, {near, pair}), 2);
}

TEST(Explosion, SpinsABodyThatItHitsOffCentreAndLiftsOneThatHoldsIt) {
  World world = make_space();
  const BodyId beside = add(world, crate({1.5, 0.4, 0}));
  const BodyId around = add(world, crate({}));
  world.explode({.radius = 2, .impulse = 100, .fade = false}).expect();
  EXPECT_LT(length(spin_momentum(world, beside) - Position{0, 0, 40}), 1e-3);
  EXPECT_LT(length(momentum(world, around) - Position{0, 100, 0}), 1e-3);
}

}  // namespace
}  // namespace retick::catalogue
