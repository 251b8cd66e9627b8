// Replays: recording, verifying, the track, and damage of every kind.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "protocol/zlib.hpp"
#include "replay/recorder.hpp"
#include "replay/verify.hpp"
#include "tests/net/marbles.hpp"

namespace retick::test {
namespace {

using replay::Chunk;
using replay::ChunkType;
using testing::EndsWith;
using testing::HasSubstr;

Frame frame_at(Tick tick) {
  Frame frame{
      .inputs =
          MarblesInput{.x = static_cast<std::int8_t>(tick % 100), .z = 20, .fire = tick % 25 == 3}
              .bytes()};
  frame.joins.assign(tick == 0 || tick == 40 ? 1 : 0, {PlayerId(tick / 40), {1, 2}});
  frame.commands.assign(tick == 50 ? 1 : 0, {PlayerId{1}, {42}});
  frame.leaves.assign(tick == 65 ? 1 : 0, PlayerId{1});
  return frame;
}

std::vector<Chunk> record(Tick ticks, const MarblesDef& game = {.crates = 1}) {
  Match match = *Match::create(make_marbles(game), {.seed = 5});
  replay::Recorder recorder(match, "lobby", 1234);
  while (match.tick() < ticks) {
    const Frame frame = frame_at(match.tick());
    match.advance(frame).expect();
    recorder.record(frame, match);
  }
  recorder.finish();
  return recorder.take_chunks();
}

Bytes file_of(const std::vector<Chunk>& chunks) {
  replay::ChunkWriter writer;
  Bytes file;
  for (const Chunk& chunk : chunks) {
    const Bytes bytes = writer.write({chunk.type, chunk.tick, deflate_bytes(chunk.payload)});
    file.insert(file.end(), bytes.begin(), bytes.end());
  }
  return file;
}

Result<VerifiedReplay> verify(ByteView file, const MarblesDef& game = {},
                              std::size_t piece = 4096) {
  ReplayVerifier verifier([&](const ReplayHeader& /*header*/) { return make_marbles(game); });
  for (std::size_t at = 0; at < file.size(); at += piece) {
    verifier.feed(file.subspan(at, std::min(piece, file.size() - at)));
    while (const std::optional<Deflated> chunk = verifier.take_deflated()) {
      verifier.inflated(inflate_bytes(*chunk));
    }
  }
  return verifier.finish();
}

std::string failure(ByteView file, const MarblesDef& game = {}) {
  const Result<VerifiedReplay> result = verify(file, game);
  return result ? "verified" : result.error().message;
}

Chunk& last_of(std::vector<Chunk>& chunks, ChunkType type) {
  return *std::ranges::find(chunks.rbegin(), chunks.rend(), type, &Chunk::type);
}

TEST(Replay, ARecordingVerifiesHoweverItIsFed) {
  Match match = *Match::create(make_marbles({.crates = 1}), {.seed = 5});
  while (match.tick() < 650) {
    match.advance(frame_at(match.tick())).expect();
  }
  const Bytes file = file_of(record(650));
  for (const std::size_t piece : {std::size_t{1}, file.size()}) {
    const VerifiedReplay replay = *verify(file, {}, piece);
    EXPECT_EQ(replay.last_tick, 650);
    EXPECT_EQ(replay.last_hash, match.hash());
    EXPECT_EQ(replay.header.game, "marbles");
    EXPECT_EQ(replay.header.room, "lobby");
    EXPECT_EQ(replay.header.started_unix_ms, 1234);
    EXPECT_EQ(replay.header.input, match.rules().def().input);
    EXPECT_EQ(replay.header.events.at(1).name, "said");
  }
  EXPECT_EQ(failure(file_of(record(0))), "verified");
  EXPECT_EQ(failure(file_of(record(300))), "verified");
}

TEST(Replay, ACutAtAnyLengthIsNamedWithTheTicksThatAreWhole) {
  const std::vector<Chunk> chunks = record(70);
  const Bytes file = file_of(chunks);
  EXPECT_EQ(failure({}), "the file is empty");
  for (std::size_t size = 1; size < file.size(); ++size) {
    ASSERT_THAT(failure(ByteView(file).first(size)), HasSubstr("cut off")) << size;
  }
  // The header, the keyframe, and a second of frames.
  const std::size_t whole = file_of({chunks.begin(), chunks.begin() + 3}).size();
  EXPECT_THAT(failure(ByteView(file).first(whole - 1)),
              EndsWith("ticks 0-0 are whole and verified"));
  EXPECT_EQ(failure(ByteView(file).first(whole + 1)), "cut off in the chunk at byte " +
                                                          replay::grouped(whole) +
                                                          "; ticks 0-60 are whole and verified");
  EXPECT_EQ(replay::grouped(1'081'920), "1,081,920");
}

TEST(Replay, AnyChangedByteIsNamed) {
  Bytes file = file_of(record(70));
  for (std::size_t at = 0; at < file.size(); ++at) {
    file[at] ^= 1U << at % 8;
    const char* cause = at < 4 ? "not a Retick replay" : at < 8 ? "format version" : "checksum";
    ASSERT_THAT(failure(file), HasSubstr(cause)) << at;
    file[at] ^= 1U << at % 8;
  }
  file.push_back(0);
  EXPECT_THAT(failure(file), HasSubstr("bytes after the replay's end"));
}

TEST(Replay, AChunkCutOutOfTheMiddleIsNoticedEvenIfItIsNotSimulated) {
  const std::vector<Chunk> chunks = record(70);
  ASSERT_EQ(chunks[3].type, ChunkType::Track);
  Bytes file = file_of(chunks);
  const auto start_of = [&](int chunk) {
    return file.begin() + std::ssize(file_of({chunks.begin(), chunks.begin() + chunk}));
  };
  file.erase(start_of(3), start_of(4));
  EXPECT_THAT(failure(file), HasSubstr("checksum"));
}

TEST(Replay, ForgedContentsWithGoodChecksumsNeverVerify) {
  const std::vector<Chunk> chunks = record(310);
  const auto forged = [&](const auto& forge) {
    std::vector<Chunk> copy = chunks;
    forge(copy);
    return failure(file_of(copy));
  };
  EXPECT_EQ(forged([](auto& c) { ++last_of(c, ChunkType::Frames).payload.back(); }),
            "tick 310 does not give its recorded hash; ticks 0-309 are whole and verified");
  EXPECT_THAT(forged([](auto& c) { ++last_of(c, ChunkType::Frames).payload[4]; }),
              HasSubstr("tick 301 does not give"));
  EXPECT_THAT(forged([](auto& c) { last_of(c, ChunkType::Frames).payload.pop_back(); }),
              HasSubstr("ends inside a frame"));
  EXPECT_THAT(forged([](auto& c) { c.erase(c.begin() + 2); }), HasSubstr("out of order"));
  EXPECT_THAT(forged([](auto& c) { c.erase(c.begin()); }), HasSubstr("before the header"));
  EXPECT_THAT(forged([](auto& c) { ++c.back().payload[0]; }), HasSubstr("another hash"));
  EXPECT_THAT(forged([](auto& c) { c.push_back(c.back()); }), HasSubstr("after the replay's end"));
  EXPECT_THAT(forged([](auto& c) { c[0].payload[0] = 0; }), HasSubstr("simulation version 0"));
  EXPECT_THAT(forged([](auto& c) {
                Bytes& keyframe = last_of(c, ChunkType::Keyframe).payload;
                keyframe.resize(8);
                keyframe.insert(keyframe.end(), c[1].payload.begin() + 8, c[1].payload.end());
              }),
              HasSubstr("differs from the simulation"));
}

TEST(Replay, NoChangeInsideAChunkCrashesAReader) {
  const std::vector<Chunk> chunks = record(20);
  int refused = 0;
  for (const std::size_t chunk : {0, 2, 3}) {
    for (std::size_t at = 0; at < chunks[chunk].payload.size(); ++at) {
      std::vector<Chunk> copy = chunks;
      copy[chunk].payload[at] ^= 0x81U;
      const bool read = chunk == 3 ? replay::TrackReader().play(copy[3], [](const auto&) {}).ok()
                                   : verify(file_of(copy)).ok();
      refused += read ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 200);
}

TEST(Replay, OtherRulesAreNamedAndNeverVerify) {
  const Bytes file = file_of(record(70));
  EXPECT_THAT(failure(file, {.version = 2}), HasSubstr("recorded with marbles version 1"));
  Backdoor backdoor{.glitch_at = 30};
  EXPECT_THAT(failure(file, {.backdoor = &backdoor}), HasSubstr("tick 31 does not give"));
}

TEST(Replay, WhatALaterReleaseAddsIsSkipped) {
  std::vector<Chunk> chunks = record(70);
  chunks[0].payload.push_back(7);
  chunks.insert(chunks.begin() + 3, {ChunkType{0x5857454E}, 12345, {1, 2, 3}});
  EXPECT_EQ(failure(file_of(chunks)), "verified");
}

void expect_same_bodies(const replay::TrackMoment& moment, const World& world) {
  ASSERT_EQ(moment.bodies.size(), world.body_count());
  for (const auto& [id, body] : moment.bodies) {
    const BodyState state = *world.body(id);
    const Position offset = body.position - state.position;
    EXPECT_LE(std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)}), 1.0 / 2048);
    EXPECT_NEAR(body.rotation.x, state.rotation.x, 1.0 / 4096);
    EXPECT_NEAR(body.rotation.w, state.rotation.w, 1.0 / 4096);
    EXPECT_EQ(body.type, state.type);
    const Geometry shape = world.shape({id, 0})->shape;
    if (const auto* box = std::get_if<Box>(&shape)) {
      EXPECT_EQ(std::get<Box>(body.shapes.at(0).shape).half_extents, box->half_extents);
    } else {
      EXPECT_EQ(std::get<Sphere>(body.shapes.at(0).shape).radius, std::get<Sphere>(shape).radius);
    }
  }
}

TEST(Replay, TheTrackPlaysPosesAndEventsFromAnyKeyframeWithoutTheGame) {
  const std::vector<Chunk> chunks = record(400, {});
  for (const Tick start : {0U, 300U}) {
    Match match = *Match::create(make_marbles(), {.seed = 5});
    replay::TrackReader reader;
    std::size_t poses = 0;
    std::size_t events_played = 0;
    const auto compare = [&](const replay::TrackMoment& moment) {
      while (match.tick() < moment.tick) {
        match.advance(frame_at(match.tick())).expect();
      }
      std::vector<Event> events;
      match.events(events);
      EXPECT_EQ(moment.events, events);
      events_played += events.size();
      if (moment.has_poses) {
        ++poses;
        expect_same_bodies(moment, match.world());
      }
    };
    for (const Chunk& chunk : chunks) {
      if (chunk.type == ChunkType::Track && chunk.tick >= start) {
        reader.play(chunk, compare).expect();
      }
    }
    EXPECT_EQ(poses, (400 - start) / 3 + 1);
    EXPECT_EQ(events_played, start == 0 ? 17 : 4);
  }
}

}  // namespace
}  // namespace retick::test
