// The hulls, meshes and height fields that a world's shapes name by hash.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/dynamics/records.hpp"

namespace retick::detail {

/// Blocks never change, so holding more of them than the records name changes no result.
class GeometryLibrary {
 public:
  struct Item {
    std::uint64_t hash;
    Geometry geometry;
    bool level;  ///< Every copy of the world has it, so snapshots do not carry it.
    bool used = false;
  };

  /// Does nothing for geometry that has no block.
  void add(const Geometry& geometry, bool level = false);
  /// Null if there is none.
  [[nodiscard]] const Item* find(std::uint64_t hash) const;
  /// The shape's block must be here.
  [[nodiscard]] Collider collider(const Shape& shape) const;

  /// Whether enough has been added since the last drop_unused to make another worth its cost.
  [[nodiscard]] bool has_grown() const { return added_bytes_ > kept_bytes_ + (1U << 16U); }
  void mark_used(const Shape& shape);
  void drop_unused();

 private:
  [[nodiscard]] std::size_t place_of(std::uint64_t hash) const;

  std::vector<Item> items_;  ///< In hash order.
  std::size_t kept_bytes_ = 0;
  std::size_t added_bytes_ = 0;
};

}  // namespace retick::detail
