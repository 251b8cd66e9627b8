// Room, spoken to message by message.
#include "server/room/room.hpp"

#include <gmock/gmock.h>

#include <map>

#include "protocol/messages.hpp"
#include "protocol/text.hpp"
#include "protocol/zlib.hpp"
#include "tests/net/marbles.hpp"

namespace retick::test {
namespace {

using namespace std::chrono_literals;
using namespace protocol;
using testing::ElementsAre;
using testing::HasSubstr;

class RoomTest : public testing::Test, public RoomObserver {
 protected:
  void open(const MarblesDef& game = {}, const Limits& limits = {}) {
    room_ = *Room::create(make_marbles(game), {.limits = limits, .observer = this}, now_);
  }

  void SetUp() override { open(); }

  Hello hello() { return {.content_hash = content_hash(room_->match().rules().def())}; }

  ConnectionId connect() {
    const auto id = static_cast<ConnectionId>(connections_++);
    room_->connect(id, {}, now_);
    serve();
    return id;
  }

  ConnectionId greet() {
    const ConnectionId id = connect();
    send(id, hello());
    return id;
  }

  ConnectionId join() {
    const ConnectionId id = greet();
    send(id, Ready{});
    seal();
    return id;
  }

  void send(ConnectionId from, const ClientMessage& message) { send_bytes(from, encode(message)); }

  void send_bytes(ConnectionId from, const Bytes& message) {
    room_->receive(from, message, now_);
    serve();
  }

  void send_input(ConnectionId from, Tick tick, const MarblesInput& input) {
    send(from, Inputs{tick, 1, input.bytes()});
  }

  /// The last of them.
  Frame seal(int ticks = 1) {
    for (; ticks > 0; --ticks) {
      now_ = room_->next_tick_at();
      room_->advance_to(now_);
      serve();
    }
    return frame_;
  }

  Tick tick() { return room_->match().tick(); }

  /// Such as "4000 malformed message: it is empty"; "open" if it is not closed.
  std::string fate(ConnectionId id) { return closed_.contains(id) ? closed_[id] : "open"; }

  Time now_{};
  std::optional<Room> room_;
  std::map<ConnectionId, std::size_t> bytes_sent_;

 private:
  void sealed(const Frame& frame, const Match& /*match*/) override { frame_ = frame; }

  void serve() {
    if (const std::optional<Bytes> snapshot = room_->take_snapshot()) {
      room_->deflated(deflate_bytes(*snapshot), now_);
    }
    for (const Outgoing& outgoing : room_->take_outgoing()) {
      EXPECT_FALSE(closed_.contains(outgoing.to));
      if (const auto* close = std::get_if<Close>(&outgoing.what)) {
        closed_[outgoing.to] = std::to_string(static_cast<int>(close->code)) + " " + close->reason;
      } else {
        bytes_sent_[outgoing.to] += std::get<SharedBytes>(outgoing.what)->size();
      }
    }
  }

  std::uint64_t connections_ = 0;
  std::map<ConnectionId, std::string> closed_;
  Frame frame_;
};

TEST_F(RoomTest, AMissingInputRepeatsForHalfASecondAndThenTurnsNeutral) {
  const ConnectionId ann = join();
  send_input(ann, tick() + 1, {.x = 5});
  EXPECT_EQ(seal().inputs, Bytes{});
  EXPECT_EQ(seal().inputs, MarblesInput{.x = 5}.bytes());
  EXPECT_EQ(seal(30).inputs, MarblesInput{.x = 5}.bytes());
  EXPECT_EQ(seal().inputs, Bytes{});
}

TEST_F(RoomTest, LateInputsMergeIntoTheNextFrameAndAShortPressIsNotLost) {
  const ConnectionId ann = join();
  seal(10);
  send_input(ann, tick() - 3, {.x = 1, .fire = true});
  send_input(ann, tick() - 2, {.x = 2});
  EXPECT_EQ(seal().inputs, (MarblesInput{.x = 2, .fire = true}.bytes()));
  EXPECT_EQ(seal().inputs, MarblesInput{.x = 2}.bytes());

  send_input(ann, tick() - 1, {.x = 3, .jam = true});
  send_input(ann, tick(), {.x = 4});
  EXPECT_EQ(seal().inputs, (MarblesInput{.x = 4, .jam = true}.bytes()));
}

TEST_F(RoomTest, AnInputOverASecondLateIsDropped) {
  const ConnectionId ann = join();
  seal(100);
  send_input(ann, tick() - 61, {.fire = true});
  send_input(ann, tick() - 60, {.x = 1});
  EXPECT_EQ(seal().inputs, MarblesInput{.x = 1}.bytes());
}

TEST_F(RoomTest, ACommandWaitsForItsTickAndARepeatIsIgnored) {
  const ConnectionId ann = join();
  send(ann, NumberedCommand{0, tick() + 1, {7}});
  send(ann, NumberedCommand{0, tick() + 1, {7}});
  send(ann, NumberedCommand{1, 0, {8}});
  EXPECT_TRUE(seal().commands.empty());
  EXPECT_THAT(seal().commands, ElementsAre(Command{PlayerId{0}, {7}}, Command{PlayerId{0}, {8}}));
  EXPECT_TRUE(seal().commands.empty());
}

TEST_F(RoomTest, CommandsAreAdmittedInTurnWithinTheTicksBudgets) {
  const ConnectionId ann = join();
  const ConnectionId bob = join();
  for (std::uint32_t number = 0; number < 40; ++number) {
    send(ann, NumberedCommand{number, 0, Bytes(1024)});
  }
  send(bob, NumberedCommand{0, 0, Bytes(1024)});
  const Frame frame = seal();
  EXPECT_EQ(frame.commands.size(), 32);
  EXPECT_EQ(frame.commands[1].player, PlayerId{1});
  EXPECT_EQ(seal().commands.size(), 9);

  for (std::uint32_t number = 1; number <= 65; ++number) {
    send(bob, NumberedCommand{number, 0, {1}});
  }
  EXPECT_EQ(seal().commands.size(), 64);
  EXPECT_EQ(seal().commands.size(), 1);
}

TEST_F(RoomTest, TheHandshakeNamesWhatDiffers) {
  const auto greet_with = [&](auto change) {
    Hello message = hello();
    change(message);
    const ConnectionId id = connect();
    send(id, message);
    return fate(id);
  };
  EXPECT_THAT(greet_with([](Hello& h) { h.protocol_version = 99; }),
              HasSubstr("4001 the client has protocol version 99"));
  EXPECT_THAT(greet_with([](Hello& h) { h.simulation_version = 0; }),
              HasSubstr("4001 the client has simulation version 0"));
  EXPECT_THAT(greet_with([](Hello& h) { ++h.content_hash; }), HasSubstr("marbles version 1"));
  EXPECT_EQ(greet_with([](Hello& h) { h.join_data.resize(1024); }), "open");
  EXPECT_THAT(greet_with([](Hello& h) { h.join_data.resize(1025); }), HasSubstr("limit of 1024"));
}

TEST_F(RoomTest, AMessageThatMakesNoSenseClosesThatConnectionWithItsCause) {
  const ConnectionId bystander = join();
  const std::vector<std::pair<Bytes, std::string>> cases{
      {{}, "4000 malformed message: it is empty"},
      {{99, 0, 0}, "unknown kind 99"},
      {{2}, "not a valid Inputs"},
      {Bytes(65'537), "4003 a message of 65537 bytes passes the limit of 65536"},
      {encode(hello()), "a second Hello"},
      {encode(Ready{}), "a second Ready"},
      {encode(Inputs{1, 2, Bytes(4)}), "4 bytes are not 2 inputs"},
      {encode(Inputs{1, 1, {128, 0, 0, 0}}), "move"},
      {encode(Inputs{0xFFFFFFFF, 2, Bytes(8)}), "input lead"},
      {encode(NumberedCommand{1, 0, {}}), "command 1 comes before 0"},
      {encode(NumberedCommand{0, 0, Bytes(1025)}), "limit of 1024"},
      {encode(Ack{1U << 30U}), "an Ack of"},
      {encode(Mismatch{9999}), "a tick that was not sent"},
  };
  for (const auto& [message, cause] : cases) {
    const ConnectionId id = join();
    send_bytes(id, message);
    EXPECT_THAT(fate(id), HasSubstr(cause));
    EXPECT_THAT(seal().leaves, ElementsAre(PlayerId{1}));
  }
  EXPECT_EQ(fate(bystander), "open");
}

TEST_F(RoomTest, MessagesOutOfTurnAreRefused) {
  const ConnectionId silent = connect();
  send(silent, Ping{});
  EXPECT_THAT(fate(silent), HasSubstr("must be a Hello"));
  const ConnectionId hasty = greet();
  send_input(hasty, 0, {});
  EXPECT_THAT(fate(hasty), HasSubstr("before the join"));
  const ConnectionId muddled = join();
  send_input(muddled, 5, {});
  send_input(muddled, 5, {});
  EXPECT_THAT(fate(muddled), HasSubstr("tick 5 comes after"));
}

TEST_F(RoomTest, TheLimitsOnLeadRateAndQueuedCommandsHoldExactly) {
  const auto expect_limit = [&](const auto& last_allowed, const auto& one_more, const char* cause) {
    const ConnectionId id = join();
    last_allowed(id);
    EXPECT_EQ(fate(id), "open");
    one_more(id);
    EXPECT_THAT(fate(id), HasSubstr(cause));
  };
  expect_limit([&](auto id) { send_input(id, tick() + 120, {}); },
               [&](auto id) { send_input(id, tick() + 121, {}); }, "limit of 120");
  expect_limit(
      [&](auto id) {
        for (int i = 0; i < 2000; ++i) {
          send(id, Ping{});
        }
      },
      [&](auto id) { send(id, Ping{}); }, "4003 more than 500 messages a second");
  expect_limit(
      [&](auto id) {
        for (std::uint32_t i = 0; i < 256; ++i) {
          send(id, NumberedCommand{i});
        }
      },
      [&](auto id) { send(id, NumberedCommand{256}); }, "more than 256 commands");
}

TEST_F(RoomTest, TheLimitsOnSizesHoldExactly) {
  const auto fate_of = [&](const Bytes& message) {
    const ConnectionId id = join();
    send_bytes(id, message);
    const std::string outcome = fate(id);
    room_->disconnect(id, CloseCode::Left, now_);
    seal(2);
    return outcome;
  };
  Bytes padded = encode(Ping{});
  padded.resize(65'536);
  EXPECT_EQ(fate_of(padded), "open");
  padded.push_back(0);
  EXPECT_THAT(fate_of(padded), HasSubstr("limit of 65536"));
  EXPECT_EQ(fate_of(encode(NumberedCommand{0, 0, Bytes(1024)})), "open");
  EXPECT_THAT(fate_of(encode(NumberedCommand{0, 0, Bytes(1025)})), HasSubstr("limit of 1024"));
  EXPECT_EQ(fate_of(encode(Mismatch{1, 64U << 20U})), "open");
  EXPECT_THAT(fate_of(encode(Mismatch{1, (64U << 20U) + 1})), HasSubstr("limit of 67108864"));

  open();
  const std::size_t fresh = room_->match().save().size();
  open({}, {.snapshot_bytes = fresh});
  EXPECT_EQ(fate(greet()), "open");
  open({}, {.snapshot_bytes = fresh - 1});
  EXPECT_THAT(fate(greet()), HasSubstr("passes the limit of " + std::to_string(fresh - 1)));
}

TEST_F(RoomTest, AClientMaySendItsRatesForEverAndNoMore) {
  Bytes large = encode(Ping{});
  large.resize(65'536);
  for (const auto& [message, burst, each_second, cause] :
       {std::tuple{large, 16, 4, "262144 bytes a second"},
        std::tuple{encode(Ping{}), 2000, 500, "500 messages a second"}}) {
    open();
    const ConnectionId id = greet();
    for (const int count : {burst, each_second, each_second}) {
      now_ += 1s;
      for (int i = 0; i < count; ++i) {
        send_bytes(id, message);
      }
    }
    EXPECT_EQ(fate(id), "open");
    send_bytes(id, message);
    EXPECT_THAT(fate(id), HasSubstr(cause));
  }
}

TEST_F(RoomTest, AClientHasThreeResyncsInAnyMinute) {
  for (const Duration wait : {59'999ms, 60'000ms}) {
    open();
    const ConnectionId id = join();
    for (int i = 0; i < 3; ++i) {
      send(id, Mismatch{1});
    }
    EXPECT_EQ(fate(id), "open");
    now_ += wait;
    send(id, Mismatch{1});
    EXPECT_THAT(fate(id), HasSubstr(wait < 1min ? "more than 3 resyncs in a minute" : "open"));
  }
}

TEST_F(RoomTest, ARoomTakes256Connections) {
  for (int i = 0; i < 256; ++i) {
    ASSERT_EQ(fate(connect()), "open");
  }
  EXPECT_THAT(fate(connect()), HasSubstr("limit of 256 connections"));
}

TEST_F(RoomTest, AClientHasAMinuteToCatchUp) {
  const ConnectionId id = greet();
  for (int second = 0; second < 60; ++second) {
    send(id, Ping{});
    seal(60);
  }
  EXPECT_EQ(fate(id), "open");
  seal();
  EXPECT_THAT(fate(id), HasSubstr("not caught up within 60 s"));
}

// Case N6.
TEST_F(RoomTest, OneThatStopsReadingIsDroppedAtTheLimitAndNobodyElseMissesATick) {
  open({.crates = 0}, {.bytes_per_second = 1U << 22U});
  const ConnectionId deaf = join();
  const std::array others{join(), join(), join()};
  std::size_t most_waiting = 0;
  Tick sealed = tick();
  for (std::uint32_t number = 0; fate(deaf) == "open" && number < 10'000;) {
    most_waiting = std::max(most_waiting, room_->info().unsent_bytes);
    for (int i = 0; i < 8; ++i, ++number) {
      for (const ConnectionId id : others) {
        send(id, NumberedCommand{number, 0, Bytes(1024)});
      }
    }
    seal();
    ASSERT_EQ(tick(), ++sealed);
    for (const ConnectionId id : others) {
      send(id, Ack{bytes_sent_[id]});
    }
  }
  EXPECT_EQ(fate(deaf), "4005 too slow: more than 4194304 bytes are waiting to be sent");
  EXPECT_THAT(most_waiting,
              testing::AllOf(testing::Gt((4U << 20U) - 32'768), testing::Le(4U << 20U)));
  for (const ConnectionId id : others) {
    EXPECT_EQ(fate(id), "open");
    EXPECT_GT(bytes_sent_[id], 4U << 20U);
  }
}

TEST_F(RoomTest, AFullRoomRefusesAndAFreedSlotIsUsedAgain) {
  open({.max_players = 2}, {.connections = 3});
  const ConnectionId ann = join();
  greet();
  EXPECT_THAT(fate(greet()), HasSubstr("4002 the room is full"));
  room_->disconnect(ann, CloseCode::Left, now_);
  seal();
  join();
  EXPECT_THAT(room_->match().players(), ElementsAre(PlayerId{0}));
  EXPECT_EQ(fate(connect()), "open");
  EXPECT_THAT(fate(connect()), HasSubstr("limit of 3 connections"));
}

TEST_F(RoomTest, SilenceTimesOutAndAnEmptyRoomEnds) {
  const ConnectionId mute = connect();
  const ConnectionId idle = join();
  seal(590);
  EXPECT_EQ(fate(mute), "open");
  seal(20);
  EXPECT_EQ(fate(mute), "4004 no Hello within 10 s");
  seal(1180);
  EXPECT_EQ(fate(idle), "open");
  seal(20);
  EXPECT_EQ(fate(idle), "4004 nothing heard for 30 s");
  seal(3580);
  EXPECT_EQ(room_->match().players().size(), 1) << "the seat is kept for a minute";
  seal(20);
  EXPECT_EQ(room_->match().players().size(), 0);
  seal(580);
  EXPECT_FALSE(room_->close_reason());
  seal(20);
  EXPECT_TRUE(room_->close_reason());
}

TEST_F(RoomTest, ASnapshotIsSentNoFasterThanItIsAcknowledged) {
  open({.noise_kib = 1000});
  const ConnectionId ann = greet();
  const std::size_t first = bytes_sent_[ann];
  EXPECT_NEAR(first, kWindowBytes, kAckBytes);
  send(ann, Ack{kAckBytes});
  EXPECT_NEAR(bytes_sent_[ann] - first, kAckBytes, 1024);
  seal(590);
  EXPECT_EQ(fate(ann), "open");
  seal(20);
  EXPECT_EQ(fate(ann), "4005 too slow: nothing acknowledged for 10 s");
}

TEST_F(RoomTest, ARoomThatFallsBehindSealsOneTickATurnAndGivesUpTheLostTime) {
  now_ += 5s;
  room_->advance_to(now_);
  EXPECT_EQ(tick(), 1);
  while (room_->next_tick_at() <= now_) {
    room_->advance_to(now_);
  }
  EXPECT_EQ(tick(), 7) << "the tick that was due, and a tenth of a second";
}

TEST_F(RoomTest, RulesThatFailEndTheRoomAndTellEverybodyWhy) {
  const ConnectionId ann = join();
  const ConnectionId bob = join();
  send(ann, NumberedCommand{0, 0, {kPoison}});
  seal();
  EXPECT_THAT(fate(bob), HasSubstr("4006 the rules' command failed at tick 2: poisoned"));
  EXPECT_EQ(fate(connect()), fate(bob));
}

TEST(Protocol, APlainFrameCostsNineBytesAndItsInputs) {
  EXPECT_EQ(encode(Sealed{.frame = {.inputs = Bytes(48, 1)}, .hash = 1}).size(), 9 + 48);
}

TEST(Printable, KeepsUtf8AndEscapesWhatCouldForgeALineOrBreakACloseFrame) {
  EXPECT_EQ(printable("café 漢 🎲"), "café 漢 🎲");
  EXPECT_EQ(printable("a\nb\x1b[0m\x7f"), "a\\x0ab\\x1b[0m\\x7f");
  EXPECT_EQ(printable("\xc0\xaf\xed\xa0\x80\xc2\x9b\xe2"), R"(\xc0\xaf\xed\xa0\x80\xc2\x9b\xe2)");
  EXPECT_EQ(printable("café", 4), "caf");
}

}  // namespace
}  // namespace retick::test
