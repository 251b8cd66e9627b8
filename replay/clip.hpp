// Keeps the last few seconds of a match, and makes a replay of them on demand.
#pragma once

#include <optional>
#include <vector>

#include "replay/recorder.hpp"

namespace retick::replay {

class ClipRecorder {
 public:
  /// A clip starts at a keyframe, so it can be up to 300 ticks and a second longer than this.
  explicit ClipRecorder(Tick ticks) : ticks_(ticks) {}

  /// Forgets what it has, and starts from the match as it is now.
  void restart(const Match& match);
  /// Called after each Match::advance. After a jump in ticks it starts afresh.
  void record(const Frame& frame, const Match& match);
  /// A whole replay file, not compressed. The header gets its start from `ended_unix_ms`, if
  /// that is known.
  [[nodiscard]] Result<Bytes> clip(const Match& match, ReplayHeader header,
                                   std::int64_t ended_unix_ms) const;

 private:
  void keep_chunks(Recorder& recorder);

  Tick ticks_;
  std::optional<Recorder> recorder_;
  std::vector<Chunk> blocks_;
  std::vector<Chunk> chunks_;  ///< From a keyframe on.
};

}  // namespace retick::replay
