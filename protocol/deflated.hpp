// Compressed bytes that their owner inflates, so that the wasm module needs no zlib.
#pragma once

#include <cstdint>

#include "sim/base/bytes.hpp"

namespace retick {

enum class Content : std::uint8_t {
  Mixed,
  SmallNumbers,  ///< Noise about zero, in which a short repeat is chance and not worth a reference.
};

/// A zlib stream (RFC 1950), which `new DecompressionStream("deflate")` reads.
struct Deflated {
  Bytes bytes;
  std::uint32_t size = 0;  ///< Once inflated. Stop at this many bytes: more means damage.
};

}  // namespace retick
