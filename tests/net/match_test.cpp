// Match: frames, players, events and rolling back.
#include <gmock/gmock.h>

#include <random>

#include "protocol/inputs.hpp"
#include "tests/net/marbles.hpp"

namespace retick::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr PlayerId kAnn{0};
constexpr PlayerId kBob{5};

Match two_players(const MarblesDef& def = {}) {
  Match match = *Match::create(make_marbles(def), {.history = {.ticks = 64}});
  match.advance({.joins = {{kBob}, {kAnn}}}).expect();
  return match;
}

Frame inputs(const MarblesInput& ann, const MarblesInput& bob = {}) {
  Frame frame;
  protocol::put_input(frame, kAnn, ann.bytes());
  protocol::put_input(frame, kBob, bob.bytes());
  return frame;
}

std::vector<Event> events_of(const Match& match) {
  std::vector<Event> events;
  match.events(events);
  return events;
}

TEST(Match, AFrameThatDoesNotFitIsRefusedByNameAndChangesNothing) {
  Match match = two_players();
  const Bytes before = match.save();
  const std::vector<std::pair<Frame, std::string>> cases{
      {{.leaves = {PlayerId{1}}}, "player 1 leaves but is not in the match"},
      {{.leaves = {kAnn, kAnn}}, "player 0 leaves but"},
      {{.joins = {{PlayerId{1}}, {kBob}}}, "player 5 joins but is already"},
      {{.joins = {{PlayerId{8}}}}, "has 8 slots"},
      {{.leaves = {kAnn}, .commands = {{kAnn}}}, "player 0 sends a command"},
      {{.inputs = Bytes(3)}, "3 bytes of input"},
      {{.inputs = Bytes(36)}, "36 bytes of input"},
      {{.inputs = {0, 0, 2, 0}}, "fire"},
  };
  for (const auto& [frame, cause] : cases) {
    EXPECT_THAT(match.advance(frame).error().message, HasSubstr(cause));
    EXPECT_EQ(match.save(), before);
  }
  EXPECT_FALSE(match.advance(inputs({.x = 9}), {.focus = Focus{.radius = -1}}));
  EXPECT_EQ(match.save(), before);
  EXPECT_THAT(match.players(), ElementsAre(kAnn, kBob));
}

TEST(Match, EventsAreSortedLastOneFrameAndAreSavedAndRolledBack) {
  Match match = two_players();
  Frame frame = inputs({.fire = true});
  frame.commands = {{kBob, {3}}, {kAnn, {9}}, {kAnn, {2}}, {kAnn, {5}}};
  match.advance(frame).expect();
  const std::vector<Event> expected{{kShot, marble_of(match, kAnn).pellet.value},
                                    {kSaid, 0, {9}},
                                    {kSaid, 0, {2}},
                                    {kSaid, 0, {5}},
                                    {kSaid, 5, {3}}};
  EXPECT_EQ(events_of(match), expected);

  Match copy = *Match::create(make_marbles());
  copy.load(match.save()).expect();
  EXPECT_EQ(events_of(copy), expected);
  EXPECT_THAT(copy.players(), ElementsAre(kAnn, kBob));

  match.advance({}).expect();
  EXPECT_TRUE(events_of(match).empty());
  match.rewind(2).expect();
  EXPECT_EQ(events_of(match), expected);
}

TEST(Match, TheRulesRunAgainOnlyFromTheFirstFrameThatDiffers) {
  Backdoor backdoor;
  Match match = two_players({.backdoor = &backdoor});
  const auto run = [&](Tick changed) {
    backdoor.ticks_run = 0;
    while (match.tick() < 11) {
      match.advance(inputs({.x = 50, .fire = match.tick() == changed})).expect();
    }
    match.rewind(1).expect();
    return backdoor.ticks_run;
  };
  EXPECT_EQ(run(99), 10);
  EXPECT_EQ(run(99), 0);
  EXPECT_EQ(run(7), 4);
}

TEST(Match, RandomRollbacksOverJoinsAndLeavesEqualAStraightRun) {
  std::minstd_rand random(1);
  const auto random_frame = [&](const Match& match) {
    Frame frame =
        inputs({.x = static_cast<std::int8_t>(random() % 100), .fire = random() % 4 == 0});
    if (random() % 5 == 0) {
      const bool present = match.players().size() == 2;
      frame.leaves.assign(present ? 1 : 0, kBob);
      frame.joins.assign(!present || random() % 2 == 0 ? 1 : 0, {kBob});
    }
    return frame;
  };
  Match match = two_players();
  std::vector<Frame> log(1);
  while (log.size() < 300) {
    match.rewind(std::max<Tick>(match.tick(), 9) - 8).expect();
    for (log.emplace_back(); match.tick() < log.size();) {
      Frame& frame = log[match.tick()];
      if (random() % 10 == 0 || !match.advance(frame)) {
        frame = random_frame(match);
        match.advance(frame).expect();
      }
    }
  }
  Match straight = two_players();
  while (straight.tick() < log.size()) {
    straight.advance(log[straight.tick()]).expect();
  }
  EXPECT_EQ(match.save(), straight.save());
}

TEST(Match, AfterTheRulesFailOnlyARewindMakesItUsable) {
  Match match = two_players();
  const Bytes before = match.save();
  const Status failed = match.advance({.leaves = {kBob}, .commands = {{kAnn, {kPoison}}}});
  EXPECT_EQ(failed.error().code, ErrorCode::RulesFailed);
  EXPECT_EQ(failed.error().message, "the rules' command failed at tick 1: poisoned");
  EXPECT_FALSE(match.advance({}));
  match.rewind(1).expect();
  EXPECT_EQ(match.save(), before);
  EXPECT_THAT(match.players(), ElementsAre(kAnn, kBob));
  EXPECT_TRUE(match.advance({}));
}

TEST(Match, TheContentHashCoversEachPartOfTheDefinition) {
  const GameDef game = make_marbles()->def();
  for (void (*change)(GameDef&) : std::initializer_list<void (*)(GameDef&)>{
           [](GameDef& g) { g.name += "s"; }, [](GameDef& g) { ++g.version; },
           [](GameDef& g) { ++g.tick_rate; }, [](GameDef& g) { ++g.max_players; },
           [](GameDef& g) { g.settings.gravity.y = -1; }, [](GameDef& g) { g.input = {}; },
           [](GameDef& g) { g.components[0].scope = ComponentScope::Body; },
           [](GameDef& g) { g.events[0].name = "fired"; }}) {
    GameDef changed = game;
    change(changed);
    EXPECT_NE(content_hash(changed), content_hash(game));
  }
}

TEST(Match, ABadDefinitionIsRefusedByName) {
  EXPECT_THAT(Match::create(make_marbles({.max_players = 0})).error().message,
              HasSubstr("max_players"));
  EXPECT_FALSE(Match::create(nullptr));
}

// Case S4.
TEST(Match, ARollbackAcrossASpawnKeepsOneProjectileWithItsIdAndPosition) {
  const auto run = [](Match& match, Tick bob_known_from, Tick bob_turns_at) {
    while (match.tick() < 206) {
      const Tick tick = match.tick();
      const MarblesInput bob{.x = static_cast<std::int8_t>(tick >= bob_turns_at ? 100 : 0),
                             .fire = tick >= bob_known_from};
      match.advance(inputs({.fire = tick == 200}, bob)).expect();
    }
  };
  Match undisturbed = two_players();
  run(undisturbed, 999, 999);
  const BodyId pellet = marble_of(undisturbed, kAnn).pellet;
  ASSERT_NEAR(undisturbed.world().body(pellet)->position.z, -30 * 6 / 60.0, 1e-3);

  Match match = two_players();
  run(match, 999, 999);
  for (const Tick back_to : {197U, 203U}) {
    match.rewind(back_to).expect();
    run(match, 197, back_to == 203 ? 203 : 999);
    EXPECT_EQ(marble_of(match, kAnn).pellet, pellet);
    EXPECT_EQ(match.world().body(pellet)->position, undisturbed.world().body(pellet)->position);
    EXPECT_EQ(match.world().body_count(), undisturbed.world().body_count() + 1) << "Bob's own";
  }
}

}  // namespace
}  // namespace retick::test
