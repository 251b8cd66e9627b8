// Deflates and inflates with zlib.
#include "protocol/zlib.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "sim/base/check.hpp"

namespace retick {

Deflated deflate_bytes(ByteView bytes) { return deflate_as(bytes, Content::Mixed); }

Deflated deflate_as(ByteView bytes, Content content) {
  // Higher levels take several times as long on snapshots, which are mostly floats. Filtering
  // starts at level 4.
  const bool filtered = content == Content::SmallNumbers;
  constexpr int kMemoryLevel = 8;
  z_stream stream{};
  RETICK_CHECK(deflateInit2(&stream, filtered ? 4 : 3, Z_DEFLATED, MAX_WBITS, kMemoryLevel,
                            filtered ? Z_FILTERED : Z_DEFAULT_STRATEGY) == Z_OK);
  Deflated deflated{.size = static_cast<std::uint32_t>(bytes.size())};
  deflated.bytes.resize(deflateBound(&stream, deflated.size));
  stream.next_in = bytes.data();
  stream.avail_in = deflated.size;
  stream.next_out = deflated.bytes.data();
  stream.avail_out = static_cast<uInt>(deflated.bytes.size());
  RETICK_CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  deflated.bytes.resize(stream.total_out);
  deflateEnd(&stream);
  return deflated;
}

Bytes inflate_bytes(const Deflated& deflated) {
  Bytes bytes(deflated.size);
  uLongf size = bytes.size();
  const int result = uncompress(bytes.data(), &size, deflated.bytes.data(), deflated.bytes.size());
  return result == Z_OK && size == deflated.size ? bytes : Bytes{};
}

}  // namespace retick
