#include "sim/state/rows.hpp"

#include <bit>

#include "sim/state/table.hpp"

namespace retick::detail {

Slot Rows::add(const Key& key) {
  RETICK_ASSERT(find(key) == kNoSlot);
  if (free_.empty()) {
    grow();
  }
  const Slot slot = free_.back();
  free_.pop_back();
  keys_[slot] = key;
  uses_[slot] = {.listed = true};
  idle_.push_back(slot);
  link(slot);
  return slot;
}

void Rows::grow() {
  const std::uint32_t used = capacity();
  const std::uint32_t wanted = used + used / 2 + 4;
  keys_.resize(wanted);
  uses_.resize(wanted);
  free_.reserve(wanted);
  idle_.reserve(wanted);
  for (Slot slot = wanted; slot-- > used;) {
    free_.push_back(slot);
  }
  for (Table* table : tables_) {
    table->grow(wanted);
  }
  buckets_.assign(std::bit_ceil(2 * wanted), kNoSlot);
  for (Slot slot = 0; slot < used; ++slot) {
    link(slot);
  }
}

void Rows::link(Slot slot) {
  std::uint32_t at = home(keys_[slot]);
  while (buckets_[at] != kNoSlot) {
    at = (at + 1) & mask();
  }
  buckets_[at] = slot;
}

void Rows::remove(Slot slot) {
  std::uint32_t hole = home(keys_[slot]);
  while (buckets_[hole] != slot) {
    hole = (hole + 1) & mask();
  }
  // Moves back whatever probed past the hole, so that no tombstones pile up.
  for (std::uint32_t at = (hole + 1) & mask(); buckets_[at] != kNoSlot; at = (at + 1) & mask()) {
    if (((at - home(keys_[buckets_[at]])) & mask()) >= ((at - hole) & mask())) {
      buckets_[hole] = buckets_[at];
      hole = at;
    }
  }
  buckets_[hole] = kNoSlot;
  free_.push_back(slot);
}

}  // namespace retick::detail
