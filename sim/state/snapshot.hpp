// The portable form of a store. docs/architecture.md gives it byte for byte.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/state/store.hpp"

namespace retick::detail {

inline constexpr std::uint8_t kSnapshotFormat = 1;

/// One table as a snapshot describes it, in key order.
struct TableImage {
  std::string name;
  std::uint32_t key_words = 0;
  Layout layout;
  std::vector<Key> keys;
  Bytes values;

  [[nodiscard]] ByteView value(std::size_t row) const {
    return {values.data() + row * layout.size(), layout.size()};
  }
};

/// The tables that have records, in name order.
using Image = std::vector<TableImage>;

/// Adds an empty table in its place.
TableImage& add_table(Image& image, const std::string& name, std::uint32_t key_words,
                      const Layout& layout);
Image capture(const Store& store);
Bytes encode_snapshot(const Image& image, std::uint32_t simulation_version);
/// Checks the form: checksum, lengths, order, and that every value fits its field.
Result<Image> decode_snapshot(ByteView bytes);

}  // namespace retick::detail
