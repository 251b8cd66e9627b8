// The game bundle: a game's compiled rules and baked levels in one file. See docs/bundles.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"

namespace retick {

/// A replay's header must have room for one.
inline constexpr std::size_t kMaxBundleBytes = std::size_t{128} << 20U;

/// Views of a bundle's sections. The first four are UTF-8.
struct Bundle {
  ByteView script;
  ByteView levels;      ///< JSON: the baked levels by name.
  ByteView lines;       ///< JSON: where the script's lines came from.
  ByteView source_map;  ///< May be empty.
  std::vector<ByteView> blocks;
};

Result<Bytes> pack_bundle(const Bundle& bundle);
/// The result views `file`. Damage, and a format newer than this release's, are refused.
Result<Bundle> open_bundle(ByteView file);
/// Of what can change a result. The levels name their blocks by hash.
std::uint64_t code_hash(const Bundle& bundle);

}  // namespace retick
