// A replay's file: reading it, verifying it, and damage of every kind.
#include <gmock/gmock.h>

#include <algorithm>

#include "replay/playback.hpp"
#include "replay/verify.hpp"
#include "tests/replay/recordings.hpp"

namespace retick::test {
namespace {

using replay::ChunkType;
using testing::EndsWith;
using testing::HasSubstr;

/// Where each chunk starts, and the last tick that is whole in a file that stops there.
struct Seam {
  std::size_t offset;
  std::optional<Tick> whole;
};

std::vector<Seam> seams_of(const Chunks& chunks) {
  std::vector<Seam> seams{{replay::kPreambleBytes}};
  for (auto chunk = chunks.begin(); chunk->type != ChunkType::End; ++chunk) {
    const bool commits = chunk->type == ChunkType::Frames || chunk->type == ChunkType::Keyframe;
    seams.push_back({file_of({chunks.begin(), chunk + 1}).size(),
                     commits ? std::optional(chunk[1].tick) : seams.back().whole});
  }
  return seams;
}

std::optional<Tick> whole_before(const std::vector<Seam>& seams, std::size_t offset) {
  const auto after = std::ranges::upper_bound(seams, offset, {}, &Seam::offset);
  return after == seams.begin() ? std::nullopt : after[-1].whole;
}

/// The last tick that can be read, or nothing; and the warning or the error.
std::pair<std::optional<Tick>, std::string> read_through(Bytes file) {
  Opened opened(std::move(file));
  Result<bool> more = opened.status ? Result<bool>(true) : opened.status.error();
  for (replay::Span span; more && *more; span = span.next()) {
    more = opened.reader.read(span);
  }
  if (!more) {
    return {std::nullopt, more.error().message};
  }
  return {opened.reader.last_tick(), opened.reader.warning()};
}

Bytes cut_at(const Bytes& file, std::size_t size) {
  return {file.begin(), file.begin() + static_cast<std::ptrdiff_t>(size)};
}

Bytes changed_at(Bytes file, std::size_t at) {
  file[at] ^= 1U << at % 8;
  return file;
}

TEST(ReplayFile, ARecordingSaysWhatItIsAndVerifies) {
  Opened opened(record(650));
  const ReplayHeader& header = opened.reader.header();
  EXPECT_EQ(header.game, "marbles");
  EXPECT_EQ(header.room, "lobby");
  EXPECT_EQ(header.started_unix_ms, 1234);
  EXPECT_EQ(header.input, make_marbles()->def().input);
  EXPECT_EQ(header.events.at(1).name, "said");
  EXPECT_EQ(opened.reader.last_tick(), 650);

  replay::Verifier verifier = *replay::Verifier::create(opened.reader, make_marbles({.crates = 1}));
  std::vector<Tick> progress;
  while (!*verifier.step()) {
    progress.push_back(verifier.tick());
  }
  EXPECT_THAT(progress, testing::ElementsAre(300, 600, 650));
  EXPECT_EQ(verifier.hash(), match_at(650).hash());
  EXPECT_EQ(verdict(file_of(record(0))), "verified");
  EXPECT_EQ(verdict(file_of(record(300))), "verified");
}

TEST(ReplayFile, ACutAtAnyLengthLeavesEveryWholeSecond) {
  const Chunks chunks = record(70);
  const Bytes file = file_of(chunks);
  const std::vector<Seam> seams = seams_of(chunks);
  EXPECT_EQ(verdict({}), "the file is empty");
  for (std::size_t size = 1; size < file.size(); ++size) {
    const auto [last, said] = read_through(cut_at(file, size));
    ASSERT_EQ(last, whole_before(seams, size)) << size;
    ASSERT_THAT(said, HasSubstr("cut off")) << size;
  }
  const std::size_t second = std::ranges::find(seams, Tick{60}, &Seam::whole)->offset;
  EXPECT_EQ(verdict(cut_at(file, second + 1)), "cut off in the chunk at byte " +
                                                   replay::grouped(second) +
                                                   "; ticks 0-60 are whole and verified");
  EXPECT_EQ(replay::grouped(1'081'920), "1,081,920");
}

TEST(ReplayFile, AnyChangedByteLeavesEveryWholeSecondBeforeIt) {
  const Chunks chunks = record(70);
  Bytes file = file_of(chunks);
  const std::vector<Seam> seams = seams_of(chunks);
  for (std::size_t at = 0; at < file.size(); ++at) {
    const auto [last, said] = read_through(changed_at(file, at));
    const char* cause = at < 4 ? "not a Retick replay" : at < 8 ? "format version" : "checksum";
    ASSERT_EQ(last, whole_before(seams, at)) << at;
    ASSERT_THAT(said, HasSubstr(cause)) << at;
  }
  file.push_back(0);
  EXPECT_THAT(verdict(file), HasSubstr("bytes after the replay's end"));
}

TEST(ReplayFile, DamageToAnyChunkNeverVerifiesAndWhatComesBeforeItPlays) {
  const Chunks chunks = record(370);
  const Bytes file = file_of(chunks);
  for (const auto& [offset, whole] : seams_of(chunks)) {
    for (const Bytes& damaged : {cut_at(file, offset), cut_at(file, offset + 40),
                                 changed_at(file, offset + 9), changed_at(file, offset + 33)}) {
      if (!whole) {
        ASSERT_NE(verdict(damaged), "verified") << offset;
        continue;
      }
      ASSERT_THAT(verdict(damaged),
                  EndsWith("; ticks 0-" + std::to_string(*whole) + " are whole and verified"));
      Opened opened(damaged);
      replay::Playback playback(opened.reader, nullptr);
      for (const Tick tick : {300, 370}) {
        playback.seek(tick).expect();
        ASSERT_EQ(playback.tick(), std::min(tick, *whole)) << offset;
      }
      ASSERT_THAT(opened.reader.warning(), EndsWith("are whole and can be played"));
    }
  }
}

TEST(ReplayFile, AChunkCutOutOfTheMiddleIsNoticedEvenIfItIsNotSimulated) {
  const Chunks chunks = record(70);
  ASSERT_EQ(chunks[2].type, ChunkType::Track);
  const std::vector<Seam> seams = seams_of(chunks);
  Bytes file = file_of(chunks);
  file.erase(file.begin() + static_cast<std::ptrdiff_t>(seams[2].offset),
             file.begin() + static_cast<std::ptrdiff_t>(seams[3].offset));
  EXPECT_THAT(verdict(file), HasSubstr("checksum"));
}

TEST(ReplayFile, ForgedContentsWithGoodChecksumsNeverVerify) {
  const Chunks chunks = record(310);
  const auto forged = [&](const auto& forge) {
    Chunks copy = chunks;
    forge(copy);
    return verdict(file_of(copy));
  };
  EXPECT_EQ(forged([](auto& c) { ++last_of(c, ChunkType::Frames).payload.back(); }),
            "tick 310 does not give its recorded hash; ticks 0-309 are whole and verified");
  EXPECT_THAT(forged([](auto& c) { ++last_of(c, ChunkType::Frames).payload[4]; }),
              HasSubstr("tick 301 does not give"));
  EXPECT_THAT(forged([](auto& c) { last_of(c, ChunkType::Frames).payload.pop_back(); }),
              HasSubstr("ends inside a frame"));
  EXPECT_THAT(forged([](auto& c) { c.erase(c.begin() + 4); }), HasSubstr("out of order"));
  EXPECT_THAT(forged([](auto& c) { c.erase(c.end() - 2); }), HasSubstr("out of order"));
  EXPECT_THAT(forged([](auto& c) { c.erase(c.begin()); }), HasSubstr("before the header"));
  EXPECT_THAT(forged([](auto& c) { ++c.back().payload[0]; }), HasSubstr("another hash"));
  EXPECT_THAT(forged([](auto& c) { c.push_back(c.back()); }), HasSubstr("after the replay's end"));
  EXPECT_THAT(forged([](auto& c) { c[0].payload[0] = 0; }), HasSubstr("simulation version 0"));
  EXPECT_THAT(forged([](auto& c) { last_of(c, ChunkType::Keyframe).payload = c[1].payload; }),
              HasSubstr("the keyframe of tick 300 differs in record"));
  EXPECT_THAT(forged([](auto& c) { ++last_of(c, ChunkType::Keyframe).payload[0]; }),
              HasSubstr("tick 300 does not give"));
}

TEST(ReplayFile, NoChangeInsideAChunkCrashesAPlayer) {
  const Chunks chunks = record(12);
  int refused = 0;
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    // Past this, a keyframe holds its snapshot, which has tests of its own.
    const std::size_t size = std::min<std::size_t>(chunks[chunk].payload.size(), 400);
    for (std::size_t at = 0; at < size; ++at) {
      Chunks copy = chunks;
      copy[chunk].payload[at] ^= 0x81U;
      Opened opened(copy);
      const bool plays = opened.status && replay::Playback(opened.reader, nullptr).seek(11);
      refused += plays && !opened.reader.damage() ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(ReplayFile, OtherRulesAreNamedAndNeverVerify) {
  const Bytes file = file_of(record(310));
  EXPECT_THAT(verdict(file, {.version = 2}), HasSubstr("recorded with marbles version 1"));
  EXPECT_THAT(verdict(file, {.crates = 2}), HasSubstr("what the rules' setup makes differs in"));
  Backdoor backdoor{.glitch_at = 30};
  EXPECT_THAT(
      verdict(file, {.crates = 1, .backdoor = &backdoor}),
      testing::ContainsRegex("^tick 31 does not give its recorded hash, and tick 300 differs "
                             "in record .*, field .*: recorded .*, simulated .*; ticks 0-30"));
}

TEST(ReplayFile, WhatALaterReleaseAddsIsSkipped) {
  Chunks chunks = record(70);
  chunks[0].payload.push_back(7);
  chunks[1].payload.push_back(7);
  chunks.insert(chunks.begin() + 3, {ChunkType{0x5857454E}, 12345, {1, 2, 3}});
  EXPECT_EQ(verdict(file_of(chunks)), "verified");
}

/// Refuses every request once, as a page's source does, and counts what it gives.
class HesitantSource final : public replay::Source {
 public:
  explicit HesitantSource(ByteView file) : memory_(file) {}

  [[nodiscard]] std::uint64_t size() const override { return memory_.size(); }

  Result<ByteView> read(std::uint64_t offset, std::uint32_t size) override {
    if (offset != offset_ || size > size_) {
      offset_ = offset;
      size_ = size;
      bytes_read += size;
      return Error{ErrorCode::Io, "wait"};
    }
    return memory_.read(offset, size);
  }

  Result<Bytes> inflate(std::uint64_t offset, ByteView stream, std::uint32_t size) override {
    return std::exchange(inflating_, offset) == offset ? memory_.inflate(offset, stream, size)
                                                       : Error{ErrorCode::Io, "wait"};
  }

  std::uint64_t bytes_read = 0;

 private:
  replay::MemorySource memory_;
  std::uint64_t offset_ = 0;
  std::uint32_t size_ = 0;
  std::uint64_t inflating_ = 0;
};

TEST(ReplayFile, ASourceThatMakesItWaitChangesNothingAndASeekReadsOneSpan) {
  const Bytes whole = file_of(record(3000));
  for (const Bytes& file : {whole, cut_at(whole, whole.size() - 10)}) {
    HesitantSource source(file);
    replay::ReplayReader reader(source);
    const auto patiently = [](const auto& call) {
      for (int tries = 0; !call(); ++tries) {
        RETICK_CHECK(tries < 1000);
      }
    };
    patiently([&] { return reader.open(); });
    replay::Playback playback(reader, make_marbles());
    patiently([&] { return playback.seek(1400); });
    EXPECT_EQ(playback.hash(), match_at(1400).hash());
    EXPECT_EQ(reader.last_tick(), 3000);
    EXPECT_LT(source.bytes_read, file.size() / 3);
  }
}

}  // namespace
}  // namespace retick::test
