// Playing a replay, by simulating it and from its track.
#include "replay/playback.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "replay/clip.hpp"
#include "sim/world/inspect.hpp"
#include "tests/replay/recordings.hpp"

namespace retick::test {
namespace {

using replay::Playback;
using testing::HasSubstr;

void expect_same_bodies(const World& shown, const World& world, double metres) {
  std::vector<BodyId> ids;
  std::vector<BodyId> shown_ids;
  world.bodies(ids);
  shown.bodies(shown_ids);
  ASSERT_EQ(shown_ids, ids);
  for (const BodyId id : ids) {
    const BodyState body = *shown.body(id);
    const BodyState state = *world.body(id);
    ASSERT_LE(length(body.position - state.position), metres) << world.tick();
    ASSERT_GT(std::abs(dot(body.rotation, state.rotation)), 1 - 2e-6F);
    ASSERT_EQ(body.type, state.type);
    ASSERT_EQ(shown.shape({id, 0})->shape.index(), world.shape({id, 0})->shape.index());
  }
}

TEST(Playback, AnySeekGivesTheTrueStateInAtMost300Steps) {
  Opened opened(record(950));
  Backdoor counter;
  Playback playback(opened.reader, make_marbles({.backdoor = &counter}));
  for (const Tick tick : {900, 0, 301, 300, 299, 600, 601, 950, 1, 949, 5000}) {
    counter.ticks_run = 0;
    playback.seek(tick).expect();
    const Tick reached = std::min<Tick>(tick, 950);
    EXPECT_LE(counter.ticks_run, 300);
    EXPECT_EQ(playback.tick(), reached);
    EXPECT_EQ(playback.world().save(), match_at(reached).save());
    EXPECT_EQ(playback.frame(), reached == 0 ? Frame{} : frame_at(reached - 1));
  }
  EXPECT_EQ(playback.cause(), "");
}

TEST(Playback, PlayingOnSimulatesEachTickOnce) {
  Opened opened(record(650));
  Playback playback(opened.reader, make_marbles());
  for (Tick tick = 0; tick <= 650; ++tick) {
    playback.seek(tick).expect();
  }
  EXPECT_EQ(playback.steps(), 650);
}

TEST(Playback, TheTrackHasPosesComponentsAndEventsWithoutTheGame) {
  Opened opened(record(400, {}));
  Playback playback(opened.reader, nullptr);
  Match match = match_at(0, {});
  std::vector<Event> events;
  std::size_t events_played = 0;
  for (;; match.advance(frame_at(match.tick())).expect()) {
    playback.seek(match.tick()).expect();
    match.events(events);
    ASSERT_THAT(playback.events(), testing::ElementsAreArray(events));
    ASSERT_EQ(playback.hash(), match.hash());
    ASSERT_EQ(playback.world().tick(), match.tick());
    events_played += events.size();
    if (match.tick() % 3 == 0) {
      // Half a step along each of three axes.
      expect_same_bodies(playback.world(), match.world(), std::sqrt(3.0) / 1024);
      ASSERT_THAT(playback.players(), testing::ElementsAreArray(match.players()));
      const auto marble = playback.world().get<Marble>(Marble::kId, 0);
      ASSERT_EQ(marble.value_or(Marble{}).pellet,
                match.tick() == 0 ? BodyId{} : marble_of(match, {}).pellet);
    }
    if (match.tick() == 400) {
      break;
    }
  }
  EXPECT_EQ(events_played, 17);
  EXPECT_EQ(playback.steps(), 0);
  playback.seek(33).expect();
  expect_same_bodies(playback.world(), match_at(33, {}).world(), std::sqrt(3.0) / 1024);
}

/// A hull that drifts along x at 6 m/s and is put 50 m away at tick 30, over a height field.
class Drifter final : public Rules {
 public:
  [[nodiscard]] const GameDef& def() const override { return def_; }

  Status setup(Turn& turn) override {
    const std::array<Vec3, 4> corners{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    RETICK_TRY(turn.world().create_body({.type = BodyType::Kinematic,
                                         .velocity = {6, 0, 0},
                                         .shape = *Hull::from_points(corners)}));
    RETICK_TRY(turn.world().add_shape(kHull, {.shape = Sphere{2}, .sensor = true}));
    return {};
  }

  Status tick(Turn& turn) override {
    return turn.world().tick() == 30 ? turn.world().set_pose(kHull, {3, 50, 0}, {}) : Status{};
  }

  static constexpr BodyId kHull{1};

 private:
  GameDef def_{.name = "drifter"};
};

TEST(Playback, TheTrackGlidesBetweenMomentsButNotAcrossAJumpAndKeepsItsBlocks) {
  Match match = *Match::create(std::make_unique<Drifter>());
  replay::Recorder recorder(match, replay::header_of(match.rules(), "", 0));
  while (match.tick() < 700) {
    match.advance({}).expect();
    recorder.record({}, match);
  }
  recorder.finish(match);
  const Chunks chunks = recorder.take_chunks();
  EXPECT_EQ(std::ranges::count(chunks, replay::ChunkType::Geometry, &replay::Chunk::type), 1);

  Opened opened(chunks);
  Playback playback(opened.reader, nullptr);
  for (const Tick tick : {650, 20, 22, 32, 33}) {
    playback.seek(tick).expect();
    const Position at = playback.world().body(Drifter::kHull)->position;
    EXPECT_NEAR(at.x, 0.1 * (tick == 32 ? 30 : tick), 1e-3) << tick;
    EXPECT_NEAR(at.y, tick > 32 ? 50 : 0, 1e-3) << tick;
    EXPECT_EQ(std::get<Hull>(playback.world().shape({Drifter::kHull, 0})->shape).face_count(), 4);
    EXPECT_TRUE(playback.world().shape({Drifter::kHull, 1})->sensor);
  }
}

TEST(Playback, WhatCannotBeSimulatedPlaysFromItsTrackAndSaysWhy) {
  const auto cause_of = [](const Chunks& chunks, const MarblesDef& game) {
    Opened opened(chunks);
    Playback playback(opened.reader, make_marbles(game));
    playback.seek(60).expect();
    EXPECT_EQ(playback.match(), nullptr);
    expect_same_bodies(playback.world(), match_at(60).world(), 2e-3);
    return playback.cause();
  };
  Chunks chunks = record(70);
  Backdoor backdoor{.glitch_at = 30};
  EXPECT_THAT(cause_of(chunks, {.version = 2}), HasSubstr("not those of this marbles version 2"));
  EXPECT_THAT(cause_of(chunks, {.backdoor = &backdoor}), HasSubstr("its recorded hash"));
  chunks[0].payload[0] = 200;
  EXPECT_THAT(cause_of(chunks, {}), HasSubstr("recorded with simulation version 200"));
}

TEST(Playback, TheTrackEndsOnTheLastTickWithTheResult) {
  Opened opened(record(101, {.crates = 1}, [](Tick tick, Frame& frame) {
    if (tick == 100) {
      frame.commands.push_back({{}, {kFinish}});
    }
  }));
  Playback simulated(opened.reader, make_marbles());
  Playback track(opened.reader, nullptr);
  track.seek(100).expect();
  EXPECT_EQ(track.result(), std::nullopt);
  simulated.seek(101).expect();
  track.seek(101).expect();
  EXPECT_NE(track.result(), std::nullopt);
  EXPECT_EQ(track.result(), simulated.match()->result());
  expect_same_bodies(track.world(), simulated.world(), 2e-3);
}

TEST(Playback, ABodysRecordsAreItsOwnAndThoseThatNameIt) {
  const Match match = match_at(100);
  const BodyId marble = marble_of(match, {}).body;
  std::vector<std::string> names;
  for (const detail::ShownRecord& record : detail::records_of(match.world(), marble)) {
    names.push_back(record.record);
    EXPECT_FALSE(record.fields.empty());
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"$body", "$motion", "$shape", "$contact", "marble"}));
  EXPECT_EQ(std::ranges::count(names, "$motion"), 1);
  EXPECT_THAT(detail::records_of(match.world(), {12345}), testing::IsEmpty());
}

TEST(Clip, ItHoldsTheLastTicksFromAKeyframeAndVerifies) {
  Match match = match_at(0);
  replay::ClipRecorder clips(120);
  const ReplayHeader header = replay::header_of(match.rules(), "", 0);
  EXPECT_FALSE(clips.clip(match, header, 0));
  clips.restart(match);
  for (const auto& [first, last] :
       {std::pair<Tick, Tick>{0, 7}, {0, 400}, {300, 430}, {600, 901}}) {
    while (match.tick() < last) {
      const Frame frame = frame_at(match.tick());
      match.advance(frame).expect();
      clips.record(frame, match);
    }
    const Opened opened(*clips.clip(match, header, 60'000));
    EXPECT_EQ(opened.reader.first_tick(), first);
    EXPECT_EQ(opened.reader.last_tick(), last);
    EXPECT_EQ(opened.reader.header().started_unix_ms, 60'000 - (last - first) * 1000 / 60);
    EXPECT_EQ(verdict(opened.file), "verified");
  }
}

}  // namespace
}  // namespace retick::test
