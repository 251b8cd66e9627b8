// A character's stances, and what it does with things that move.
#include <algorithm>

#include "tests/controllers/rig.hpp"

namespace retick::catalogue {
namespace {

TEST(Character, ReportsItsGround) {
  Walk walk({.position = {1, 0.5, 2}}, false);
  const BodyId floor = add(walk.world, ground());
  walk.go(40);
  const Ground ground = walk.now().ground.value_or(Ground{});
  EXPECT_EQ(ground.shape, (ShapeId{floor, 0}));
  EXPECT_LT(length(ground.point - Position{1, 0, 2}), 1e-3);
  EXPECT_LT(length(ground.normal - Vec3{0, 1, 0}), 1e-4);
  EXPECT_EQ(walk.now().air_time, 0);
}

TEST(Character, StopsWhenTheGameStopsAsking) {
  Walk walk;
  walk.go(30, {.velocity = {5, 0, 0}});
  const double from = walk.feet().x;
  run(walk.world, 60);
  // v^2 / 2a, less the half step that a discrete stop saves.
  EXPECT_NEAR(walk.feet().x - from, 25.0 / 100 - 2.5 * kTickSeconds, 0.002);
  EXPECT_FALSE(state(walk.world, walk.hero).awake);
}

TEST(Character, JumpsToTheHeightOfItsSpeedAndOnlyFromTheGround) {
  Walk walk;
  walk.go(1);
  double top = 0;
  for (int i = 0; i < 55; ++i) {
    walk.go(1, {.jump = true});
    top = std::max(top, walk.feet().y);
    ASSERT_FALSE(walk.now().ground);
  }
  EXPECT_NEAR(top, 25 / (2 * kGravity), 0.001);
  walk.go(10);
  EXPECT_TRUE(walk.now().ground);
}

TEST(Character, KeepsTheSpeedOfALaunch) {
  Walk walk;
  walk.go(1);
  walk.go(1, {.launch = {6, 9.81F, 0}});
  walk.go(118);
  EXPECT_NEAR(walk.feet().x, 6 * 119 * kTickSeconds, 0.001);
}

TEST(Character, BumpsItsHeadAndFallsAtOnce) {
  Walk walk;
  add(walk.world, slab({0, 2.5, 0}, {5, 0.5F, 5}));
  walk.go(1);
  walk.go(4, {.jump = true});
  EXPECT_NEAR(walk.feet().y, 0.2, 0.005);
  walk.go(14);
  EXPECT_TRUE(walk.now().ground);
}

TEST(Character, CrouchesUnderACeilingAndStandsOnlyOncePastIt) {
  Walk walk;
  add(walk.world, slab({3, 1.7, 0}, {1, 0.5F, 5}));
  const auto head = [&] {
    const Ray down{.origin = walk.feet() + Position{0, 1.19, 0}, .direction = {0, -1, 0}};
    return (*walk.world.cast_ray(down))->shape.body;
  };
  walk.go(60, {.velocity = {3, 0, 0}});
  EXPECT_NEAR(walk.feet().x, 1.7, 0.002);
  EXPECT_NE(head(), walk.hero) << "the ray starts inside it";
  walk.go(25, {.velocity = {3, 0, 0}, .crouch = true});
  walk.go(30);
  EXPECT_GT(walk.feet().x, 2.5);
  EXPECT_TRUE(walk.now().crouching);
  EXPECT_EQ(head(), walk.hero);
  walk.go(40, {.velocity = {3, 0, 0}});
  EXPECT_FALSE(walk.now().crouching);
}

TEST(Character, RidesAPlatformThatMovesAndReverses) {
  Walk walk({}, false);
  const BodyId lift = add(walk.world, platform({0, -0.5, 0}, {1, 0.5F, 1}, {}));
  walk.go(1);
  for (const Vec3& velocity : {Vec3{8, 3, 0}, Vec3{-8, -30, 2}, Vec3{0, 30, 0}, Vec3{}}) {
    walk.world.set_velocity(lift, velocity, {}).expect();
    for (int i = 0; i < 30; ++i) {
      walk.go(1);
      ASSERT_LT(length(walk.feet() - state(walk.world, lift).position - Position{0, 0.5, 0}), 2e-3);
    }
    EXPECT_EQ(walk.now().ground.value_or(Ground{}).velocity, velocity);
  }
}

TEST(Character, TurnsWithATurntableAndKeepsItsRadius) {
  Walk walk({.position = {3, 0, 0}}, false);
  const BodyId table = add(walk.world, platform({0, -0.5, 0}, {5, 0.5F, 5}, {}));
  walk.go(1);
  walk.world.set_velocity(table, {}, {0, 2, 0}).expect();
  walk.go(600);
  const Quat turned = state(walk.world, table).rotation;
  EXPECT_LT(length(walk.feet() - to_position(rotate(turned, {3, 0, 0}))), 0.005);
  EXPECT_GT(abs(dot(turned, state(walk.world, walk.hero).rotation)), 0.99999F);
}

TEST(Character, LandsWhereItJumpedFromOnATrain) {
  Walk walk({}, false);
  const BodyId train = add(walk.world, platform({0, -0.5, 0}, {5, 0.5F, 1}, {}));
  walk.go(1);
  walk.world.set_velocity(train, {20, 0, 0}, {}).expect();
  walk.go(1, {.jump = true});
  walk.go(90);
  EXPECT_NEAR(walk.feet().x, state(walk.world, train).position.x, 0.01);
}

TEST(Character, IsCarriedByAConveyor) {
  Walk walk({}, false);
  BodyDef belt = ground();
  belt.material.surface_velocity = {0, 0, 2};
  add(walk.world, belt);
  walk.go(10);
  const double from = walk.feet().z;
  walk.go(60);
  EXPECT_NEAR(walk.feet().z - from, 2, 0.001);
}

TEST(Character, IsPushedByAMovingWallButNotThroughAFixedOne) {
  Walk walk;
  add(walk.world, slab({3, 0, 0}, {0.01F, 5, 5}));
  const BodyId ram = add(walk.world, platform({-2, 1, 0}, {0.5F, 3, 3}, {3, 0, 0}));
  walk.go(60);
  EXPECT_NEAR(walk.feet().x, state(walk.world, ram).position.x + 0.8, 0.002);
  for (int i = 0; i < 120; ++i) {
    walk.go(1);
    ASSERT_LT(walk.feet().x, 2.7);
    ASSERT_GT(walk.feet().y, -0.005);
  }
}

TEST(Character, PushesWhatItsForceCanSlideAndNothingHeavier) {
  // Against a friction of 0.6, 600 N moves up to 102 kg.
  for (const float mass : {5.0F, 80.0F, 130.0F}) {
    Walk walk;
    BodyDef def = crate({1.5, 0.5, 0});
    def.material.density = mass;
    const BodyId box = add(walk.world, def);
    walk.go(240, {.velocity = {2, 0, 0}});
    const BodyState end = state(walk.world, box);
    EXPECT_NEAR(end.velocity.x, mass < 100 ? 1.95 : 0, 0.1) << mass;
    EXPECT_NEAR(end.position.x - walk.feet().x, 0.81, 0.03) << mass;
    EXPECT_NEAR(end.position.y, 0.5, 0.005) << mass;
  }
}

TEST(Character, WeighsOnWhatItStandsOnAndLetsItSleep) {
  Walk walk({.position = {0, 1.3, 0}});
  const BodyId box = add(walk.world, crate({0, 0.5, 0}));
  walk.go(28);
  std::vector<Contact> contacts;
  walk.world.contacts(box, contacts).expect();
  float impulse = 0;
  for (const Contact& contact : contacts) {
    impulse += contact.impulse;
  }
  EXPECT_NEAR(impulse / kTickSeconds, 180 * kGravity, 20);
  walk.go(120);
  EXPECT_EQ(count_awake(walk.world, {box, walk.hero}), 0);
  EXPECT_EQ(walk.now().ground.value_or(Ground{}).shape.body, box);
}

TEST(Character, GivesWayToWhatIsHeavyAndNotToWhatIsLight) {
  const auto shoved_by = [](float mass) {
    Walk walk;
    add(walk.world, {.position = {-2, 0.9, 0},
                     .velocity = {5, 0, 0},
                     .shape = Box{},
                     .options = {.gravity_scale = 0},
                     .mass = {.mass = mass}});
    walk.go(120);
    return walk.feet().x;
  };
  EXPECT_LT(shoved_by(1), 0.01);
  EXPECT_GT(shoved_by(2000), 1);
}

TEST(Character, IsBlockedByAnotherUnlessTheirFiltersSayOtherwise) {
  for (const std::int32_t group : {0, -1}) {
    Walk walk({.filter = {.group = group}});
    const BodyId other =
        *create_character(walk.world, {.position = {3, 0, 0}, .filter = {.group = group}});
    for (int i = 0; i < 60; ++i) {
      move_character(walk.world, other, {.velocity = {-5, 0, 0}}).expect();
      walk.go(1, {.velocity = {5, 0, 0}});
    }
    const double gap = state(walk.world, other).position.x - walk.feet().x;
    EXPECT_TRUE(group == 0 ? abs(gap - 0.59) < 0.002 : gap < -5) << gap;
  }
}

TEST(Character, DoesNotJostleAnotherOnAPlatform) {
  Walk walk({}, false);
  const BodyId other = *create_character(walk.world, {.position = {0.6, 0, 0}});
  const BodyId train = add(walk.world, platform({0, -0.5, 0}, {5, 0.5F, 1}, {}));
  walk.go(1);
  walk.world.set_velocity(train, {6, 0, 0}, {}).expect();
  walk.go(60);
  EXPECT_NEAR(walk.feet().x, 6, 0.001);
  EXPECT_NEAR(state(walk.world, other).position.x, 6.6, 0.001);
}

TEST(Character, EntersAndLeavesASensor) {
  Walk walk;
  BodyDef zone = slab({3, 1, 0}, {1, 1, 1});
  zone.sensor = true;
  add(walk.world, zone);
  std::vector<double> places;
  std::vector<WorldEvent> events;
  for (int i = 0; i < 120; ++i) {
    walk.go(1, {.velocity = {3, 0, 0}});
    walk.world.events(events);
    for (const WorldEvent& event : events) {
      EXPECT_EQ(event.type,
                places.empty() ? WorldEventType::SensorEnter : WorldEventType::SensorExit);
      EXPECT_EQ(event.other.body, walk.hero);
      places.push_back(walk.feet().x);
    }
  }
  ASSERT_EQ(places.size(), 2U);
  EXPECT_NEAR(places[0], 1.73, 0.04);
  EXPECT_NEAR(places[1], 4.32, 0.04);
}

TEST(Character, FallsWhenItsGroundGoesHoweverLongItHasRested) {
  Walk walk({}, false);
  const BodyId floor = add(walk.world, ground());
  run(walk.world, 100);
  walk.world.destroy_body(floor).expect();
  run(walk.world, 61);
  EXPECT_NEAR(walk.feet().y, -kGravity / 2, 0.001);
}

TEST(Character, RestsWhileItsBodyIsParked) {
  Walk walk({.position = {0, 5, 0}});
  walk.world.set_options(walk.hero, {.parked = true}).expect();
  walk.go(30, {.velocity = {5, 0, 0}});
  EXPECT_EQ(walk.feet(), (Position{0, 5, 0}));
}

}  // namespace
}  // namespace retick::catalogue
