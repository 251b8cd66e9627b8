// Sorting for lists that are much the same from one tick to the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace retick::detail {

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
  std::sort(tail, items.end(), less);
  items.resize(2 * size - head);
  std::copy_n(items.data() + head, size - head, items.data() + size);
  for (std::size_t to = size, from = items.size(); from > size;) {
    items[--to] =
        head > 0 && less(items[from - 1], items[head - 1]) ? items[--head] : items[--from];
  }
  items.resize(size);
}

}  // namespace retick::detail
