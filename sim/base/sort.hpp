// Sorting. Every order here is total, so the algorithm never changes a result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace retick::detail {

/// Quicksort (Hoare, 1962). Each use of std::sort adds five times as much to the download.
template <class T, class Less>
void sort_span(T* items, std::size_t size, const Less& less) {  // NOLINT(misc-no-recursion)
  constexpr std::size_t kShortRun = 16;
  // A pivot's place is scrambled, so that no regular pattern makes it the worst every time.
  for (std::uint32_t scramble = 1; size > kShortRun;) {
    scramble = scramble * 1'664'525U + 1'013'904'223U + static_cast<std::uint32_t>(size);
    std::swap(items[0], items[size / 4 + (std::uint64_t{scramble} * (size / 2) >> 32U)]);
    const T pivot = items[0];
    std::size_t high = size;
    for (std::size_t low = 0;; std::swap(items[low++], items[high])) {
      while (less(items[low], pivot)) {
        ++low;
      }
      while (less(pivot, items[--high])) {
      }
      if (low >= high) {
        break;
      }
    }
    const std::size_t left = high + 1;
    const bool left_is_shorter = 2 * left < size;
    sort_span(items + (left_is_shorter ? 0 : left), left_is_shorter ? left : size - left, less);
    items += left_is_shorter ? left : 0;
    size = left_is_shorter ? size - left : left;
  }
  for (std::size_t i = 1; i < size; ++i) {
    T item = std::move(items[i]);
    std::size_t at = i;
    for (; at > 0 && less(item, items[at - 1]); --at) {
      items[at] = std::move(items[at - 1]);
    }
    items[at] = std::move(item);
  }
}

template <class Items, class Less = std::less<>>
void sort_items(Items& items, const Less& less = {}) {
  sort_span(std::data(items), std::size(items), less);
}

template <class Items, class KeyOf>
void sort_by_key(Items& items, const KeyOf& key_of) {
  sort_items(items, [&](const auto& a, const auto& b) { return key_of(a) < key_of(b); });
}

/// Sorts by distinct keys. It is linear where all but a short tail is in order already, and it
/// allocates only when the vector has no spare capacity for that tail.
template <class T, class KeyOf>
void sort_nearly_sorted(std::vector<T>& items, KeyOf key_of) {
  const auto less = [&](const T& a, const T& b) { return key_of(a) < key_of(b); };
  const std::size_t size = items.size();
  const auto tail = std::is_sorted_until(items.begin(), items.end(), less);
  auto head = static_cast<std::size_t>(tail - items.begin());
  if (head == size) {
    return;
  }
  sort_span(items.data() + head, size - head, less);
  items.resize(2 * size - head);
  std::copy_n(items.data() + head, size - head, items.data() + size);
  for (std::size_t to = size, from = items.size(); from > size;) {
    items[--to] =
        head > 0 && less(items[from - 1], items[head - 1]) ? items[--head] : items[--from];
  }
  items.resize(size);
}

}  // namespace retick::detail
