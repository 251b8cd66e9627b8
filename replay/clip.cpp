#include "replay/clip.hpp"

#include <algorithm>
#include <utility>

namespace retick::replay {

void ClipRecorder::restart(const Match& match) {
  blocks_.clear();
  chunks_.clear();
  keep_chunks(recorder_.emplace(match, header_of(match.rules(), {}, 0)));
}

void ClipRecorder::record(const Frame& frame, const Match& match) {
  if (recorder_ && match.tick() == recorder_->tick() + 1) {
    recorder_->record(frame, match);
    keep_chunks(*recorder_);
  } else {
    restart(match);
  }
}

void ClipRecorder::keep_chunks(Recorder& recorder) {
  std::vector<Chunk> fresh = recorder.take_chunks();
  if (fresh.empty()) {
    return;
  }
  for (Chunk& chunk : fresh) {
    if (chunk.type != ChunkType::Header) {
      (chunk.type == ChunkType::Geometry ? blocks_ : chunks_).push_back(std::move(chunk));
    }
  }
  const auto start = std::find_if(chunks_.rbegin(), chunks_.rend(), [&](const Chunk& chunk) {
    return chunk.type == ChunkType::Keyframe && recorder.tick() - chunk.tick >= ticks_;
  });
  if (start != chunks_.rend()) {
    chunks_.erase(chunks_.begin(), start.base() - 1);
  }
}

Result<Bytes> ClipRecorder::clip(const Match& match, ReplayHeader header,
                                 std::int64_t ended_unix_ms) const {
  if (!recorder_) {
    return Error{ErrorCode::NotFound, "no tick has been confirmed yet"};
  }
  Recorder rest = *recorder_;
  rest.finish(match);
  const std::vector<Chunk> ending = rest.take_chunks();
  const Tick first = chunks_.front().tick;
  const std::int64_t length_ms = std::int64_t{rest.tick() - first} * 1000 / header.tick_rate;
  header.started_unix_ms = std::max<std::int64_t>(ended_unix_ms - length_ms, 0);
  ChunkWriter writer;
  Bytes file = writer.write(header_chunk(header, first));
  for (const std::vector<Chunk>* chunks : {&blocks_, &chunks_, &ending}) {
    for (const Chunk& chunk : *chunks) {
      Writer(file).raw(writer.write(chunk));
    }
  }
  return file;
}

}  // namespace retick::replay
