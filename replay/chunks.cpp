// A replay file's outer layer. docs/replay-format.md describes it byte for byte.
#include "replay/chunks.hpp"

#include <algorithm>
#include <array>

#include "replay/binary.hpp"
#include "sim/base/xxh3.hpp"

namespace retick::replay {
namespace {

constexpr std::array<std::uint8_t, 4> kMagic{'R', 'T', 'K', 'R'};
constexpr std::size_t kCheckedHeadBytes = 24;
constexpr std::uint32_t kMaxChunkBytes = 256U << 20U;
constexpr std::uint64_t kBestDeflateRatio = 1032;

// Seeding with the chunk's place in the file exposes a chunk that was dropped, repeated or moved.
std::uint64_t checksum(ByteView bytes, std::uint64_t offset) {
  return xxh3(bytes.data(), bytes.size(), offset);
}

std::string place(std::uint64_t offset) { return "the chunk at byte " + grouped(offset); }

Error damaged(const std::string& message) { return {ErrorCode::Damaged, message}; }

Result<ByteView> read_stored(Source& source, const ChunkHead& head) {
  // With its head, so that a source that keeps one range never has to choose between the two.
  const Result<ByteView> chunk = source.read(head.offset, kHeadBytes + head.stored_size);
  RETICK_TRY(chunk);
  const ByteView stored = chunk->subspan(kHeadBytes);
  if (checksum(stored, head.offset) != head.checksum) {
    return damaged("damaged in " + place(head.offset) + ": wrong checksum");
  }
  return stored;
}

}  // namespace

Bytes ChunkWriter::write(const Chunk& chunk) {
  Bytes bytes;
  if (offset_ == 0) {
    Writer out(bytes);
    out.raw(kMagic);
    out.fixed(kFormatVersion);
  }
  const std::uint64_t offset = offset_ + bytes.size();
  if (chunk.type == ChunkType::Keyframe || chunk.type == ChunkType::Geometry) {
    Writer entry(index_);
    entry.fixed(chunk.type);
    entry.fixed(chunk.tick);
    entry.fixed(offset);
  }
  if (chunk.type == ChunkType::End) {
    Chunk end = chunk;
    Writer(end.payload).fixed(offset);
    append({ChunkType::Index, chunk.tick, index_}, deflate_, bytes);
    append(end, nullptr, bytes);
  } else {
    append(chunk, deflate_, bytes);
  }
  offset_ += bytes.size();
  return bytes;
}

void ChunkWriter::append(const Chunk& chunk, Deflater deflate, Bytes& bytes) const {
  const Content content = chunk.type == ChunkType::Track ? Content::SmallNumbers : Content::Mixed;
  const Bytes stream = deflate != nullptr ? deflate(chunk.payload, content).bytes : Bytes{};
  const bool shrank = deflate != nullptr && stream.size() < chunk.payload.size();
  const Bytes& stored = shrank ? stream : chunk.payload;
  const std::uint64_t offset = offset_ + bytes.size();
  Writer out(bytes);
  out.fixed(chunk.type);
  out.fixed(chunk.tick);
  out.fixed(static_cast<std::uint32_t>(stored.size()));
  out.fixed(static_cast<std::uint32_t>(chunk.payload.size()));
  out.fixed(checksum(stored, offset));
  // The head has a checksum of its own, so that a damaged length is not mistaken for a cut.
  out.fixed(checksum(ByteView(bytes).last(kCheckedHeadBytes), offset));
  out.raw(stored);
}

Status check_preamble(Source& source) {
  if (source.size() == 0) {
    return damaged("the file is empty");
  }
  const Result<ByteView> start = source.read(
      0, static_cast<std::uint32_t>(std::min<std::uint64_t>(source.size(), kPreambleBytes)));
  RETICK_TRY(start);
  const ByteView magic = start->first(std::min(start->size(), kMagic.size()));
  if (!std::equal(magic.begin(), magic.end(), kMagic.begin())) {
    return damaged("not a Retick replay");
  }
  if (start->size() < kPreambleBytes) {
    return damaged("cut off in its first 8 bytes");
  }
  const auto version = Reader(start->subspan(kMagic.size())).fixed<std::uint32_t>();
  if (version != kFormatVersion) {
    return Error{ErrorCode::Unsupported, "replay format version " + std::to_string(version) +
                                             ", but this release reads version " +
                                             std::to_string(kFormatVersion)};
  }
  return {};
}

Result<ChunkHead> read_head(Source& source, std::uint64_t offset) {
  if (offset >= source.size() || source.size() - offset < kHeadBytes) {
    return damaged((offset >= source.size() ? "cut off before " : "cut off in ") + place(offset));
  }
  const Result<ByteView> bytes = source.read(offset, kHeadBytes);
  RETICK_TRY(bytes);
  Reader in(*bytes);
  const ChunkHead head{offset,
                       in.fixed<ChunkType>(),
                       in.fixed<Tick>(),
                       in.fixed<std::uint32_t>(),
                       in.fixed<std::uint32_t>(),
                       in.fixed<std::uint64_t>()};
  if (in.fixed<std::uint64_t>() != checksum(bytes->first(kCheckedHeadBytes), offset)) {
    return damaged("damaged in the head of " + place(offset) + ": wrong checksum");
  }
  if (head.size > kMaxChunkBytes) {
    return damaged_chunk(offset, "passes the limit of 256 MiB");
  }
  if (head.stored_size > head.size || head.size > head.stored_size * kBestDeflateRatio) {
    return damaged_chunk(offset, "has sizes that cannot be");
  }
  if (head.end() > source.size()) {
    return damaged("cut off in " + place(offset));
  }
  return head;
}

Result<Bytes> read_payload(Source& source, const ChunkHead& head) {
  const Result<ByteView> stored = read_stored(source, head);
  RETICK_TRY(stored);
  if (head.stored_size == head.size) {
    return Bytes(stored->begin(), stored->end());
  }
  Result<Bytes> payload = source.inflate(head.offset, *stored, head.size);
  if (payload && payload->size() != head.size) {
    return damaged_chunk(head.offset, "does not inflate");
  }
  return payload;
}

Status skip_payload(Source& source, const ChunkHead& head) {
  RETICK_TRY(read_stored(source, head));
  return {};
}

Error damaged_chunk(std::uint64_t offset, const std::string& fault) {
  return damaged(place(offset) + " " + fault);
}

std::string grouped(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, 1, ',');
  }
  return text;
}

}  // namespace retick::replay
