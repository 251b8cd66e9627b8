// XXH3, compiled once: inlined at each use, it would swell the wasm module.
#pragma once

#include <cstddef>
#include <cstdint>

namespace retick {

std::uint64_t xxh3(const void* bytes, std::size_t size, std::uint64_t seed = 0);

}  // namespace retick
