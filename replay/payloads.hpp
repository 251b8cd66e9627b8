// What is inside the header, frames and events chunks.
#pragma once

#include <cstdint>

#include "replay/binary.hpp"
#include "replay/header.hpp"
#include "sim/match/match.hpp"

namespace retick::replay {

struct RecordedFrame {
  Frame frame;
  std::uint64_t hash = 0;  ///< Of the tick that the frame reaches.
};

struct RecordedEvent {
  Tick tick = 0;
  Event event;
};

// A read that goes wrong leaves its Reader failed.

void write_header(Writer& out, const ReplayHeader& header);
/// Leaves unread whatever a later release has appended.
ReplayHeader read_header(Reader& in);

void write_frame(Writer& out, const Frame& frame, std::uint64_t hash);
RecordedFrame read_frame(Reader& in);

/// `age` counts from the chunk's tick.
void write_event(Writer& out, Tick age, const Event& event);
RecordedEvent read_event(Reader& in, Tick chunk_tick, const ReplayHeader& header);

/// Neutral for a slot that the frame leaves out.
ByteView input_of(const Frame& frame, const Layout& input, PlayerId player);

}  // namespace retick::replay
