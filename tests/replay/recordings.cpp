#include "tests/replay/recordings.hpp"

#include <algorithm>

#include "protocol/zlib.hpp"
#include "replay/binary.hpp"
#include "replay/verify.hpp"

namespace retick::test {

Frame frame_at(Tick tick) {
  Frame frame{
      .inputs = MarblesInput{.x = static_cast<std::int8_t>(tick % 100 - 50), .fire = tick % 25 == 3}
                    .bytes()};
  frame.joins.assign(tick == 0 || tick == 40 ? 1 : 0, {PlayerId(tick / 40), {1, 2}});
  frame.commands.assign(tick == 50 ? 1 : 0, {PlayerId{1}, {42}});
  frame.leaves.assign(tick == 65 ? 1 : 0, PlayerId{1});
  return frame;
}

Match match_at(Tick tick, const MarblesDef& game) {
  Match match = *Match::create(make_marbles(game), {.seed = 5});
  while (match.tick() < tick) {
    match.advance(frame_at(match.tick())).expect();
  }
  return match;
}

Chunks record(Tick ticks, const MarblesDef& game, const std::function<void(Tick, Frame&)>& edit) {
  Match match = match_at(0, game);
  replay::Recorder recorder(match, replay::header_of(match.rules(), "lobby", 1234, {{5}}));
  while (match.tick() < ticks) {
    Frame frame = frame_at(match.tick());
    if (edit) {
      edit(match.tick(), frame);
    }
    match.advance(frame).expect();
    recorder.record(frame, match);
  }
  recorder.finish(match);
  return recorder.take_chunks();
}

Bytes file_of(const Chunks& chunks) {
  replay::ChunkWriter writer(deflate_as);
  Bytes file;
  for (const replay::Chunk& chunk : chunks) {
    replay::Writer(file).raw(writer.write(chunk));
  }
  return file;
}

replay::Chunk& last_of(Chunks& chunks, replay::ChunkType type) {
  return *std::ranges::find(chunks.rbegin(), chunks.rend(), type, &replay::Chunk::type);
}

std::string verdict(Bytes file, const MarblesDef& game) {
  Opened opened(std::move(file));
  Result<replay::Verifier> verifier =
      opened.status ? replay::Verifier::create(opened.reader, make_marbles(game))
                    : opened.status.error();
  Result<bool> done = verifier ? Result<bool>(false) : verifier.error();
  while (done && !*done) {
    done = verifier->step();
  }
  return done ? "verified" : done.error().message;
}

}  // namespace retick::test
