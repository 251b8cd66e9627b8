// Clients playing in a Room, on a virtual clock.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/net/network.hpp"

namespace retick::test {
namespace {

using enum EventStage;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::vector<EventStage> stages(const Peer& peer, EventId type) {
  std::vector<EventStage> heard;
  for (const HeardEvent& event : peer.heard) {
    if (event.event.type == type) {
      heard.push_back(event.stage);
    }
  }
  return heard;
}

/// With nobody else playing, a guess is wrong only if an input of its own was late.
void expect_inputs_on_time(Network& net, Peer& peer) {
  peer.before_frame = wander(1, 1);
  const std::uint64_t rollbacks = peer.client.stats().rollbacks;
  net.run(2s);
  EXPECT_EQ(peer.client.stats().rollbacks, rollbacks);
  EXPECT_TRUE(in_step(net, peer));
  EXPECT_LE(peer.client.stats().prediction_depth,
            ticks_in(peer.round_trip + peer.frame_time, 60) + 4);
}

// Case N3.
TEST(Client, WrongGuessesCauseManyRollbacksAndNoFalseAlarm) {
  Network net;
  const PeerDef far{.round_trip = 240ms, .client = {.input_delay = {.most = {}}}};
  Peer& ann = net.join(far);
  Peer& bob = net.join(far);
  ann.before_frame = wander(1, 3);
  bob.before_frame = wander(2, 3);
  net.run(51s);
  EXPECT_TRUE(net.mismatches.empty());
  for (const Peer* peer : {&ann, &bob}) {
    const ClientStats stats = peer->client.stats();
    EXPECT_GT(stats.confirmed_ticks, 3000);
    EXPECT_GT(stats.rollbacks, 900);
    EXPECT_EQ(stats.desyncs, 0);
    EXPECT_NEAR(stats.round_trip / 1ms, 240, 3);
  }
}

// Case N2.
TEST(Client, OneFlippedBitIsReportedForThatClientAloneAndHealed) {
  Backdoor backdoor{.glitch_at = 499};
  Network net;
  Peer& ann = net.join();
  Peer& bob = net.join({.game = {.backdoor = &backdoor}});
  ann.before_frame = wander(1, 10);
  ASSERT_TRUE(net.run_until([&] { return !net.mismatches.empty(); }));
  EXPECT_LT(net.tick(), 500 + 120);
  backdoor.glitch_at.reset();
  net.run(1s);
  EXPECT_THAT(net.mismatches, ElementsAre(Pair(bob.id, 500)));
  EXPECT_EQ(ann.client.stats().desyncs, 0);
  EXPECT_EQ(bob.client.stats().desyncs, 1);
  EXPECT_TRUE(in_step(net, bob));
  EXPECT_EQ(bob.player(), PlayerId{1});
  EXPECT_THAT(net.reports,
              ElementsAre(testing::ContainsRegex("^tick 500: record .motion .*field position")));
}

TEST(Client, OneThatNeverAgreesIsStoppedAfterThreeResyncs) {
  Backdoor backdoor;
  Network net;
  Peer& ann = net.join({.game = {.backdoor = &backdoor}});
  backdoor.glitch_at = 100;  // The cached snapshot is older, so each resync meets it again.
  net.run(4s);
  EXPECT_EQ(ann.client.stats().desyncs, 4);
  EXPECT_THAT(ann.client.close_reason().value().reason, HasSubstr("3 resyncs in a minute"));
}

// Case S4.
TEST(Client, APredictedProjectileKeepsItsIdAndPathThroughRollbacksAndIsHeardOnce) {
  const auto flight = [](bool disturbed) {
    Network net;
    Peer& ann = net.join();
    Peer& bob = net.join();
    bob.before_frame = disturbed ? wander(2, 1) : nullptr;
    ann.before_frame = [](Peer& peer) { peer.hold({.fire = peer.client.match().tick() >= 200}); };
    std::map<Tick, std::pair<BodyId, Position>> path;
    net.run_until([&] {
      const Match& match = ann.client.match();
      if (const BodyId pellet = marble_of(match, ann.player()).pellet) {
        path[match.tick()] = {pellet, match.world().body(pellet)->position};
      }
      return match.tick() >= 230;
    });
    EXPECT_EQ(ann.client.stats().rollbacks > 100, disturbed);
    std::erase_if(ann.heard, [&](const HeardEvent& heard) {
      return BodyId{heard.event.subject}.spawner() != spawner_of(ann.player());
    });
    EXPECT_THAT(stages(ann, kShot), ElementsAre(Predicted, Confirmed));
    return path;
  };
  const auto undisturbed = flight(false);
  EXPECT_GT(undisturbed.size(), 25);
  EXPECT_EQ(flight(true), undisturbed);
}

TEST(Client, AnEventThatOnlyTheGuessHadIsCancelled) {
  Network net;
  Peer& ann = net.join();
  Peer& bob = net.join();
  net.run(2s);
  bob.hold({.jam = true});
  net.run(50ms);
  ann.hold({.fire = true});
  net.run(1s);
  EXPECT_THAT(stages(ann, kShot), ElementsAre(Predicted, Cancelled));
  EXPECT_THAT(stages(bob, kShot), ElementsAre());
}

TEST(Client, AShotThatALateInputMovesIsStillHeardOnce) {
  Network net;
  Peer& ann = net.join();
  Peer& bob = net.join();
  net.run(2s);
  ann.frozen = true;
  ann.hold({.fire = true});
  ann.hold({});
  net.run(150ms);
  ann.frozen = false;
  net.run(1s);
  ASSERT_THAT(stages(ann, kShot), ElementsAre(Predicted, Confirmed));
  EXPECT_GT(ann.heard[1].tick, ann.heard[0].tick);
  EXPECT_THAT(stages(bob, kShot), ElementsAre(Predicted, Confirmed));
}

TEST(Client, CommandsArePredictedAtOnceAndAppliedOnceInOrderAcrossAResync) {
  Backdoor backdoor{.glitch_at = 150};
  Network net;
  Peer& ann = net.connect({.game = {.backdoor = &backdoor}});
  Bytes sent;
  for (std::uint8_t i = 0; i < 200; ++i) {
    ann.client.send_command(Bytes{i}).expect();
    sent.push_back(i);
    net.run(20ms);
    if (i == 80) {
      EXPECT_EQ(marble_of(ann.client.match(), ann.player()).commands, 81);
    }
    if (ann.client.stats().desyncs > 0) {
      backdoor.glitch_at.reset();
    }
  }
  net.run(1s);
  Bytes applied;
  Bytes heard;
  for (const Frame& frame : net.frames) {
    for (const Command& command : frame.commands) {
      applied.push_back(command.data[0]);
    }
  }
  for (const HeardEvent& event : ann.heard) {
    heard.insert(heard.end(), event.stage == Confirmed ? 1 : 0, event.event.value[0]);
  }
  EXPECT_EQ(ann.client.stats().desyncs, 1);
  EXPECT_EQ(applied, sent);
  EXPECT_EQ(heard, sent);
  EXPECT_EQ(marble_of(ann.client.match(), ann.player()).commands, 200);
}

TEST(Client, BadInputsAndCommandsAreRefusedAtTheCall) {
  Client client = *Client::create(make_marbles());
  EXPECT_FALSE(client.set_input(Bytes(3)));
  EXPECT_THAT(client.set_input(Bytes{0, 0, 2, 0}).error().message, HasSubstr("fire"));
  EXPECT_FALSE(client.send_command(Bytes(1025)));
  for (int i = 0; i < 256; ++i) {
    EXPECT_TRUE(client.send_command(Bytes(1024)));
  }
  EXPECT_EQ(client.send_command({}).error().code, ErrorCode::LimitReached);
}

TEST(Client, LateJoinersShareACachedSnapshotAndHearNothingOfThePast) {
  Network net({.noise_kib = 1000});
  Peer& ann = net.join();
  ann.before_frame = wander(1, 5);
  net.run(20s);
  const unsigned before = net.snapshots_taken;
  const Peer& bob = net.join();
  net.run(3s);
  ann.before_frame = nullptr;
  ann.hold({});
  net.run(500ms);
  const Peer& cat = net.join();
  net.run(200ms);
  EXPECT_EQ(net.snapshots_taken, before + 1);
  EXPECT_TRUE(in_step(net, bob) && in_step(net, cat));
  EXPECT_LT(cat.client.stats().confirmed_ticks, 400) << "not from tick 0";
  EXPECT_FALSE(bob.heard.empty());
  EXPECT_TRUE(cat.heard.empty());

  ann.client.close();
  net.run(1s);
  EXPECT_THAT(cat.client.match().players(), ElementsAre(PlayerId{1}, PlayerId{2}));
}

TEST(Client, ItRunsJustFarEnoughAheadAsTheLinkChanges) {
  Network net;
  Peer& ann = net.join({.round_trip = 40ms});
  for (const Duration round_trip : {40ms, 110ms, 600ms, 0ms}) {
    SCOPED_TRACE(round_trip.count());
    ann.round_trip = round_trip;
    net.run(5s);
    expect_inputs_on_time(net, ann);
  }
}

TEST(Client, ItIsBackInStepSoonAfterTheLinkOrTheRoomStalls) {
  Network net;
  Peer& ann = net.join();
  ann.before_frame = wander(1, 1);
  ann.frozen = true;
  net.run(8s);
  EXPECT_EQ(ann.client.stats().prediction_depth, 64);
  ann.frozen = false;
  net.run(3s);
  expect_inputs_on_time(net, ann);

  net.room_delay = 5s;
  net.run(1s);
  net.room_delay = {};
  net.run(10s);
  expect_inputs_on_time(net, ann);
}

TEST(Client, AtEightFramesASecondItsInputsAreStillInTime) {
  Network net;
  Peer& ann = net.join({.frame_time = 125ms});
  net.run(5s);
  expect_inputs_on_time(net, ann);
}

TEST(Client, TheDrawnTimeMovesEvenlyAndTheLastStepIsAnnouncedOnce) {
  std::vector<Tick> announced;
  const ClientDef def{.before_last_step = [&](const Match& m) { announced.push_back(m.tick()); }};
  Network net;
  Peer& ann = net.join({.frame_time = 7ms, .client = def});
  net.join().before_frame = wander(2, 1);
  net.run(1s);
  announced.clear();
  std::optional<double> drawn;
  ann.before_frame = [&](Peer& peer) {
    const Tick tick = peer.client.match().tick();
    const double now = tick + static_cast<double>(peer.client.tick_fraction());
    if (drawn) {
      EXPECT_NEAR(now - *drawn, 0.42, 0.42 * 0.051);
      EXPECT_LE(announced.size(), 1);
      EXPECT_TRUE(announced.empty() ? tick == std::floor(*drawn) : announced[0] == tick - 1);
    }
    drawn = now;
    announced.clear();
  };
  net.run(3s);
}

TEST(Client, ARollbackIsTimedAndSolvesOnlyTheBodiesThatTheWrongGuessMoved) {
  Backdoor backdoor;
  Network net({.crates = 3});
  Peer& ann = net.join({.game = {.backdoor = &backdoor},
                        .client = {.clock = [&] { return 5us * backdoor.ticks_run; }}});
  Peer& bob = net.join();
  ann.hold({.z = -100});
  net.run(2s);
  const std::uint64_t rollbacks = ann.client.stats().rollbacks;
  bob.hold({.z = -100});
  net.run(1s);
  const ClientStats stats = ann.client.stats();
  EXPECT_EQ(stats.rollbacks, rollbacks + 1);
  EXPECT_NEAR(stats.rollback_ticks, stats.prediction_depth, 1);
  EXPECT_NEAR(stats.rollback_time / 5us, stats.rollback_ticks, 2);
  EXPECT_THAT(ann.client.resolved_bodies(),
              ElementsAre(marble_of(ann.client.match(), bob.player()).body));
}

TEST(Client, CulledPredictionLeavesFarBodiesAloneAndNeverTouchesAConfirmedTick) {
  Network net;
  Peer& ann = net.join({.game = {.focus_radius = 4}});
  Peer& bob = net.join();
  ann.before_frame = wander(1, 3);
  bob.before_frame = wander(2, 3);
  net.run(10s);
  const ClientStats stats = ann.client.stats();
  EXPECT_EQ(ann.client.match().world().exact_tick(), stats.confirmed_tick);
  EXPECT_GT(stats.prediction_depth, 5);
  EXPECT_EQ(stats.desyncs, 0);
  EXPECT_TRUE(in_step(net, ann));
}

TEST(Client, AFullHistoryShortensThePredictionButNotTheInputs) {
  Tick announced = 0;
  const ClientDef tiny{.prediction = {.ticks = 64, .bytes = 1},
                       .before_last_step = [&](const Match& m) { announced = m.tick(); }};
  Network net;
  Peer& ann = net.join({.round_trip = 400ms, .client = tiny});
  Peer& bob = net.join({.round_trip = 400ms});
  net.run(3s);
  const Tick pressed_at = bob.client.match().tick();
  ann.hold({.fire = true});
  net.run_until(
      [&] {
        EXPECT_EQ(ann.client.stats().prediction_depth, 1);
        EXPECT_EQ(announced + 1, ann.client.match().tick());
        return testing::Test::HasFailure();
      },
      2s);
  const auto delay = static_cast<Tick>(ticks_in(bob.client.stats().input_delay, 60));
  EXPECT_GT(bob.client.stats().prediction_depth + delay, 24);
  EXPECT_TRUE(in_step(net, ann));
  EXPECT_EQ(net.input(pressed_at + delay + 2, ann.player()), MarblesInput{.fire = true}.bytes());
}

TEST(Client, RulesThatFailOnAGuessOnlySuspendThePrediction) {
  Backdoor backdoor{.fail_at = 200};
  Network net;
  Peer& ann = net.join({.game = {.backdoor = &backdoor}});
  ASSERT_TRUE(net.run_until([&] { return ann.client.stats().confirmed_tick >= 198; }));
  EXPECT_EQ(ann.client.match().tick(), 200);
  backdoor.fail_at.reset();
  net.run(1s);
  EXPECT_TRUE(in_step(net, ann));
  EXPECT_EQ(ann.client.stats().desyncs, 0);
}

TEST(Client, EightPlayersCostEachUnderSixKilobytesASecond) {
  Network net;
  Peer* last = nullptr;
  for (std::uint32_t i = 0; i < 8; ++i) {
    last = &net.join();
    last->before_frame = wander(i, 1);
  }
  std::size_t bytes = 0;
  last->tamper_downward = [&](Bytes& message) { bytes += message.size() + 2; };  // The framing.
  net.run(3s);
  EXPECT_GT(bytes, 3 * 60 * 8 * 4);
  EXPECT_LT(bytes, 3 * 6000);
}

TEST(Client, AnotherVersionOfTheGameIsToldSo) {
  Network net;
  const Peer& ann = net.connect({.game = {.version = 2}});
  net.run(1s);
  EXPECT_EQ(ann.client.close_reason().value().code, CloseCode::Incompatible);
}

void mutate(Bytes& message, std::minstd_rand& random) {
  const std::size_t at = random() % message.size();
  switch (random() % 4) {
    case 0:
      message.resize(at);
      break;
    case 1:
      message[at] ^= 1U << random() % 8;
      break;
    case 2:
      message[0] = random() % 9;
      break;
    default:
      std::generate(message.begin() + static_cast<std::ptrdiff_t>(at), message.end(),
                    std::ref(random));
  }
}

TEST(Client, MutatedMessagesInEitherDirectionHarmNobodyElse) {
  std::minstd_rand random(2);
  const auto now_and_then = [&](Bytes& message) {
    if (random() % 6 == 0) {
      mutate(message, random);
    }
  };
  Network net({.crates = 1});
  const Peer& bystander = net.join();
  int closed = 0;
  for (int round = 0; round < 120; ++round) {
    SCOPED_TRACE(round);
    Peer& peer = net.connect({.round_trip = 2ms});
    auto& tamper = round % 2 == 0 ? peer.tamper_upward : peer.tamper_downward;
    // Half of them get as far as playing first.
    net.run(round % 4 < 2 ? 0ms : 80ms);
    tamper = now_and_then;
    peer.before_frame = [](Peer& p) { p.client.send_command({}).expect(); };
    if (net.run_until([&] { return peer.client.close_reason().has_value(); }, 400ms)) {
      EXPECT_NE(peer.client.close_reason().value().reason, "");
      ++closed;
    }
    peer.client.close();
    peer.before_frame = nullptr;
    ASSERT_TRUE(in_step(net, bystander));
  }
  EXPECT_GT(closed, 80);
  EXPECT_EQ(bystander.client.stats().desyncs, 0);
}

}  // namespace
}  // namespace retick::test
