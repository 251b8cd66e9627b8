// A replay file's outer layer: its version, then checksummed, compressed chunks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "protocol/deflated.hpp"
#include "sim/base/result.hpp"
#include "sim/state/id.hpp"

namespace retick::replay {

/// Rises only if an older reader could not skip what is new.
inline constexpr std::uint32_t kFormatVersion = 1;

/// Four letters as they lie in the file. A reader skips a type that it does not know.
enum class ChunkType : std::uint32_t {
  Header = 0x44414548,    ///< HEAD
  Keyframe = 0x4659454B,  ///< KEYF
  Frames = 0x534D5246,    ///< FRMS
  Track = 0x4B415254,     ///< TRAK
  End = 0x454E4F44,       ///< DONE
};

struct Chunk {
  ChunkType type{};
  Tick tick = 0;  ///< Where its contents start.
  Bytes payload;
};

struct StoredChunk {
  ChunkType type{};
  Tick tick = 0;
  Deflated payload;
};

class ChunkWriter {
 public:
  /// The next bytes of the file. Those of the first chunk start with the file's version.
  Bytes write(const StoredChunk& chunk);

 private:
  std::uint64_t offset_ = 0;
};

/// Holds only the bytes that it has not yet handed on.
class ChunkReader {
 public:
  void feed(ByteView bytes);
  /// The next chunk, its checksums checked; nothing until more bytes are fed.
  Result<std::optional<StoredChunk>> next();
  /// At the end of the file: an error unless it ends between two chunks.
  [[nodiscard]] Status finish() const;

  /// "the chunk at byte 81,920", for the one last read or being read.
  [[nodiscard]] std::string place() const;

 private:
  [[nodiscard]] ByteView unread() const { return ByteView(buffer_).subspan(read_); }
  Status read_preamble();
  void consume(std::size_t size);

  Bytes buffer_;
  std::size_t read_ = 0;      ///< In the buffer,
  std::uint64_t offset_ = 0;  ///< and in the file.
  std::uint64_t chunk_offset_ = 0;
};

/// 81920 as "81,920".
std::string grouped(std::uint64_t number);

}  // namespace retick::replay
