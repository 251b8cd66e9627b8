// A replay file's outer layer: its version, then checksummed, compressed chunks.
#pragma once

#include <cstdint>
#include <string>

#include "protocol/deflated.hpp"
#include "replay/source.hpp"
#include "sim/state/id.hpp"

namespace retick::replay {

/// Rises only if an older reader could not skip what is new.
inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::uint32_t kPreambleBytes = 8;
inline constexpr std::uint32_t kHeadBytes = 32;
/// Of the whole End chunk, so that a reader finds it from the file's size.
inline constexpr std::uint32_t kEndBytes = kHeadBytes + 16;

/// Four letters as they lie in the file. A reader skips a type that it does not know.
enum class ChunkType : std::uint32_t {
  Header = 0x44414548,    ///< HEAD
  Geometry = 0x4D4F4547,  ///< GEOM
  Keyframe = 0x4659454B,  ///< KEYF
  Track = 0x4B415254,     ///< TRAK
  Events = 0x544E5645,    ///< EVNT
  Frames = 0x534D5246,    ///< FRMS
  Index = 0x58444E49,     ///< INDX
  End = 0x454E4F44,       ///< DONE
};

struct Chunk {
  ChunkType type{};
  Tick tick = 0;  ///< Where its contents start.
  Bytes payload;
};

class ChunkWriter {
 public:
  using Deflater = Deflated (*)(ByteView, Content);

  /// With no deflater, chunks are stored as they are.
  explicit ChunkWriter(Deflater deflate = nullptr) : deflate_(deflate) {}

  /// The next bytes of the file. Those of the first chunk start with the file's version. An End
  /// chunk is given with only its hash, and is written with the index.
  Bytes write(const Chunk& chunk);

 private:
  void append(const Chunk& chunk, Deflater deflate, Bytes& bytes) const;

  Deflater deflate_;
  std::uint64_t offset_ = 0;
  Bytes index_;
};

struct ChunkHead {
  std::uint64_t offset = 0;
  ChunkType type{};
  Tick tick = 0;
  std::uint32_t stored_size = 0;
  std::uint32_t size = 0;
  std::uint64_t checksum = 0;

  [[nodiscard]] std::uint64_t end() const { return offset + kHeadBytes + stored_size; }
};

Status check_preamble(Source& source);
/// Also checks that the file holds all of the chunk.
Result<ChunkHead> read_head(Source& source, std::uint64_t offset);
Result<Bytes> read_payload(Source& source, const ChunkHead& head);
/// Checks the checksum, and inflates nothing.
Status skip_payload(Source& source, const ChunkHead& head);

/// "the chunk at byte 81,920 `fault`".
Error damaged_chunk(std::uint64_t offset, const std::string& fault);
/// 81920 as "81,920".
std::string grouped(std::uint64_t number);

}  // namespace retick::replay
