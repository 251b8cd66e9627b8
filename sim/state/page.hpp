// Pages: the memory in which the journal keeps records.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "sim/base/inline.hpp"
#include "sim/math/vector_support.hpp"
#include "sim/state/rows.hpp"

namespace retick::detail {

#ifdef RETICK_VECTORS
using Chunk [[gnu::vector_size(16)]] = std::uint64_t;
#else
using Chunk = std::array<std::uint64_t, 2>;
#endif

// Records are a few dozen bytes and a multiple of 8, where a call to memcpy costs more than the
// copy, above all in wasm.

template <class T>
void copy_as(std::uint8_t* to, const std::uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  std::memcpy(to, &value, sizeof value);
}

template <class T>
void swap_as(std::uint8_t* a, std::uint8_t* b) {
  T value;
  std::memcpy(&value, a, sizeof value);
  copy_as<T>(a, b);
  std::memcpy(b, &value, sizeof value);
}

RETICK_INLINE void copy_record(std::uint8_t* to, const std::uint8_t* from, std::uint32_t stride) {
  std::uint32_t at = 0;
  for (; at + 16 <= stride; at += 16) {
    copy_as<Chunk>(to + at, from + at);
  }
  if (at < stride) {
    copy_as<std::uint64_t>(to + at, from + at);
  }
}

RETICK_INLINE void swap_record(std::uint8_t* a, std::uint8_t* b, std::uint32_t stride) {
  std::uint32_t at = 0;
  for (; at + 16 <= stride; at += 16) {
    swap_as<Chunk>(a + at, b + at);
  }
  if (at < stride) {
    swap_as<std::uint64_t>(a + at, b + at);
  }
}

/// One version of one record. Its value follows it in memory.
struct Entry {
  Slot slot;
  std::uint32_t present;  ///< 0 if there was no record; the value then means nothing.

  std::uint8_t* value() { return reinterpret_cast<std::uint8_t*>(this + 1); }
  [[nodiscard]] const std::uint8_t* value() const {
    return reinterpret_cast<const std::uint8_t*>(this + 1);
  }
};

/// Entries of one table.
struct Page {
  static constexpr std::uint32_t kBytes = 4072;

  Page* next;
  std::uint16_t table;
  std::uint16_t entry_bytes;
  std::uint32_t used;
  alignas(8) std::array<std::uint8_t, kBytes> bytes;

  template <class Visit>
  void for_each(Visit visit) {
    const std::uint32_t step = entry_bytes;
    for (std::uint8_t *at = bytes.data(), *end = at + used; at != end; at += step) {
      visit(*reinterpret_cast<Entry*>(at));
    }
  }
};

/// Hands out the page that came back last, which is likely still in cache.
class PagePool {
 public:
  Page* take() {
    if (free_ == nullptr) {
      grow();
    }
    Page* page = free_;
    free_ = page->next;
    ++taken_;
    return page;
  }

  /// Takes back a whole chain.
  void give(Page*& chain) {
    while (chain != nullptr) {
      Page* page = chain;
      chain = page->next;
      page->next = free_;
      free_ = page;
      --taken_;
    }
  }

  [[nodiscard]] std::size_t bytes_taken() const { return taken_ * sizeof(Page); }

 private:
  static constexpr std::size_t kSlabPages = 64;
  using Slab = std::array<Page, kSlabPages>;

  void grow() {
    // Left uninitialised, so that the pages are not resident until they are used.
    slabs_.emplace_back(new Slab);
    for (Page& page : *slabs_.back()) {
      page.next = free_;
      free_ = &page;
    }
  }

  std::vector<std::unique_ptr<Slab>> slabs_;
  Page* free_ = nullptr;
  std::size_t taken_ = 0;
};

/// Where tables put the old value of a record that they are about to change.
struct Recorder {
  PagePool pool;
  Page** delta = nullptr;   ///< The chain being written; null when there is no history.
  std::uint64_t epoch = 1;  ///< Changes with `delta`: a record is saved once in each.
  Tick horizon = 0;         ///< No entry belongs to this tick or a later one.
};

}  // namespace retick::detail
