// Reads a span's track as a list of changes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "replay/span.hpp"
#include "replay/track_shapes.hpp"

namespace retick::replay {

struct TrackMove {
  BodyId body;
  Position position;
  Quat rotation;        ///< Of unit length.
  bool jumped = false;  ///< It was put there, so nothing should be drawn on the way.
};

struct TrackValue {
  std::uint32_t component = 0;  ///< Its place among the header's.
  std::uint64_t key = 0;
  std::optional<Bytes> value;  ///< Nothing if it was removed.
};

/// What has changed since the moment before, in the order in which to apply it.
struct Moment {
  Tick tick = 0;
  std::vector<BodyId> removed;
  std::vector<TrackBody> described;  ///< New, or with other shapes. Each is also in `moved`.
  std::vector<TrackMove> moved;
  std::vector<TrackValue> values;
};

/// The first moment is the keyframe's, and starts from nothing. `blocks` has those that the span
/// names.
Result<std::vector<Moment>> read_track(const Span& span, const ReplayHeader& header,
                                       const Blocks& blocks);

}  // namespace retick::replay
