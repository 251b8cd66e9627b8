// What is inside the header, keyframe, frames and end chunks.
#pragma once

#include <cstdint>

#include "replay/binary.hpp"
#include "replay/header.hpp"

namespace retick::replay {

struct RecordedFrame {
  Frame frame;
  std::uint64_t hash = 0;  ///< Of the tick that the frame reaches.
};

// A keyframe is a hash and a snapshot, and the end is a hash. The other two are these. A read that
// goes wrong leaves its Reader failed.

void write_header(Writer& out, const ReplayHeader& header);
/// Leaves unread whatever a later release has appended.
ReplayHeader read_header(Reader& in);

void write_frame(Writer& out, const Frame& frame, std::uint64_t hash);
RecordedFrame read_frame(Reader& in);

}  // namespace retick::replay
