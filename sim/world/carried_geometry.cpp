#include "sim/world/carried_geometry.hpp"

#include <algorithm>
#include <cstring>

#include "sim/base/sort.hpp"

namespace retick::detail {
namespace {

struct Piece {
  std::uint32_t size = 0;
  std::array<std::uint32_t, 31> words{};
};

Layout piece_layout() { return {{"size", FieldType::U32}, {"words", FieldType::U32, 31}}; }

Error damaged(const std::string& cause) {
  return {ErrorCode::Damaged, "snapshot: its geometry: " + cause};
}

}  // namespace

bool is_carried(const Tables& tables, const Shape& shape) {
  return has_block(shape.kind) && !tables.geometry.find(shape.geometry)->level;
}

std::vector<std::uint64_t> carried_blocks(const Tables& tables) {
  std::vector<std::uint64_t> hashes;
  tables.shapes.for_each([&](Slot slot) {
    if (is_carried(tables, tables.shapes[slot])) {
      hashes.push_back(tables.shapes[slot].geometry);
    }
  });
  sort_items(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  return hashes;
}

void attach_geometry(const Tables& tables, Image& image) {
  const std::vector<std::uint64_t> hashes = carried_blocks(tables);
  if (hashes.empty()) {
    return;
  }
  TableImage& table = add_table(image, kGeometryTable, 2, piece_layout());
  for (const std::uint64_t hash : hashes) {
    ByteView rest = block_of(tables.geometry.find(hash)->geometry)->bytes();
    for (std::uint64_t index = 0; !rest.empty(); ++index) {
      Piece piece;
      piece.size = static_cast<std::uint32_t>(std::min(rest.size(), sizeof piece.words));
      std::memcpy(piece.words.data(), rest.data(), piece.size);
      rest = rest.subspan(piece.size);
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(&piece);
      table.keys.push_back({hash, index});
      table.values.insert(table.values.end(), bytes, bytes + sizeof piece);
    }
  }
}

Status load_geometry(const TableImage& table, GeometryLibrary& library) {
  if (table.key_words != 2 || table.layout != piece_layout()) {
    return damaged("its fields are unknown");
  }
  Bytes block;
  for (std::size_t row = 0; row < table.keys.size(); ++row) {
    std::uint32_t size = 0;
    std::memcpy(&size, table.value(row).data(), sizeof size);
    const ByteView words = table.value(row).subspan(sizeof size);
    if (size > words.size()) {
      return damaged("a piece is too long");
    }
    block.insert(block.end(), words.begin(), words.begin() + size);
    const std::uint64_t hash = table.keys[row][0];
    if (row + 1 == table.keys.size() || table.keys[row + 1][0] != hash) {
      const Result<Geometry> geometry = geometry_from_bytes(block);
      if (!geometry) {
        return damaged(geometry.error().message);
      }
      if (block_of(*geometry)->hash() != hash) {
        return damaged("a block does not have the hash that names it");
      }
      library.add(*geometry);
      block.clear();
    }
  }
  return {};
}

}  // namespace retick::detail
