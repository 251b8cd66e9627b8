// Cases that physics engines are known to get wrong.
#include <gtest/gtest.h>

#include <limits>

#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

TEST(SupportTakenAway, WakesTheWholeStackAndItFalls) {
  World world = make_world();
  add(world, ground());
  const BodyId support = add(world, slab({0, 2.75, 0}, {2, 0.25F, 2}));
  const std::vector<BodyId> stack = add_stack(world, {0, 3, 0}, 5);
  run(world, 180);
  ASSERT_EQ(count_awake(world, stack), 0);

  ASSERT_TRUE(world.destroy_body(support));
  world.step();
  EXPECT_EQ(count_awake(world, stack), 5);
  run(world, 39);
  double height = 3.5;
  for (const BodyId id : stack) {
    EXPECT_LT(state(world, id).position.y, height - 1);
    height += 1;
  }
}

TEST(BadRotation, IsRefusedOrNormalisedAndTheWorldStaysFinite) {
  World world = make_world();
  add(world, ground());
  const BodyId good = add(world, crate({0, 0.5, 0}));
  BodyDef def = crate({0, 2, 0});
  def.rotation = {0, 0, 0, 0};
  EXPECT_FALSE(world.create_body(def));
  def.rotation = {std::numeric_limits<float>::quiet_NaN(), 0, 0, 1};
  EXPECT_FALSE(world.create_body(def));
  def.rotation = {0, 0, 0, 3};
  const BodyId scaled = add(world, def);
  EXPECT_EQ(state(world, scaled).rotation, Quat{});

  run(world, 300);
  EXPECT_EQ(world.body_count(), 3U);
  EXPECT_NEAR(state(world, good).position.y, 0.5, 0.01);
  EXPECT_NEAR(state(world, scaled).position.y, 1.5, 0.01);
  // Loading checks every number of every record.
  EXPECT_TRUE(make_world().load(world.save()));
}

/// A heavy ball on its way to a wall of 60 boxes.
BodyId build_crash(World& world) {
  add(world, ground());
  for (int column = 0; column < 10; ++column) {
    add_stack(world, {0, 0, column - 4.5}, 6);
  }
  return add(world, {.position = {-6, 1.5, 0.2}, .velocity = {15, 2, 0}, .shape = Sphere{1}});
}

/// Loads `snapshot` and runs to the end of `hashes`, which has one for each tick.
testing::AssertionResult continues(World& world, const Bytes& snapshot,
                                   const std::vector<std::uint64_t>& hashes) {
  world.load(snapshot).expect();
  const Tick saved = world.tick();
  for (; world.tick() < hashes.size(); world.step()) {
    if (world.hash() != hashes[world.tick()]) {
      return testing::AssertionFailure() << "saved at " << saved << ", wrong at " << world.tick();
    }
  }
  return testing::AssertionSuccess();
}

TEST(SavedInMidCrash, ContinuesBitForBitInTheSameWorldAndInANewOne) {
  World world = make_world();
  const BodyId wrecker = build_crash(world);
  std::vector<std::uint64_t> hashes;
  std::vector<Bytes> snapshots;
  std::vector<Contact> contacts;
  for (; world.tick() <= 700; world.step()) {
    hashes.push_back(world.hash());
    ASSERT_TRUE(world.contacts(wrecker, contacts));
    const bool hit =
        !snapshots.empty() || (!contacts.empty() && state(world, wrecker).position.y > 1.1);
    if (hit && snapshots.size() < 40) {
      snapshots.push_back(world.save());
    }
  }
  ASSERT_EQ(snapshots.size(), 40U);
  for (const Bytes& snapshot : snapshots) {
    ASSERT_TRUE(continues(world, snapshot, hashes));
    World fresh = make_world();
    ASSERT_TRUE(continues(fresh, snapshot, hashes));
  }
}

class StateThatCannotBeSeen : public testing::Test {
 protected:
  struct Moment {
    std::uint64_t hash = 0;
    std::vector<BodyId> awake;
    std::vector<float> impulses;  ///< On the ball: what a game would make its events from.
    bool operator==(const Moment&) const = default;
  };

  void SetUp() override {
    add(world_, ground());
    asleep_ = add_stack(world_, {}, 3);
    pushed_ = add(world_, crate({0, 0.5, 20}));
    run(world_, 120);
    drowsy_ = add_stack(world_, {0, 0, 10}, 3);
    World scout = make_world();
    ASSERT_TRUE(scout.load(world_.save()));
    while (count_awake(scout, drowsy_) > 0 && scout.tick() < 600) {
      scout.step();
    }
    run(world_, static_cast<int>(scout.tick() - world_.tick()) - 5);
    ASSERT_EQ(count_awake(world_, asleep_), 0);
    ASSERT_TRUE(world_.apply_force(pushed_, {30'000, 0, 0}));
  }

  std::vector<Moment> play(World& world) const {
    const BodyId thrown = add(world, ball({-5, 0.5, 0}, {8, 0, 0}));
    std::vector<Moment> moments(200);
    std::vector<Contact> contacts;
    for (Moment& moment : moments) {
      world.step();
      moment.hash = world.hash();
      world.awake_bodies(moment.awake);
      world.contacts(thrown, contacts).expect();
      for (const Contact& contact : contacts) {
        moment.impulses.push_back(contact.impulse);
      }
    }
    return moments;
  }

  World world_ = make_world();
  std::vector<BodyId> asleep_, drowsy_;
  BodyId pushed_;
};

TEST_F(StateThatCannotBeSeen, SleepTimersAndPendingForcesSurviveASnapshot) {
  const Bytes snapshot = world_.save();
  const std::vector<Moment> first = play(world_);
  EXPECT_EQ(std::ranges::count(first[3].awake, drowsy_[0]), 1);
  EXPECT_EQ(std::ranges::count(first[4].awake, drowsy_[0]), 0);
  EXPECT_EQ(std::ranges::count(first[10].awake, asleep_[0]), 0);
  EXPECT_EQ(std::ranges::count(first[60].awake, asleep_[0]), 1);
  EXPECT_GT(state(world_, pushed_).position.x, 1);

  World fresh = make_world();
  for (World* world : {&world_, &fresh}) {
    ASSERT_TRUE(world->load(snapshot));
    EXPECT_TRUE(play(*world) == first);
  }
}

}  // namespace
}  // namespace retick::catalogue
