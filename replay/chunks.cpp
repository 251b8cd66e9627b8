// A replay file's outer layer. docs/replays.md describes it byte for byte.
#include "replay/chunks.hpp"

#include <algorithm>
#include <array>

#include "replay/binary.hpp"
#include "sim/base/xxh3.hpp"

namespace retick::replay {
namespace {

constexpr std::array<std::uint8_t, 4> kMagic{'R', 'T', 'K', 'R'};
constexpr std::size_t kPreambleBytes = 8;
constexpr std::size_t kHeadBytes = 32;
constexpr std::size_t kCheckedHeadBytes = 24;
constexpr std::uint32_t kMaxChunkBytes = 256U << 20U;

// Seeding with the chunk's place in the file exposes a chunk that was dropped, repeated or moved.
std::uint64_t checksum(ByteView bytes, std::uint64_t offset) {
  return xxh3(bytes.data(), bytes.size(), offset);
}

Error damaged(const std::string& message) { return {ErrorCode::Damaged, message}; }

}  // namespace

Bytes ChunkWriter::write(const StoredChunk& chunk) {
  Bytes bytes;
  Writer out(bytes);
  if (offset_ == 0) {
    out.raw(kMagic);
    out.fixed(kFormatVersion);
  }
  const std::uint64_t offset = offset_ + bytes.size();
  out.fixed(chunk.type);
  out.fixed(chunk.tick);
  out.fixed(static_cast<std::uint32_t>(chunk.payload.bytes.size()));
  out.fixed(chunk.payload.size);
  out.fixed(checksum(chunk.payload.bytes, offset));
  // The head has a checksum of its own, so that a damaged length is not mistaken for a cut.
  out.fixed(checksum(ByteView(bytes).last(kCheckedHeadBytes), offset));
  out.raw(chunk.payload.bytes);
  offset_ += bytes.size();
  return bytes;
}

void ChunkReader::feed(ByteView bytes) {
  buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(read_));
  read_ = 0;
  buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
}

Result<std::optional<StoredChunk>> ChunkReader::next() {
  if (offset_ == 0) {
    RETICK_TRY(read_preamble());
  }
  chunk_offset_ = offset_;
  if (offset_ == 0 || unread().size() < kHeadBytes) {
    return {std::nullopt};
  }
  Reader in(unread());
  StoredChunk chunk{.type = in.fixed<ChunkType>(), .tick = in.fixed<Tick>()};
  const auto stored_size = in.fixed<std::uint32_t>();
  chunk.payload.size = in.fixed<std::uint32_t>();
  const auto payload_checksum = in.fixed<std::uint64_t>();
  if (in.fixed<std::uint64_t>() != checksum(unread().first(kCheckedHeadBytes), offset_)) {
    return damaged("damaged in the head of " + place() + ": wrong checksum");
  }
  if (std::max(stored_size, chunk.payload.size) > kMaxChunkBytes) {
    return Error{ErrorCode::LimitReached, place() + " passes the limit of 256 MiB"};
  }
  const ByteView stored = in.raw(stored_size);
  if (in.failed()) {
    return {std::nullopt};
  }
  if (payload_checksum != checksum(stored, offset_)) {
    return damaged("damaged in " + place() + ": wrong checksum");
  }
  chunk.payload.bytes.assign(stored.begin(), stored.end());
  consume(kHeadBytes + stored_size);
  return {std::move(chunk)};
}

Status ChunkReader::read_preamble() {
  const ByteView start = unread().first(std::min(unread().size(), kMagic.size()));
  if (!std::equal(start.begin(), start.end(), kMagic.begin())) {
    return damaged("not a Retick replay");
  }
  if (unread().size() < kPreambleBytes) {
    return {};
  }
  const auto version = Reader(unread().subspan(kMagic.size())).fixed<std::uint32_t>();
  if (version != kFormatVersion) {
    return Error{ErrorCode::Unsupported, "replay format version " + std::to_string(version) +
                                             ", but this release reads version " +
                                             std::to_string(kFormatVersion)};
  }
  consume(kPreambleBytes);
  return {};
}

Status ChunkReader::finish() const {
  if (offset_ == 0) {
    return damaged(unread().empty() ? "the file is empty" : "cut off in its first 8 bytes");
  }
  return unread().empty() ? Status{} : damaged("cut off in " + place());
}

std::string ChunkReader::place() const { return "the chunk at byte " + grouped(chunk_offset_); }

void ChunkReader::consume(std::size_t size) {
  read_ += size;
  offset_ += size;
}

std::string grouped(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, 1, ',');
  }
  return text;
}

}  // namespace retick::replay
