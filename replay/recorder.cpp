// Turns a running match into a replay's chunks.
#include "replay/recorder.hpp"

#include <algorithm>
#include <utility>

#include "replay/payloads.hpp"

namespace retick::replay {
namespace {

constexpr Tick kKeyframeTicks = 300;  ///< The most that a seek has to simulate.
constexpr std::uint32_t kPosesPerSecond = 20;
/// Large inputs or commands end a chunk early, far below what a reader accepts.
constexpr std::size_t kFrameChunkBytes = std::size_t{1} << 20U;

}  // namespace

Recorder::Recorder(const Match& match, std::string room, std::int64_t started_unix_ms)
    : tick_rate_(match.rules().def().tick_rate),
      first_tick_(match.tick()),
      tick_(match.tick()),
      hash_(match.hash()),
      frames_{.type = ChunkType::Frames, .tick = tick_} {
  const GameDef& game = match.rules().def();
  const ByteView bundle = match.rules().bundle();
  Writer out(chunks_.emplace_back(Chunk{.type = ChunkType::Header, .tick = tick_}).payload);
  write_header(out, {.game = game.name,
                     .game_version = game.version,
                     .content_hash = content_hash(game),
                     .simulation_version = kSimulationVersion,
                     .tick_rate = game.tick_rate,
                     .room = std::move(room),
                     .started_unix_ms = started_unix_ms,
                     .max_players = game.max_players,
                     .input = game.input,
                     .events = game.events,
                     .bundle = Bytes(bundle.begin(), bundle.end())});
  add_keyframe(match);
}

void Recorder::record(const Frame& frame, const Match& match) {
  RETICK_CHECK(match.tick() == tick_ + 1);
  tick_ = match.tick();
  hash_ = match.hash();
  Writer out(frames_.payload);
  write_frame(out, frame, hash_);

  const Tick age = tick_ - first_tick_;
  if (age % kKeyframeTicks == 0) {
    flush();
    add_keyframe(match);
    return;
  }
  track_.record(match, age % std::max<std::uint32_t>(tick_rate_ / kPosesPerSecond, 1) == 0);
  if (tick_ - frames_.tick >= tick_rate_ || frames_.payload.size() >= kFrameChunkBytes) {
    flush();
  }
}

void Recorder::finish() {
  flush();
  Writer(chunks_.emplace_back(Chunk{.type = ChunkType::End, .tick = tick_}).payload).fixed(hash_);
}

std::vector<Chunk> Recorder::take_chunks() { return std::exchange(chunks_, {}); }

void Recorder::flush() {
  if (!frames_.payload.empty()) {
    chunks_.push_back(std::exchange(frames_, {.type = ChunkType::Frames, .tick = tick_}));
  }
  if (!track_.empty()) {
    chunks_.push_back(track_.take_chunk());
  }
}

void Recorder::add_keyframe(const Match& match) {
  Writer out(chunks_.emplace_back(Chunk{.type = ChunkType::Keyframe, .tick = tick_}).payload);
  out.fixed(hash_);
  out.raw(match.save());
  track_.restart();
  track_.record(match, true);
}

}  // namespace retick::replay
