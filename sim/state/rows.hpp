// Rows: gives each key a memory slot, which the tables that share those keys use alike.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "sim/base/check.hpp"
#include "sim/state/id.hpp"

namespace retick::detail {

/// Words that a record type does not use are zero.
using Key = std::array<std::uint64_t, 3>;

/// Where a key lives in memory. No result may depend on it.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = ~Slot{0};

class Table;

/// A row outlives its records for as long as the journal can bring them back. So the journal and
/// the caches refer to slots and never look up a key, and a body that two runs of a tick both make
/// has one slot in both.
class Rows {
 public:
  explicit Rows(std::uint32_t key_words) : key_words_(key_words) {}

  void attach(Table& table) { tables_.push_back(&table); }

  [[nodiscard]] std::uint32_t key_words() const { return key_words_; }
  /// Every slot is below this.
  [[nodiscard]] std::uint32_t capacity() const { return static_cast<std::uint32_t>(keys_.size()); }
  [[nodiscard]] const Key& key(Slot slot) const { return keys_[slot]; }

  [[nodiscard]] Slot find(const Key& key) const {
    if (buckets_.empty()) {
      return kNoSlot;
    }
    for (std::uint32_t at = home(key);; at = (at + 1) & mask()) {
      const Slot slot = buckets_[at];
      if (slot == kNoSlot || same(keys_[slot], key)) {
        return slot;
      }
    }
  }

  /// Adds a key that has no row. Invalidates references into the attached tables. Rows that are
  /// given the same `district`, a small number, mostly lie together in memory.
  Slot add(const Key& key, std::uint32_t district = 0);

  Slot find_or_add(const Key& key) {
    const Slot slot = find(key);
    return slot != kNoSlot ? slot : add(key);
  }

  /// Records and caches hold the rows that they use.
  void hold(Slot slot) { ++uses_[slot].holds; }

  /// `until` keeps the row while the journal reaches back before that tick.
  void let_go(Slot slot, Tick until = 0) {
    Use& use = uses_[slot];
    RETICK_ASSERT(use.holds > 0);
    use.until = std::max(use.until, until);
    if (--use.holds == 0 && use.listed == 0) {
      use.listed = 1;
      idle_.push_back(slot);
    }
  }

  /// Frees the rows that nothing needs now that history starts at `oldest`, telling `on_free`
  /// first.
  template <class OnFree>
  void collect(Tick oldest, OnFree on_free) {
    std::erase_if(idle_, [&](Slot slot) {
      Use& use = uses_[slot];
      if (use.holds == 0 && use.until > oldest) {
        return false;
      }
      use.listed = 0;
      if (use.holds == 0) {
        on_free(slot);
        remove(slot);
      }
      return true;
    });
  }

 private:
  struct Use {
    std::uint32_t holds = 0;  ///< Of a free row, the next free one in its district.
    Tick until = 0;
    std::uint32_t district : 31 = 0;
    std::uint32_t listed : 1 = 0;  ///< In idle_.
  };

  static bool same(const Key& a, const Key& b) {
    return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) == 0;
  }

  [[nodiscard]] std::uint32_t mask() const {
    return static_cast<std::uint32_t>(buckets_.size()) - 1;
  }

  [[nodiscard]] std::uint32_t home(const Key& key) const {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    std::uint64_t mixed = key[0] * kOdd;
    mixed = ((mixed ^ (mixed >> 32U)) + key[1] + (key[2] << 48U)) * kOdd;
    return static_cast<std::uint32_t>(mixed >> 32U) & mask();
  }

  std::uint32_t district_with_room(std::uint32_t wanted);
  void set_free(Slot slot, std::uint32_t district);
  void grow();
  void link(Slot slot);
  void remove(Slot slot);

  std::uint32_t key_words_;
  std::vector<Key> keys_;
  std::vector<Use> uses_;
  std::vector<Slot> buckets_;  ///< Open addressing, at most half full.
  std::vector<Slot> free_;     ///< The first in each district.
  std::uint32_t free_count_ = 0;
  std::uint32_t lender_ = 0;  ///< The district that last gave a row to another.
  Slot fresh_ = 0;            ///< From here on, rows are in no district yet.
  std::vector<Slot> idle_;
  std::vector<Table*> tables_;
};

}  // namespace retick::detail
