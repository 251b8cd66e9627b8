// The journal: its limits, and what rewind, redo and culling promise.
#include <gtest/gtest.h>

#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/harness.hpp"
#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

class History : public testing::Test {
 protected:
  void SetUp() override {
    for (World plain = open_scene(scene_); plain.tick() <= 60; advance(scene_, plain)) {
      hashes_.push_back(plain.hash());
    }
  }

  void run_to(World& world, Tick tick) const {
    while (world.tick() < tick) {
      advance(scene_, world);
      ASSERT_EQ(world.hash(), hashes_.at(world.tick())) << "tick " << world.tick();
    }
  }

  void rewind_to_oldest(World& world) const {
    for (Tick tick = world.tick() + 1; tick-- > world.oldest_tick();) {
      ASSERT_TRUE(world.rewind(tick));
      ASSERT_EQ(world.hash(), hashes_.at(tick)) << "tick " << tick;
    }
  }

  /// The journal's bytes for about `ticks` of this scene.
  [[nodiscard]] std::size_t bytes_for(Tick ticks) const {
    World world = open_scene(scene_, 0, {.ticks = ticks});
    run_to(world, 20);
    return world.history_bytes();
  }

  const Scene& scene_ = *find_scene("yard");
  std::vector<std::uint64_t> hashes_;
};

TEST_F(History, KeepsAsManyTicksAsAskedFor) {
  World world = open_scene(scene_, 0, {.ticks = 10});
  run_to(world, 30);
  EXPECT_EQ(world.oldest_tick(), 20U);
  rewind_to_oldest(world);
}

TEST_F(History, AtItsByteLimitShortensTheWindowAndStaysExact) {
  for (const std::size_t limit : {std::size_t{1}, bytes_for(1) / 2, bytes_for(3), bytes_for(7)}) {
    World world = open_scene(scene_, 0, {.ticks = 64, .bytes = limit});
    for (Tick tick = 10; tick <= 60; tick += 10) {
      run_to(world, tick);
      EXPECT_LE(world.history_bytes(), limit);
      EXPECT_GT(world.oldest_tick(), 0U);
      rewind_to_oldest(world);
    }
  }
}

TEST_F(History, HeldTickOutlastsTheLimitsUntilItIsLetGo) {
  for (const HistoryLimits limits : {HistoryLimits{4}, HistoryLimits{64, bytes_for(4)}}) {
    World world = open_scene(scene_, 0, limits);
    run_to(world, 10);
    ASSERT_TRUE(world.hold_history(10));
    EXPECT_FALSE(world.history_full());
    run_to(world, 25);
    EXPECT_TRUE(world.history_full());
    EXPECT_EQ(world.oldest_tick(), 10U);
    rewind_to_oldest(world);
    run_to(world, 25);
    ASSERT_TRUE(world.hold_history(24));
    EXPECT_FALSE(world.history_full());
  }
}

TEST_F(History, WhenOffCostsNothingAndRefusesToRewind) {
  World world = open_scene(scene_);
  run_to(world, 5);
  EXPECT_EQ(world.history_bytes(), 0U);
  EXPECT_FALSE(world.rewind(4));
  EXPECT_FALSE(world.redo());
}

TEST_F(History, RewindUndoesWritesSinceTheLastStep) {
  World world = open_scene(scene_, 0, {.ticks = 8});
  run_to(world, 5);
  add(world, ball({0, world.random(), 0}));
  ASSERT_TRUE(world.destroy_body(scene_.props()[0].id));
  ASSERT_TRUE(world.rewind(5));
  EXPECT_EQ(world.hash(), hashes_[5]);
  run_to(world, 10);
}

TEST_F(History, RedoRepeatsTheEarlierRunUntilSomethingDiffers) {
  World world = open_scene(scene_, 0, {.ticks = 8});
  run_to(world, 10);
  ASSERT_TRUE(world.rewind(4));
  while (world.redo()) {
    EXPECT_EQ(world.hash(), hashes_[world.tick()]);
  }
  EXPECT_EQ(world.tick(), 10U);

  ASSERT_TRUE(world.rewind(4));
  add(world, ball({0, 50, 0}));
  EXPECT_FALSE(world.redo());
  advance(scene_, world);
  EXPECT_FALSE(world.redo());
  EXPECT_EQ(world.tick(), 5U);
}

TEST_F(History, RunningAgainSolvesOnlyTheIslandThatChanged) {
  World world = open_scene(scene_, 0, {.ticks = 8});
  run_to(world, 50);
  ASSERT_TRUE(world.rewind(44));
  const std::vector<BodyId> stack{scene_.props()[1].id, scene_.props()[2].id};
  ASSERT_TRUE(world.apply_impulse(stack[1], {20, 0, 0}));
  std::vector<BodyId> solved;
  while (world.tick() < 50) {
    advance(scene_, world);
    world.solved_bodies(solved);
    EXPECT_EQ(solved, stack);
    EXPECT_GT(world.stats().copied, 0U);
  }
}

TEST(Culling, MovesOnlyWhatIsInFocusUntilTheTickIsRunAgain) {
  World world = *World::create({.history = {.ticks = 8}});
  const BodyId near = add(world, ball({}));
  const BodyId far = add(world, ball({50, 0, 0}));
  world.step();
  const double height = state(world, far).position.y;
  ASSERT_TRUE(world.step({.focus = Focus{{}, 10}}));
  EXPECT_LT(state(world, near).position.y, height);
  EXPECT_EQ(state(world, far).position.y, height);
  world.step();
  EXPECT_EQ(world.exact_tick(), 1U);

  ASSERT_TRUE(world.rewind(1));
  EXPECT_FALSE(world.redo());
  run(world, 2);
  EXPECT_EQ(world.exact_tick(), 3U);
  EXPECT_EQ(state(world, far).position.y, state(world, near).position.y);
}

}  // namespace
}  // namespace retick::catalogue
