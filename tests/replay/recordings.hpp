// Replays of the marbles game, to read, damage and forge.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "replay/file.hpp"
#include "replay/recorder.hpp"
#include "tests/net/marbles.hpp"

namespace retick::test {

using Chunks = std::vector<replay::Chunk>;

/// The frame that leaves `tick`. Player 1 joins at 40, sends a command at 50 and leaves at 65.
Frame frame_at(Tick tick);
Match match_at(Tick tick, const MarblesDef& game = {.crates = 1});
/// `edit` may change each frame.
Chunks record(Tick ticks, const MarblesDef& game = {.crates = 1},
              const std::function<void(Tick, Frame&)>& edit = {});
Bytes file_of(const Chunks& chunks);
replay::Chunk& last_of(Chunks& chunks, replay::ChunkType type);

/// A file with its reader, which has been opened.
struct Opened {
  explicit Opened(Bytes bytes) : file(std::move(bytes)), status(reader.open()) {}
  explicit Opened(const Chunks& chunks) : Opened(file_of(chunks)) {}

  Bytes file;
  replay::MemorySource source{file};
  replay::ReplayReader reader{source};
  Status status;
};

/// "verified", or the error.
std::string verdict(Bytes file, const MarblesDef& game = {.crates = 1});

}  // namespace retick::test
