// Span: a keyframe and what follows it up to the next, which is as much as a reader ever holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "replay/chunks.hpp"
#include "replay/payloads.hpp"

namespace retick::replay {

/// From one keyframe to the next, and so the most that a seek simulates.
inline constexpr Tick kKeyframeTicks = 300;

struct Span {
  // What to read.
  std::size_t index = 0;
  bool with_track = true;  ///< Without it, the track's checksums are still checked.

  // The keyframe.
  Tick first = 0;
  std::uint64_t first_hash = 0;
  Bytes picture;  ///< The track's moment there.
  Bytes snapshot;

  std::vector<RecordedFrame> frames;  ///< The first reaches tick `first + 1`.
  std::vector<RecordedEvent> events;  ///< In order of tick.
  std::vector<Chunk> chunks;          ///< Of the track, events and frames.

  // How far reading has got.
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  bool has_keyframe = false;
  bool whole = false;

  [[nodiscard]] Tick last() const { return first + static_cast<Tick>(frames.size()); }
  /// The frame that reaches `tick`, which is after `first`.
  [[nodiscard]] const RecordedFrame& frame_to(Tick tick) const { return frames[tick - first - 1]; }
  [[nodiscard]] std::uint64_t hash_at(Tick tick) const {
    return tick == first ? first_hash : frame_to(tick).hash;
  }
  /// The one after it, yet to be read.
  [[nodiscard]] Span next() const { return {.index = index + 1, .with_track = with_track}; }
};

}  // namespace retick::replay
