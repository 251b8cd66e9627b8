#include "sim/state/rows.hpp"

#include <bit>
#include <utility>

#include "sim/state/table.hpp"

namespace retick::detail {

Slot Rows::add(const Key& key, std::uint32_t district) {
  RETICK_ASSERT(find(key) == kNoSlot);
  district = district_with_room(district);
  const Slot slot = std::exchange(free_[district], uses_[free_[district]].holds);
  --free_count_;
  keys_[slot] = key;
  uses_[slot] = {.listed = 1};
  uses_[slot].district = district;
  idle_.push_back(slot);
  link(slot);
  return slot;
}

std::uint32_t Rows::district_with_room(std::uint32_t wanted) {
  constexpr std::uint32_t kPlot = 16;
  if (wanted >= free_.size()) {
    free_.resize(2 * std::size_t{wanted} + 1, kNoSlot);
  }
  if (free_[wanted] != kNoSlot) {
    return wanted;
  }
  // Or each district would keep for ever the most that it had ever needed.
  if (fresh_ == capacity() && free_count_ > capacity() / 4) {
    while (free_[lender_] == kNoSlot) {
      lender_ = (lender_ + 1) % static_cast<std::uint32_t>(free_.size());
    }
    return lender_;
  }
  if (fresh_ == capacity()) {
    grow();
  }
  const Slot first = std::exchange(fresh_, std::min(fresh_ + kPlot, capacity()));
  for (Slot slot = fresh_; slot-- > first;) {
    set_free(slot, wanted);
  }
  return wanted;
}

void Rows::set_free(Slot slot, std::uint32_t district) {
  uses_[slot].holds = std::exchange(free_[district], slot);
  ++free_count_;
}

void Rows::grow() {
  const std::uint32_t wanted = capacity() + capacity() / 2 + 4;
  keys_.resize(wanted);
  uses_.resize(wanted);
  idle_.reserve(wanted);
  for (Table* table : tables_) {
    table->grow(wanted);
  }
  const std::vector<Slot> linked = std::move(buckets_);
  buckets_.assign(std::bit_ceil(2 * wanted), kNoSlot);
  for (const Slot slot : linked) {
    if (slot != kNoSlot) {
      link(slot);
    }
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
  set_free(slot, uses_[slot].district);
}

}  // namespace retick::detail
