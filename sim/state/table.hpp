// Table: the records of one type. Every write passes through it, so it is the one place that feeds
// the hash, the journal and the caches.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "sim/base/inline.hpp"
#include "sim/base/team.hpp"
#include "sim/state/layout.hpp"
#include "sim/state/page.hpp"
#include "sim/state/record.hpp"
#include "sim/state/rows.hpp"

namespace retick::detail {

constexpr std::uint32_t stride_for(std::size_t size) {
  return static_cast<std::uint32_t>((size + 7) / 8 * 8);
}

class Table {
 public:
  /// `defaults` is a value of the layout.
  Table(std::uint16_t id, std::string name, Layout layout, Bytes defaults, Rows& rows,
        Recorder& recorder, const Team& team);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() = default;

  [[nodiscard]] std::uint16_t id() const { return id_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] ByteView defaults() const { return defaults_; }
  [[nodiscard]] Rows& rows() const { return rows_; }
  [[nodiscard]] std::uint32_t stride() const { return stride_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  [[nodiscard]] bool has(Slot slot) const { return (marks_[slot].flags & kPresent) != 0; }

  /// The slot of a key that has a record here, or kNoSlot.
  [[nodiscard]] Slot find(const Key& key) const {
    const Slot slot = rows_.find(key);
    return slot != kNoSlot && has(slot) ? slot : kNoSlot;
  }

  [[nodiscard]] ByteView bytes(Slot slot) const { return {at(slot, stride_), layout_.size()}; }

  /// Makes the record if there is none; the caller then writes all of it.
  std::span<std::uint8_t> edit_bytes(Slot slot) { return {open(slot, stride_), layout_.size()}; }

  /// Does nothing if there is no record.
  void erase(Slot slot);

  /// Writes, as new changes, the page's versions that `keep(entry)` accepts. Returns how many.
  template <class Keep>
  std::uint32_t put_if(Page& page, Keep keep) {
    std::uint32_t count = 0;
    with_stride(stride_, [&](auto stride) {
      page.for_each([&](const Entry& entry) {
        if (keep(entry)) {
          put(entry, stride);
          ++count;
        }
      });
    });
    return count;
  }

  [[nodiscard]] bool equals(const Entry& entry) const;

  /// Swaps a page's versions with the table's: this undoes a change, and a second call redoes it.
  void exchange(Page& page);

  /// Calls `visit` with every slot written since the last call, for the one cache that follows
  /// this table.
  template <class Visit>
  void take_changes(Visit visit) {
    for (std::uint32_t i = 0; i < changed_count_; ++i) {
      const Slot slot = changed_[i];
      marks_[slot].flags &= ~kChanged;
      visit(slot);
    }
    changed_count_ = 0;
  }

  /// The same on the team's threads, as `visit(slot, thread)`, which may read no other record here.
  template <class Visit>
  void share_changes(std::size_t grain, Visit visit) {
    team_.for_each(std::exchange(changed_count_, 0), grain,
                   [&](std::uint32_t i, std::uint32_t thread) {
                     const Slot slot = changed_[i];
                     marks_[slot].flags &= ~kChanged;
                     visit(slot, thread);
                   });
  }

  /// Call it once the threads that edited records have finished, and before any other use.
  void merge_edits();

  template <class Visit>
  void for_each(Visit visit) const {
    for (Slot slot = 0; slot < marks_.size(); ++slot) {
      if (has(slot)) {
        visit(slot);
      }
    }
  }

  /// The wrapping sum of the records' hashes, brought up to date from those that changed.
  std::uint64_t hash();
  [[nodiscard]] std::uint64_t full_hash() const;
  /// One record's share of the last hash().
  [[nodiscard]] std::uint64_t last_hash(Slot slot) const { return hashes_[slot]; }

 protected:
  // A caller that knows the stride at compile time gets unrolled copies.

  [[nodiscard]] const std::uint8_t* at(Slot slot, std::uint32_t stride) const {
    RETICK_ASSERT(has(slot));
    return values_.data() + std::size_t{slot} * stride;
  }

  RETICK_INLINE std::uint8_t* open(Slot slot, std::uint32_t stride) {
    Mark& mark = marks_[slot];
    std::uint8_t* value = values_.data() + std::size_t{slot} * stride;
    if (unsaved(mark)) {
      mark.epoch = recorder_.epoch;
      Entry& entry = next_entry(stride);
      entry = {slot, mark.flags & kPresent};
      copy_record(entry.value(), value, stride);
    }
    note(slot, mark, kPresent);
    return value;
  }

  RETICK_INLINE std::uint8_t* open_on(std::uint32_t thread, Slot slot, std::uint32_t stride) {
    // A mark that needs no change is not written, since other threads read its neighbours.
    const Mark& mark = marks_[slot];
    if (mark.flags != (kPresent | kUnhashed | kChanged) || unsaved(mark)) {
      if (thread == 0) {
        return open(slot, stride);
      }
      set_aside(asides_[thread - 1], slot);
    }
    return values_.data() + std::size_t{slot} * stride;
  }

 private:
  friend class Rows;

  static constexpr std::uint32_t kPresent = 1;
  static constexpr std::uint32_t kUnhashed = 2;  ///< In unhashed_.
  static constexpr std::uint32_t kChanged = 4;   ///< In changed_.

  struct Mark {
    std::uint8_t flags = 0;
    std::uint64_t epoch : 56 = 0;  ///< When the journal last saved the record.
  };

  /// Thread 0 writes to the table's own lists and to the journal. Each other thread has one of
  /// these.
  struct alignas(kCacheLine) Aside {
    std::vector<Slot> changed;
    std::vector<Slot> unhashed;
    Bytes saved;  ///< Entries, each followed by its value.
    std::size_t used = 0;
  };

  [[nodiscard]] bool unsaved(const Mark& mark) const {
    return recorder_.delta != nullptr && mark.epoch != recorder_.epoch;
  }

  /// Rollbacks mostly move poses and impulses, so their sizes get unrolled copies.
  template <class Work>
  static void with_stride(std::uint32_t stride, Work work) {
    if (stride == 32) {
      work(std::integral_constant<std::uint32_t, 32>{});
    } else if (stride == 72) {
      work(std::integral_constant<std::uint32_t, 72>{});
    } else {
      work(stride);
    }
  }

  RETICK_INLINE void put(const Entry& entry, std::uint32_t stride) {
    if (entry.present != 0) {
      copy_record(open(entry.slot, stride), entry.value(), stride);
    } else {
      erase(entry.slot);
    }
  }

  RETICK_INLINE Entry& next_entry(std::uint32_t stride) {
    const std::uint32_t bytes = stride + sizeof(Entry);
    if (page_epoch_ != recorder_.epoch || page_->used + bytes > Page::kBytes) {
      start_page();
    }
    std::uint8_t* entry = page_->bytes.data() + page_->used;
    page_->used += bytes;
    return *reinterpret_cast<Entry*>(entry);
  }

  RETICK_INLINE void note(Slot slot, Mark& mark, std::uint32_t present) {
    const std::uint32_t before = mark.flags;
    mark.flags = static_cast<std::uint8_t>(present | kUnhashed | kChanged);
    if ((before & kChanged) == 0) {
      changed_[changed_count_++] = slot;
    }
    if ((before & (kUnhashed | kPresent)) != (kUnhashed | present)) {
      note_first(slot, before, present);
    }
  }

  void note_first(Slot slot, std::uint32_t before, std::uint32_t present);
  void set_aside(Aside& aside, Slot slot);
  void start_page();
  void grow(std::uint32_t capacity);
  [[nodiscard]] std::uint64_t hash_of(Slot slot) const;

  Rows& rows_;
  Recorder& recorder_;
  const Team& team_;
  std::vector<std::uint8_t> values_;
  std::vector<Mark> marks_;
  std::vector<Slot> changed_;  ///< With room for every slot.
  std::vector<Aside> asides_;
  std::vector<std::uint64_t> hashes_;
  std::uint64_t hash_seed_;
  std::uint32_t stride_;
  // Thread 0 writes these while the others read those above.
  alignas(kCacheLine) Page* page_ = nullptr;
  std::uint64_t page_epoch_ = 0;
  std::vector<Slot> unhashed_;
  std::uint64_t hash_ = 0;
  std::uint32_t changed_count_ = 0;
  std::uint32_t size_ = 0;
  std::uint16_t id_;
  std::string name_;
  Layout layout_;
  Bytes defaults_;
};

template <class R>
class TableOf final : public Table {
 public:
  TableOf(std::uint16_t id, Rows& rows, Recorder& recorder, const Team& team)
      : Table(id, Record<R>::kName, layout_of<R>(), default_bytes(), rows, recorder, team) {}

  const R& operator[](Slot slot) const { return *reinterpret_cast<const R*>(at(slot, kStride)); }

  /// There must be a record.
  R& edit(Slot slot) {
    RETICK_ASSERT(has(slot));
    return *reinterpret_cast<R*>(open(slot, kStride));
  }

  /// For threads that each edit records of their own. merge_edits() must follow.
  RETICK_INLINE R& edit(Slot slot, std::uint32_t thread) {
    RETICK_ASSERT(has(slot));
    return *reinterpret_cast<R*>(open_on(thread, slot, kStride));
  }

  /// Adds or replaces.
  void set(Slot slot, const R& value) {
    if constexpr (sizeof(R) == kStride) {
      copy_record(open(slot, kStride), reinterpret_cast<const std::uint8_t*>(&value), kStride);
    } else {
      std::memcpy(open(slot, kStride), &value, sizeof(R));
    }
  }

 private:
  static constexpr std::uint32_t kStride = stride_for(sizeof(R));

  static Bytes default_bytes() {
    const R value{};
    const auto* first = reinterpret_cast<const std::uint8_t*>(&value);
    return {first, first + sizeof(R)};
  }
};

}  // namespace retick::detail
