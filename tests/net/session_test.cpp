// Players who are cut off, look away, watch, or are slow, on a virtual clock.
#include <gmock/gmock.h>

#include <numeric>

#include "cli/netsim/netsim.hpp"
#include "server/room/token.hpp"
#include "tests/net/network.hpp"

namespace retick::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

bool back_in_step_within(Network& net, const Peer& peer, Duration limit) {
  const Tick before = net.tick();
  return net.run_until(
      [&] { return in_step(net, peer) && peer.client.stats().confirmed_tick > before; }, limit);
}

// Case N1.
TEST(Session, APlayerCutOffTenMinutesInComesBackToTheSameSlotFromASnapshot) {
  Network net({.crates = 1});
  const PeerDef idle{.frame_time = 250ms};
  std::array peers{&net.join(idle), &net.join(idle), &net.join(idle)};
  net.run(10min);
  for (std::uint32_t i = 0; i < peers.size(); ++i) {
    peers[i]->frame_time = 16'667us;
    peers[i]->before_frame = wander(i, 20);
  }
  Peer& bob = *peers[1];
  net.cut(bob);
  bob.frozen = true;
  net.run(8s);
  EXPECT_EQ(bob.client.status(), ClientStatus::Reconnecting);
  EXPECT_TRUE(in_step(net, *peers[0]) && in_step(net, *peers[2]));
  const std::uint64_t confirmed = bob.client.stats().confirmed_ticks;
  bob.frozen = false;
  EXPECT_TRUE(back_in_step_within(net, bob, 3s));
  EXPECT_EQ(bob.player(), PlayerId{1});
  EXPECT_LT(bob.client.stats().confirmed_ticks - confirmed, 400);
  EXPECT_EQ(bob.client.stats().resets, 0);
  EXPECT_TRUE(
      std::ranges::all_of(net.frames, [](const Frame& frame) { return frame.leaves.empty(); }));
}

// Case N4.
TEST(Session, AtEightFramesASecondLagLevelsOffAndIsGoneSoonAfter) {
  Network net({.crates = 1});
  Peer& slow = net.join({.frame_time = 125ms});
  Peer& quick = net.join();
  slow.before_frame = wander(1, 30);
  quick.before_frame = wander(2, 30);
  net.run(2s);
  net.run_until(
      [&] {
        EXPECT_TRUE(in_step(net, slow) && in_step(net, quick));
        EXPECT_LE(slow.client.stats().queued_frames, 9);
        return testing::Test::HasFailure();
      },
      60s);
  slow.frame_time = 16'667us;
  net.run(2s);
  EXPECT_TRUE(in_step(net, slow));
  EXPECT_NEAR(slow.client.stats().prediction_depth, quick.client.stats().prediction_depth, 1);
}

// Case N5.
TEST(Session, AHiddenTabKeepsItsSeatLetsGoOfItsKeysAndComesBack) {
  Network net({.crates = 1});
  Peer& ann = net.join();
  const Peer& bob = net.join();
  ann.hold({.x = 50});
  net.run(1s);
  ann.client.set_away(true);
  ann.frame_time = 1min;
  net.run(1s);
  const std::uint64_t received = ann.client.stats().bytes_received;
  net.run(89s);
  EXPECT_LT(ann.client.stats().bytes_received - received, 3000) << "probes, and no frames";
  EXPECT_EQ(net.room().info().players.at(0).presence, Presence::Away);
  EXPECT_TRUE(in_step(net, bob));
  ann.client.set_away(false);
  ann.frame_time = 16'667us;
  ann.next_frame_at = {};
  EXPECT_TRUE(back_in_step_within(net, ann, 3s));
  net.run(1s);
  EXPECT_EQ(ann.player(), PlayerId{0});
  EXPECT_EQ(net.input(net.tick() - 1, ann.player()), Bytes(4));
}

TEST(Session, CommandsInFlightAtACutAreAppliedOnceAndInOrder) {
  Network net({.crates = 0});
  Peer& ann = net.join();
  Bytes sent(200);
  std::iota(sent.begin(), sent.end(), 0);
  for (const std::uint8_t number : sent) {
    ann.client.send_command(Bytes{number}).expect();
    net.run(30ms);
    if (number % 45 == 44) {
      net.cut(ann);
    }
  }
  net.run(3s);
  Bytes applied;
  for (const Frame& frame : net.frames) {
    std::ranges::transform(frame.commands, std::back_inserter(applied),
                           [](const Command& c) { return c.data[0]; });
  }
  EXPECT_EQ(applied, sent);
  EXPECT_EQ(ann.client.stats().reconnects, 4);
}

TEST(Session, OnlyTheTokenTakesASeatOverAndItReplacesTheOldConnection) {
  Network net({.crates = 0});
  const Peer& ann = net.join();
  Bytes guess = ann.client.token();
  guess[15] ^= 1U;
  EXPECT_EQ(net.join({.client = {.token = guess}}).player(), PlayerId{1});
  EXPECT_EQ(net.join({.client = {.token = ann.client.token()}}).player(), PlayerId{0});
  EXPECT_EQ(ann.client.close_reason().value().code, CloseCode::Replaced);
}

TEST(Session, ANamedPlayerHasOneSeatAndATokenIsOfNoUseToAnotherName) {
  Network net({.crates = 0});
  const Peer& first = net.join({.admission = {"ann"}});
  EXPECT_EQ(net.join({.client = {.token = first.client.token()}, .admission = {"bob"}}).player(),
            PlayerId{1});
  EXPECT_EQ(net.join({.admission = {"ann"}}).player(), PlayerId{0});
  EXPECT_EQ(first.client.close_reason().value().code, CloseCode::Replaced);
}

// One of the reference test vectors has this key, and the bytes 0 to 7 as its message.
TEST(Token, IsSipHash) {
  RoomSecret key{};
  std::iota(key.begin(), key.end(), 0);
  const Bytes token = detail::make_token(key, 0x0706050403020100U / 2);
  EXPECT_THAT(std::span(token).first(8),
              ElementsAre(0x62, 0x24, 0x93, 0x9a, 0x79, 0xf5, 0xf5, 0x93));
}

TEST(Session, AfterTheGraceAPlayerJoinsAfreshAndIsToldSo) {
  Network net({.crates = 0}, {.reconnect_grace = 2s});
  Peer& ann = net.join();
  net.cut(ann);
  ann.frozen = true;
  net.run(3s);
  const Peer& bob = net.join();
  ann.frozen = false;
  ASSERT_TRUE(back_in_step_within(net, ann, 3s));
  EXPECT_EQ(bob.player(), PlayerId{0});
  EXPECT_EQ(ann.player(), PlayerId{1});
  EXPECT_EQ(ann.client.stats().resets, 1);
}

TEST(Session, ItGivesUpAfterAMinuteOfTrying) {
  Network net({.crates = 0});
  Peer& ann = net.join();
  ann.frozen = true;
  net.run(61s);
  EXPECT_EQ(ann.client.status(), ClientStatus::Reconnecting);
  net.run(1s);
  EXPECT_THAT(ann.client.close_reason().value().reason,
              HasSubstr("could not reconnect within 60 s"));
}

TEST(Session, ASpectatorTakesNoSlotNeverGuessesAndCannotPlay) {
  Network net({.max_players = 1});
  const MarblesDef game{.max_players = 1};
  net.join({.game = game}).before_frame = wander(1, 1);
  for (Peer* watcher : {&net.join({.game = game, .client = {.spectate = true}}),
                        &net.join({.game = game, .admission = {.may_play = false}})}) {
    net.run(2s);
    EXPECT_TRUE(watcher->client.spectating());
    EXPECT_FALSE(watcher->client.player());
    EXPECT_FALSE(watcher->client.send_command({}));
    EXPECT_EQ(watcher->client.stats().rollbacks, 0);
    EXPECT_NEAR(watcher->client.stats().confirmed_tick, net.tick(), 10);
  }
  EXPECT_EQ(net.room().info().spectators, 2);
}

TEST(Session, EverybodyHearsTheResultAndConfirmsTheLastTick) {
  Network net({.crates = 0});
  Peer& ann = net.join();
  const Peer& bob = net.join({.round_trip = 300ms});
  ann.client.send_command(Bytes{kFinish}).expect();
  net.run(2s);
  for (const Client* client : {&std::as_const(ann).client, &bob.client}) {
    EXPECT_EQ(client->close_reason().value().code, CloseCode::Finished);
    EXPECT_EQ(client->result(), R"({"winner":1})");
    EXPECT_EQ(client->stats().confirmed_tick, net.tick());
  }
}

TEST(Session, InputDelayTakesUpWhatALongRoundTripWouldAddToThePrediction) {
  for (const auto& [round_trip, delay] : {std::pair{60ms, 0ms}, {180ms, 50ms}, {500ms, 100ms}}) {
    Network net({.crates = 0});
    const Peer& ann = net.join({.round_trip = round_trip});
    net.run(8s);
    EXPECT_NEAR(ann.client.stats().input_delay / 1ms, delay / 1ms, 4);
    EXPECT_NEAR(ann.client.stats().prediction_depth, ticks_in(round_trip + 20ms - delay, 60) + 1,
                2);
  }
}

TEST(Session, ASlowDevicePredictsLessAndOneThatCannotConfirmLeaves) {
  for (const Duration tick_cost : {2ms, 20ms}) {
    Backdoor backdoor;
    Network net({.crates = 0});
    Peer& ann = net.join({.round_trip = 300ms,
                          .game = {.backdoor = &backdoor},
                          .client = {.clock = [&] { return tick_cost * backdoor.ticks_run; }}});
    net.join().before_frame = wander(1, 1);  // Right guesses would cost nothing.
    std::uint64_t run = backdoor.ticks_run;
    ann.before_frame = [&](Peer& peer) {
      peer.frame_time = std::max<Duration>(16'667us, tick_cost * (backdoor.ticks_run - run));
      run = backdoor.ticks_run;
    };
    net.run(20s);
    if (tick_cost == 2ms) {
      EXPECT_TRUE(in_step(net, ann));
      EXPECT_LE(ann.client.stats().prediction_depth, 4) << "8 ms of 2 ms ticks";
    } else {
      EXPECT_THAT(ann.client.close_reason().value().reason, HasSubstr("too slow"));
    }
  }
}

TEST(Session, ClientsFollowARoomThatOverruns) {
  Network net({.crates = 0});
  Peer& ann = net.join();
  net.room_delay = 33ms;
  net.run(10s);
  EXPECT_NEAR(ann.client.stats().room_speed, 0.5, 0.06);
  EXPECT_LT(ann.client.stats().prediction_depth, 16);
}

TEST(Netsim, SomeSeedsPassAndARunRepeatsExactly) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    EXPECT_EQ(netsim::run({seed, 20s}).failure, "");
  }
  const netsim::RunDef def{5, 10s, true};
  EXPECT_EQ(netsim::run(def).trace, netsim::run(def).trace);
}

}  // namespace
}  // namespace retick::test
