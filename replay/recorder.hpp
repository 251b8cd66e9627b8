// Turns a running match into a replay's chunks. Deflating and writing them is left to the owner, so
// that it can happen off the match's thread.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "replay/chunks.hpp"
#include "replay/track.hpp"
#include "sim/match/match.hpp"

namespace retick::replay {

class Recorder {
 public:
  /// Starts from the match as it is now.
  Recorder(const Match& match, std::string room, std::int64_t started_unix_ms);

  /// Called after each Match::advance.
  void record(const Frame& frame, const Match& match);
  /// Marks the replay as whole. Nothing is recorded after it.
  void finish();
  /// About a second of play goes into each.
  [[nodiscard]] std::vector<Chunk> take_chunks();

 private:
  void flush();
  void add_keyframe(const Match& match);

  std::uint32_t tick_rate_;
  Tick first_tick_;
  Tick tick_;
  std::uint64_t hash_;
  Chunk frames_;
  TrackWriter track_;
  std::vector<Chunk> chunks_;
};

}  // namespace retick::replay
