// The arena's rules, one situation at a time.
#include <gtest/gtest.h>

#include <string>

#include "examples/arena/players.hpp"
#include "examples/arena/rounds.hpp"
#include "examples/arena/scoring.hpp"
#include "tests/arena/staged_match.hpp"

namespace retick::arena {
namespace {

constexpr double kEdge = kPlatformHalfWidth;
constexpr Input kEast{.move = {127, 0}};

/// Two players and one gold crate on an otherwise empty floor.
class Duel : public testing::Test {
 protected:
  void SetUp() override {
    crate_ = game_.keep_one_crate(kGoldPoints);
    game_.join(0);
    game_.join(1);
    game_.run(120);
  }

  void place_ball(std::uint16_t slot, double x, double z, const Vec3& velocity = {}) {
    game_.place(game_.player(slot).ball, {x, kBallRadius, z}, velocity);
  }

  void throw_east(std::uint16_t slot) {
    game_.hold(slot, {.aim = {127, 0}, .fire = 1});
    game_.run(1);
    game_.hold(slot, {});
  }

  StagedMatch game_;
  BodyId crate_;
};

TEST(ArenaLevel, ThreeHundredCratesStandAndFallAsleepWhereTheyWereStacked) {
  StagedMatch game;
  game.run(180);
  ASSERT_EQ(game.all<Crate>().size(), 300U);
  for (const BodyId crate : game.all<Crate>()) {
    const BodyState state = *game.world().body(crate);
    const Position home = crate_homes()[get<Crate>(game.world(), crate.value).home].position;
    ASSERT_LT(length(state.position - home), 0.05);
    ASSERT_FALSE(state.awake);
  }
}

TEST(ArenaLevel, EightIdlePlayersLandOnClearFloorAndLeaveOnlyTheSweeperAwake) {
  StagedMatch game;
  for (std::uint16_t slot = 0; slot < kMaxPlayers; ++slot) {
    game.join(slot);
  }
  game.run(300);
  for (std::uint16_t slot = 0; slot < kMaxPlayers; ++slot) {
    const Position expected = spawn_point(PlayerId{slot}) + Position{0, kBallRadius, 0};
    EXPECT_LT(length(game.ball(slot).position - expected), 0.05) << "slot " << slot;
  }
  std::vector<BodyId> awake;
  game.world().awake_bodies(awake);
  EXPECT_EQ(awake.size(), 1U);
}

TEST(ArenaNames, ALongNameIsCutBetweenCharacters) {
  StagedMatch game;
  game.join(0, std::string(23, 'a') + "é");
  const Name name = get<Name>(game.world(), 0);
  EXPECT_EQ(std::string(name.text.begin(), name.text.end()), std::string(23, 'a') + '\0');
}

TEST_F(Duel, ADiagonalIsNoFasterThanAStraightLine) {
  place_ball(0, -15, 14);
  place_ball(1, -15, -12);
  game_.hold(0, kEast);
  game_.hold(1, {.move = {127, 127}});
  game_.run(30);
  EXPECT_GT(game_.ball(0).velocity.x, 4);
  EXPECT_NEAR(length(game_.ball(1).velocity), length(game_.ball(0).velocity), 0.05);
}

TEST_F(Duel, HeldButtonsRepeatOncePerCooldown) {
  place_ball(0, -16, 14);
  game_.hold(0, {.move = {1, 0}, .aim = {0, 127}, .dash = 1, .fire = 1});
  game_.run(1);
  EXPECT_NEAR(game_.ball(0).velocity.x, kDashSpeed, 1);
  game_.run(kDashCooldown - 1);
  EXPECT_EQ(game_.heard<Dashed>().size(), 1U);
  EXPECT_EQ(game_.heard<Fired>().size(), kDashCooldown / kFireCooldown);
  game_.run(1);
  EXPECT_EQ(game_.heard<Dashed>().size(), 2U);
}

TEST_F(Duel, AShotKeepsItsIdWhoeverElseFiresAndExpires) {
  throw_east(0);
  throw_east(1);
  // Each player's first body was their ball.
  const std::vector expected{BodyId::make(spawner_of(PlayerId{0}), 2),
                             BodyId::make(spawner_of(PlayerId{1}), 2)};
  EXPECT_EQ(game_.all<Shot>(), expected);
  game_.run(kShotLifetime);
  EXPECT_TRUE(game_.all<Shot>().empty());
}

TEST_F(Duel, AShotCannotPassThroughACrateFromAnyRange) {
  for (int step = 0; step < 10; ++step) {
    game_.place(crate_, {0, 0.5, 14});
    place_ball(0, -2.4 - 0.04 * step, 14);
    throw_east(0);
    game_.run(8);
    EXPECT_GT(game_.world().body(crate_)->velocity.x, 10) << "step " << step;
    game_.run(kShotLifetime);
  }
}

TEST_F(Duel, ACrateShovedOffPaysOnceAndComesBack) {
  game_.place(crate_, {kEdge - 0.7, 0.5, 0});
  place_ball(0, kEdge - 2.8, 0, {4, 0, 0});
  game_.run(360);
  EXPECT_EQ(game_.player(0).score, kGoldPoints);
  EXPECT_EQ(game_.player(1).score, 0U);
  EXPECT_EQ(game_.heard<Scored>().size(), 1U);
  for (int tick = 0; tick < 600 && game_.world().body(crate_)->awake; ++tick) {
    game_.run(1);
  }
  EXPECT_FALSE(game_.world().body(crate_)->awake);
  EXPECT_NEAR(game_.world().body(crate_)->position.y, 0.5, 0.05);
}

TEST_F(Duel, TheLastToucherIsPaid) {
  game_.place(crate_, {kEdge - 2, 0.5, 0});
  place_ball(0, kEdge - 2, 1.41);
  game_.run(1);
  ASSERT_EQ(get<Touch>(game_.world(), crate_.value).player, 0U);
  place_ball(0, 0, 12);
  place_ball(1, kEdge - 5, 0);
  throw_east(1);
  game_.run(90);
  EXPECT_EQ(game_.player(0).score, 0U);
  EXPECT_EQ(game_.player(1).score, kGoldPoints);
}

TEST_F(Duel, AnOldTouchEarnsNothing) {
  game_.place(crate_, {kEdge - 2, 0.5, 0});
  place_ball(0, kEdge - 2, 1.41);
  place_ball(0, 0, 12);
  ASSERT_TRUE(find<Touch>(game_.world(), crate_.value));
  game_.run(kCreditTicks);
  game_.place(crate_, {kEdge + 2, 0.5, 0});
  game_.run(60);
  ASSERT_TRUE(find<Lost>(game_.world(), crate_.value));
  EXPECT_EQ(game_.player(0).score, 0U);
}

TEST_F(Duel, AKnockoutPaysTheShoverAndCostsTheFallenWhoThenReturns) {
  game_.edit([&](World& world) {
    Player player = game_.player(1);
    player.score = 7;
    put(world, 1, player).expect();
  });
  place_ball(1, kEdge - 1, 0);
  place_ball(0, kEdge - 4, 0, {9, 0, 0});
  game_.run(360);
  EXPECT_EQ(game_.player(0).score, kKnockoutPoints);
  EXPECT_EQ(game_.player(1).score, 7 - kFallPenalty);
  ASSERT_EQ(game_.heard<KnockedOut>().size(), 1U);
  EXPECT_EQ(game_.heard<KnockedOut>()[0].by, 0U);
  EXPECT_NEAR(game_.ball(1).position.y, kBallRadius, 0.05);
}

TEST_F(Duel, ALeaverTakesEverythingAndTheNextInTheSlotInheritsNoCredit) {
  game_.place(crate_, {kEdge - 2, 0.5, 0});
  place_ball(0, kEdge - 5, 0);
  throw_east(0);
  game_.run(8);
  ASSERT_TRUE(find<Touch>(game_.world(), crate_.value));
  game_.leave(0);
  EXPECT_TRUE(game_.all<Shot>().empty());
  EXPECT_EQ(game_.all<Ball>().size(), 1U);
  game_.join(0);
  game_.run(60);
  ASSERT_TRUE(find<Lost>(game_.world(), crate_.value));
  EXPECT_EQ(game_.player(0).score, 0U);
}

TEST_F(Duel, TheLeaderWinsTheRoundAndTheNextStartsAfresh) {
  game_.place(crate_, {kEdge - 2, 0.5, 0});
  place_ball(1, kEdge - 5, 0);
  throw_east(1);
  game_.run(get<Round>(game_.world(), 0).ends_at + 1 - game_.world().tick());
  ASSERT_EQ(game_.heard<RoundOver>().size(), 1U);
  EXPECT_EQ(game_.heard<RoundOver>()[0].winner, 1U);

  game_.run(kBreakTicks);
  EXPECT_EQ(get<Round>(game_.world(), 0).number, 2U);
  EXPECT_EQ(game_.player(1).score, 0U);
  EXPECT_EQ(game_.player(1).wins, 1U);
  const Position home = crate_homes()[get<Crate>(game_.world(), crate_.value).home].position;
  EXPECT_LT(length(game_.world().body(crate_)->position - home), 0.05);
}

TEST(ArenaCredit, TravelsThroughCratesThatTheShotNeverTouched) {
  StagedMatch game;
  game.join(0);
  const BodyId first = game.all<Crate>()[0];
  const BodyId second = game.all<Crate>()[3];
  game.place(first, {kEdge - 2.5, 0.5, 9});
  game.place(second, {kEdge - 1.2, 0.5, 9});
  game.edit([&](World& world) {
    put(world, first.value, Touch{0, world.tick()}).expect();
    world.set_velocity(first, {12, 0, 0}, {}).expect();
  });
  game.run(10);
  ASSERT_TRUE(find<Touch>(game.world(), second.value));
  EXPECT_EQ(get<Touch>(game.world(), second.value).player, 0U);
}

}  // namespace
}  // namespace retick::arena
