#include "sim/base/xxh3.hpp"

// In wasm, xxhash.h reaches <cmath> from inside extern "C" unless it has been included already.
#include <cmath>
//
#include <xxhash.h>

namespace retick {

std::uint64_t xxh3(const void* bytes, std::size_t size, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

}  // namespace retick
