// PairLists: each body's pairs, side by side in memory. A step walks all of them, and in a linked
// list every hop would wait for a cache miss.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/state/rows.hpp"

namespace retick::detail {

/// One body's end of a pair.
struct PairEnd {
  std::uint32_t link;  ///< Twice the pair's slot, plus the body's side.
  Slot other;          ///< The other body.

  [[nodiscard]] Slot pair() const { return link / 2; }
  [[nodiscard]] std::uint32_t side() const { return link % 2; }
};

/// Every list has a block of one array, whose size is a power of two.
class PairLists {
 public:
  struct List {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    std::uint8_t order = 0;  ///< The block holds 1 << order; 0 for no block.
  };

  PairLists() { free_.fill(kNone); }

  [[nodiscard]] const PairEnd& at(const List& list, std::uint32_t place) const {
    return ends_[list.first + place];
  }

  /// Returns its place in the list.
  std::uint32_t add(List& list, PairEnd end) {
    if (list.order == 0 || list.size == 1U << list.order) {
      move_to_block(list, std::max<std::uint8_t>(list.order + 1, kLeastOrder));
    }
    ends_[list.first + list.size] = end;
    return list.size++;
  }

  /// Returns the end that has taken its place, which is itself if it was the last.
  PairEnd remove(List& list, std::uint32_t place) {
    const PairEnd last = ends_[list.first + place] = ends_[list.first + --list.size];
    if (list.size == 0) {
      release(std::exchange(list, {}));
    }
    return last;
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr std::uint8_t kLeastOrder = 2;

  void move_to_block(List& list, std::uint8_t order) {
    std::uint32_t first = free_[order];
    if (first != kNone) {
      free_[order] = ends_[first].link;
    } else {
      first = static_cast<std::uint32_t>(ends_.size());
      ends_.resize(first + (std::size_t{1} << order));
    }
    std::copy_n(ends_.data() + list.first, list.size, ends_.data() + first);
    release(std::exchange(list, {first, list.size, order}));
  }

  void release(const List& list) {
    if (list.order != 0) {
      ends_[list.first].link = std::exchange(free_[list.order], list.first);
    }
  }

  std::vector<PairEnd> ends_;
  std::array<std::uint32_t, 32> free_{};  ///< By order. A free block's first link is the next.
};

}  // namespace retick::detail
