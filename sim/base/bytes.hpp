// The byte types of every interface.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace retick {

static_assert(std::endian::native == std::endian::little,
              "records are hashed and stored as they lie in memory");

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

}  // namespace retick
