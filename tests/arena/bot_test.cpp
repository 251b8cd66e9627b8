// Whole matches of bots: they play well enough, and the rules hide no state.
#include <gtest/gtest.h>

#include <set>

#include "examples/arena/scoring.hpp"
#include "tests/arena/staged_match.hpp"

namespace retick::arena {
namespace {

Frame bot_frame(const Match& match) {
  Frame frame;
  for (const PlayerId player : match.players()) {
    const Bytes input = bot_input(match, player, index_of(player));
    frame.inputs.insert(frame.inputs.end(), input.begin(), input.end());
  }
  return frame;
}

void run_bots(StagedMatch& game, Tick ticks) {
  for (Tick tick = 0; tick < ticks; ++tick) {
    for (const PlayerId player : game.match().players()) {
      Input input;
      std::memcpy(&input, bot_input(game.match(), player, index_of(player)).data(), sizeof input);
      game.hold(index_of(player), input);
    }
    game.run(1);
  }
}

TEST(ArenaBot, IsNeutralForAPlayerWhoIsNotThere) {
  const Match match = *Match::create(make_rules());
  EXPECT_EQ(bot_input(match, PlayerId{3}, 1), Bytes(sizeof(Input)));
}

TEST(ArenaBot, AloneScoresAndSeldomFalls) {
  StagedMatch game;
  game.join(0);
  run_bots(game, 20 * kTickRate);
  EXPECT_GE(game.player(0).score, 15U);
  EXPECT_LE(game.heard<KnockedOut>().size(), 1U);
}

TEST(ArenaBot, EightAllScoreNoCrateIsLostForGoodAndNoTwoEventsShareAKey) {
  StagedMatch game;
  for (std::uint16_t slot = 0; slot < kMaxPlayers; ++slot) {
    game.join(slot);
  }
  run_bots(game, 15 * kTickRate);

  std::set<std::uint32_t> scorers;
  for (const Scored& scored : game.heard<Scored>()) {
    scorers.insert(scored.player);
  }
  EXPECT_EQ(scorers.size(), kMaxPlayers);
  ASSERT_EQ(game.all<Crate>().size(), 300U);
  for (const BodyId crate : game.all<Crate>()) {
    ASSERT_GT(game.world().body(crate)->position.y, -32);
  }
  std::set<std::pair<EventId, std::uint64_t>> keys;
  for (const Event& event : game.events()) {
    ASSERT_TRUE(keys.emplace(event.type, event.subject).second);
  }
}

TEST(ArenaState, FreshRulesContinueFromASnapshotAndARollbackBitForBit) {
  Match original = *Match::create(make_rules());
  original.advance({.joins = {{PlayerId{0}}, {PlayerId{1}}, {PlayerId{2}}}}).expect();
  Match copy = *Match::create(make_rules());
  while (original.tick() < 360) {
    if (original.tick() % 60 == 1) {
      copy = *Match::create(make_rules(), {.history = {.ticks = 4}});
      copy.load(original.save()).expect();
    }
    const Frame frame = bot_frame(original);
    copy.advance({}).expect();  // A wrong guess.
    copy.rewind(original.tick()).expect();
    copy.advance(frame).expect();
    original.advance(frame).expect();
    ASSERT_EQ(copy.hash(), original.hash()) << "tick " << original.tick();
  }
}

}  // namespace
}  // namespace retick::arena
