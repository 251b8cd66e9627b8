// Deflates and inflates with zlib.
#include "protocol/zlib.hpp"

#include <zlib.h>

#include "sim/base/check.hpp"

namespace retick {

Deflated deflate_bytes(ByteView bytes) {
  // Higher levels take several times as long on snapshots, which are mostly floats.
  constexpr int kLevel = 3;
  uLongf size = compressBound(bytes.size());
  Deflated deflated{.bytes = Bytes(size), .size = static_cast<std::uint32_t>(bytes.size())};
  const int result = compress2(deflated.bytes.data(), &size, bytes.data(), bytes.size(), kLevel);
  RETICK_CHECK(result == Z_OK);
  deflated.bytes.resize(size);
  return deflated;
}

Bytes inflate_bytes(const Deflated& deflated) {
  Bytes bytes(deflated.size);
  uLongf size = bytes.size();
  const int result = uncompress(bytes.data(), &size, deflated.bytes.data(), deflated.bytes.size());
  return result == Z_OK && size == deflated.size ? bytes : Bytes{};
}

}  // namespace retick
