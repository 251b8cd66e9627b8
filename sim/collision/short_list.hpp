// A list on the stack whose unused room costs nothing, not even zeroing.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "sim/base/check.hpp"

namespace retick::detail {

template <class T, std::uint32_t Capacity>
class ShortList {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  ShortList() {}  // "= default" would be deleted, because of the union
  ShortList(const ShortList&) = delete;
  ShortList& operator=(const ShortList&) = delete;

  /// A full list ignores the item. Capacities are chosen so that only rounding can fill one.
  void push(const T& item) {
    if (size_ < Capacity) {
      std::construct_at(&items_[size_++], item);
    }
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* begin() { return items_; }
  [[nodiscard]] T* end() { return items_ + size_; }
  [[nodiscard]] const T* begin() const { return items_; }
  [[nodiscard]] const T* end() const { return items_ + size_; }
  [[nodiscard]] std::span<const T> view() const { return {items_, size_}; }
  const T& operator[](std::uint32_t i) const {
    RETICK_ASSERT(i < size_);
    return items_[i];
  }

 private:
  std::uint32_t size_ = 0;
  union {
    T items_[Capacity];
  };
};

}  // namespace retick::detail
