// Reads a replay a span at a time, in any order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "replay/span.hpp"
#include "replay/track_shapes.hpp"

namespace retick::replay {

/// Damage after the first keyframe is no error. The replay then ends at the last whole tick before
/// it, and damage() says why. Some is found only when its span is read, so the end can move back.
/// Any call can be made again after ErrorCode::Io; see Source.
class ReplayReader {
 public:
  /// The source must outlive the reader.
  explicit ReplayReader(Source& source) : source_(&source) {}

  /// Comes before all else. Reads the header and the index, or rebuilds an index that is missing.
  Status open();

  [[nodiscard]] const ReplayHeader& header() const { return header_; }
  [[nodiscard]] Tick first_tick() const { return keyframes_.front().tick; }
  [[nodiscard]] Tick last_tick() const { return last_tick_; }
  [[nodiscard]] const std::optional<Error>& damage() const { return damage_; }
  /// The damage and the ticks that are whole, for a person. Empty if there is none.
  [[nodiscard]] std::string warning() const;

  /// The span whose frames reach `tick`, or the first for the first tick.
  [[nodiscard]] std::size_t span_of(Tick tick) const;
  /// False if the replay has no span of that index.
  Result<bool> read(Span& span);

  /// Reads a tick's span, and fails if damage has come before that tick.
  Status check_has(Tick tick);

  /// Adds to blocks() all that the track of a span that has been read can name.
  Status read_blocks(const Span& span);
  [[nodiscard]] const Blocks& blocks() const { return blocks_; }

 private:
  struct Place {
    Tick tick = 0;
    std::uint64_t offset = 0;
  };

  enum class Stage : std::uint8_t { Preamble, Header, Index, Scan, LastSpan, Open };

  Status read_start();
  Status read_index();
  Status scan();
  bool add_place(ChunkType type, Place place);
  Status read_last_span();

  Status read_chunk(Span& span);
  Status read_keyframe(const ChunkHead& head, Span& span);
  Status read_contents(const ChunkHead& head, Span& span);
  Status read_end(const ChunkHead& head, const Span& span);
  void end_early(const Error& damage, std::size_t spans, Tick last);

  Source* source_;
  Stage stage_ = Stage::Preamble;
  ReplayHeader header_;
  std::uint64_t body_offset_ = 0;  ///< Just after the header.
  std::uint64_t index_offset_ = 0;
  std::uint64_t scanned_ = 0;
  Span last_span_;
  std::vector<Place> keyframes_;
  std::vector<std::uint64_t> block_offsets_;
  Tick last_tick_ = 0;
  std::optional<Error> damage_;
  Blocks blocks_;
  std::size_t blocks_read_ = 0;
};

/// "0-1,800".
std::string tick_range(Tick first, Tick last);

}  // namespace retick::replay
