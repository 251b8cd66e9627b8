#include "sim/dynamics/geometry_library.hpp"

#include <algorithm>
#include <utility>

namespace retick::detail {

std::size_t GeometryLibrary::place_of(std::uint64_t hash) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(items_, hash, {}, &Item::hash) -
                                  items_.begin());
}

void GeometryLibrary::add(const Geometry& geometry, bool level) {
  const GeometryBlock* block = block_of(geometry);
  if (block != nullptr && find(block->hash()) == nullptr) {
    items_.insert(items_.begin() + static_cast<std::ptrdiff_t>(place_of(block->hash())),
                  {block->hash(), geometry, level});
    added_bytes_ += level ? 0 : block->bytes().size();
  }
}

const GeometryLibrary::Item* GeometryLibrary::find(std::uint64_t hash) const {
  const std::size_t place = place_of(hash);
  return place < items_.size() && items_[place].hash == hash ? &items_[place] : nullptr;
}

Collider GeometryLibrary::collider(const Shape& shape) const {
  if (!has_block(shape.kind)) {
    return {shape.kind, shape.size};
  }
  const Item* item = find(shape.geometry);
  RETICK_CHECK(item != nullptr);
  return {shape.kind, shape.size, &block_of(item->geometry)->block()};
}

void GeometryLibrary::mark_used(const Shape& shape) {
  if (has_block(shape.kind)) {
    items_[place_of(shape.geometry)].used = true;
  }
}

void GeometryLibrary::drop_unused() {
  std::erase_if(items_, [](const Item& item) { return !item.used && !item.level; });
  kept_bytes_ = added_bytes_ = 0;
  for (Item& item : items_) {
    item.used = false;
    kept_bytes_ += item.level ? 0 : block_of(item.geometry)->bytes().size();
  }
}

}  // namespace retick::detail
