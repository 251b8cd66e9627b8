// Events: what each says, that they pair up, and that restore and rollback repeat them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/edit.hpp"
#include "tests/catalogue/harness.hpp"
#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using enum WorldEventType;

std::vector<WorldEvent> events_of(const World& world) {
  std::vector<WorldEvent> events;
  world.events(events);
  return events;
}

std::vector<WorldEventType> types_over(World& world, int ticks) {
  std::vector<WorldEventType> types;
  for (int i = 0; i < ticks; ++i) {
    world.step();
    for (const WorldEvent& event : events_of(world)) {
      types.push_back(event.type);
    }
  }
  return types;
}

BodyDef zone() {
  BodyDef def = slab({0, 1.5, 0}, {1.5F, 1.5F, 1.5F});
  def.sensor = true;
  return def;
}

TEST(Events, NothingIsReportedUnlessAskedFor) {
  World world = make_world();
  add(world, ground());
  add(world, crate({0, 2, 0}));
  EXPECT_THAT(types_over(world, 120), IsEmpty());
}

TEST(Events, AHitGivesThePointNormalSpeedAndImpulseOfTheBounce) {
  World world = make_space();
  const BodyId id = add(world, {.position = {2, 1.03, 3},
                                .velocity = {0, -6, 0},
                                .shape = Sphere{},
                                .material = {.restitution = 0.5F},
                                .report = {true, true}});
  const BodyId floor = add(world, ground());
  std::vector<WorldEvent> all;
  while (world.tick() < 30) {
    world.step();
    std::ranges::copy(events_of(world), std::back_inserter(all));
  }
  ASSERT_EQ(all.size(), 3U);
  for (std::size_t i = 0; i < all.size(); ++i) {
    EXPECT_EQ(all[i].type, static_cast<WorldEventType>(i));
    EXPECT_EQ(all[i].shape.body, id);
    EXPECT_EQ(all[i].other.body, floor);
    EXPECT_LT(length(all[i].point - Position{2, 0, 3}), 0.1);
    EXPECT_LT(length(all[i].normal - Vec3{0, 1, 0}), 1e-5);
  }
  EXPECT_NEAR(all[1].speed, 6, 0.01);
  EXPECT_NEAR(all[1].impulse / world.mass(id)->mass, 6 * 1.5, 0.1);
}

TEST(Events, AGentleTouchIsNoHit) {
  World world = make_space();
  add(world, ground());
  BodyDef def = crate({0, 0.6, 0}, {0, -0.9F, 0});
  def.report = {true, true};
  add(world, def);
  EXPECT_THAT(types_over(world, 30), ElementsAre(ContactBegin));
}

TEST(Events, P8ABoxThatSleepsInASensorEntersOnceAndExitsWhenItLeaves) {
  World world = make_world();
  add(world, ground());
  const BodyId sensor = add(world, zone());
  const BodyId box = add(world, {.position = {0, 4, 0}, .shape = Box{{0.25F, 0.25F, 0.25F}}});
  EXPECT_THAT(types_over(world, 150), ElementsAre(SensorEnter));
  ASSERT_FALSE(state(world, box).awake);
  world.set_awake(box, true).expect();
  EXPECT_THAT(types_over(world, 90), IsEmpty());
  ASSERT_FALSE(state(world, box).awake);
  while (state(world, box).position.x < 1.75) {
    ASSERT_THAT(events_of(world), IsEmpty());
    world.set_velocity(box, {2, 0, 0}, {}).expect();
    world.step();
  }
  EXPECT_THAT(events_of(world), ElementsAre(WorldEvent{SensorExit, {sensor, 0}, {box, 0}}));
  EXPECT_THAT(types_over(world, 60), IsEmpty());
}

TEST(Events, ABodyThatAsksHearsOfEveryMoveAndOfItsSleep) {
  World world = make_world();
  add(world, ground());
  const BodyId id =
      add(world, {.position = {0, 1, 0}, .shape = Box{}, .options = {.report_motion = true}});
  int slept = 0;
  while (world.tick() < 120) {
    const BodyState before = state(world, id);
    const std::vector<WorldEventType> types = types_over(world, 1);
    const BodyState after = state(world, id);
    if (!before.awake || after.position != before.position) {
      ASSERT_EQ(std::ranges::count(types, BodyMoved), before.awake ? 1 : 0) << world.tick();
    }
    ASSERT_EQ(std::ranges::count(types, BodySlept), before.awake && !after.awake ? 1 : 0);
    slept += before.awake && !after.awake ? 1 : 0;
  }
  EXPECT_EQ(slept, 1);
}

TEST(Events, WhateverPartsTwoSleepersEndsTheirContactOrOverlap) {
  const std::vector<std::function<Status(World&, BodyId)>> partings{
      [](World& w, BodyId id) { return w.destroy_body(id); },
      [](World& w, BodyId id) { return w.remove_shape({id, 0}); },
      [](World& w, BodyId id) { return w.set_pose(id, {500, 0, 0}, {}); },
      [](World& w, BodyId id) { return w.move_shape({id, 0}, {500, 0, 0}, {}); },
      [](World& w, BodyId id) { return w.set_filter({id, 0}, {.mask = 0}); },
      [](World& w, BodyId id) { return w.set_options(id, {.parked = true}); },
      [](World& w, BodyId id) { return w.set_shape({id, 0}, {Sphere{}, {}, {0, 90, 0}}); },
  };
  for (std::size_t i = 0; i < 4 * partings.size(); ++i) {
    SCOPED_TRACE(i);
    const bool sensor = i % 2 == 0;
    World world = make_world();
    BodyDef floor = ground();
    floor.report.contacts = !sensor;
    const BodyId floor_id = add(world, floor);
    const BodyId watcher = sensor ? add(world, zone()) : floor_id;
    const BodyId box = add(world, crate({0, 0.5, 0}));
    ASSERT_THAT(types_over(world, 60), ElementsAre(sensor ? SensorEnter : ContactBegin));
    ASSERT_TRUE(partings[i / 4](world, i % 4 < 2 ? watcher : box));
    EXPECT_THAT(types_over(world, 1), ElementsAre(sensor ? SensorExit : ContactEnd));
    EXPECT_THAT(types_over(world, 5), IsEmpty());
  }
}

/// The pairs that have begun and not ended.
class Ledger {
 public:
  void record(const std::vector<WorldEvent>& events) {
    ASSERT_TRUE(std::ranges::is_sorted(events, {}, [](const WorldEvent& event) {
      return std::tie(event.type, event.shape, event.other);
    }));
    for (const WorldEvent& event : events) {
      const bool sensor = event.type == SensorEnter || event.type == SensorExit;
      if (event.type == ContactBegin || event.type == SensorEnter) {
        ASSERT_TRUE(open.emplace(sensor, event.shape, event.other).second);
        ++opened;
      } else if (event.type == ContactEnd || event.type == SensorExit) {
        ASSERT_EQ(open.erase({sensor, event.shape, event.other}), 1U);
      }
    }
  }

  std::set<std::tuple<bool, ShapeId, ShapeId>> open;
  int opened = 0;
};

TEST(Events, PairUpThroughRandomEditsAndRepeatAfterARestoreOrARewind) {
  int opened = 0;
  for (std::uint64_t seed = 0; seed < (kFullSize ? 60 : 4); ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = editable(*find_scene(seed % 2 == 0 ? "sensors" : "contact_events"));
    World world = open_scene(scene, 0, {.ticks = 4});
    World restored = open_scene(scene);
    Ledger ledger;
    Dice dice(seed);
    while (world.tick() < 100) {
      const Edit edit = draw_edit(scene.props(), {}, dice);
      // A wrong guess first, which must leave no trace.
      apply(draw_edit(scene.props(), {}, dice), scene, world);
      world.step();
      world.rewind(world.tick() - 1).expect();
      restored.load(world.save()).expect();
      ASSERT_EQ(events_of(restored), events_of(world));
      for (World* each : {&world, &restored}) {
        apply(edit, scene, *each);
        each->step();
      }
      ASSERT_EQ(events_of(restored), events_of(world));
      ASSERT_NO_FATAL_FAILURE(ledger.record(events_of(world))) << describe(edit);
    }
    std::vector<BodyId> ids;
    world.bodies(ids);
    for (const BodyId id : ids) {
      world.destroy_body(id).expect();
    }
    world.step();
    ledger.record(events_of(world));
    EXPECT_THAT(ledger.open, IsEmpty());
    opened += ledger.opened;
  }
  EXPECT_GT(opened, 10);
}

}  // namespace
}  // namespace retick::catalogue
