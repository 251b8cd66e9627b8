// Keeps a second world equal to one that is stepped elsewhere, at the cost of what changed. The
// second is only read. The bytes pass between two copies of one build, and are never stored.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/world/world.hpp"

namespace retick::detail {

class Feed {
 public:
  /// What differs from the last call. The world may have been rewound or replaced since.
  Bytes changes(const World& world);

 private:
  struct Sent {
    std::array<std::uint64_t, 3> key{};
    std::uint64_t hash = 0;  ///< 0 for no record.
  };

  std::vector<std::vector<Sent>> sent_;  ///< By table and slot.
  std::vector<std::uint64_t> geometry_;  ///< The blocks that the last whole snapshot carried.
};

/// `world` was made as the fed one was, and has been given all the earlier changes.
Status follow_feed(World& world, ByteView changes);

}  // namespace retick::detail
