#include "sim/state/table.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "sim/base/xxh3.hpp"

namespace retick::detail {

Table::Table(std::uint16_t id, std::string name, Layout layout, Bytes defaults, Rows& rows,
             Recorder& recorder, const Team& team)
    : rows_(rows),
      recorder_(recorder),
      team_(team),
      asides_(team.threads() - 1),
      hash_seed_(xxh3(name.data(), name.size())),
      stride_(stride_for(layout.size())),
      id_(id),
      name_(std::move(name)),
      layout_(std::move(layout)),
      defaults_(std::move(defaults)) {
  rows.attach(*this);
  grow(rows.capacity());
}

void Table::grow(std::uint32_t capacity) {
  // Never empty, so that a component with no fields still has an address.
  const std::size_t bytes = std::size_t{capacity} * stride_ + 1;
  values_.reserve(bytes);
  values_.resize(bytes);
  marks_.reserve(capacity);
  marks_.resize(capacity);
  hashes_.reserve(capacity);
  hashes_.resize(capacity);
  changed_.reserve(capacity);
  changed_.resize(capacity);
  unhashed_.reserve(capacity);
}

void Table::erase(Slot slot) {
  if (has(slot)) {
    open(slot, stride_);
    note(slot, marks_[slot], 0);
  }
}

/// The record has come or gone, or this is its first change since it was hashed.
void Table::note_first(Slot slot, std::uint32_t before, std::uint32_t present) {
  if ((before & kUnhashed) == 0) {
    unhashed_.push_back(slot);
  }
  if (present > (before & kPresent)) {
    ++size_;
    rows_.hold(slot);
  } else if (present < (before & kPresent)) {
    --size_;
    rows_.let_go(slot, recorder_.horizon);
  }
}

void Table::set_aside(Aside& aside, Slot slot) {
  Mark& mark = marks_[slot];
  if (unsaved(mark)) {
    mark.epoch = recorder_.epoch;
    const std::size_t used = std::exchange(aside.used, aside.used + sizeof(Entry) + stride_);
    if (aside.saved.size() < aside.used) {
      aside.saved.resize(2 * aside.used);
    }
    const Entry entry{slot, kPresent};
    std::memcpy(&aside.saved[used], &entry, sizeof entry);
    copy_record(aside.saved.data() + used + sizeof entry, at(slot, stride_), stride_);
  }
  if ((mark.flags & kChanged) == 0) {
    aside.changed.push_back(slot);
  }
  if ((mark.flags & kUnhashed) == 0) {
    aside.unhashed.push_back(slot);
  }
  mark.flags = kPresent | kUnhashed | kChanged;
}

void Table::merge_edits() {
  for (Aside& aside : asides_) {
    std::ranges::copy(aside.changed, changed_.data() + changed_count_);
    changed_count_ += static_cast<std::uint32_t>(aside.changed.size());
    unhashed_.insert(unhashed_.end(), aside.unhashed.begin(), aside.unhashed.end());
    const std::uint32_t bytes = stride_ + sizeof(Entry);
    for (std::size_t from = 0; from < aside.used; from += bytes) {
      copy_record(reinterpret_cast<std::uint8_t*>(&next_entry(stride_)), &aside.saved[from], bytes);
    }
    aside.changed.clear();
    aside.unhashed.clear();
    aside.used = 0;
  }
}

void Table::start_page() {
  page_ = recorder_.pool.take();
  page_epoch_ = recorder_.epoch;
  page_->next = *recorder_.delta;
  page_->table = id_;
  page_->entry_bytes = static_cast<std::uint16_t>(stride_ + sizeof(Entry));
  page_->used = 0;
  *recorder_.delta = page_;
}

bool Table::equals(const Entry& entry) const {
  if (!has(entry.slot) || entry.present == 0) {
    return has(entry.slot) == (entry.present != 0);
  }
  const std::uint8_t* value = at(entry.slot, stride_);
  for (std::uint32_t i = 0; i < stride_; i += 8) {
    std::uint64_t ours = 0;
    std::uint64_t theirs = 0;
    std::memcpy(&ours, value + i, 8);
    std::memcpy(&theirs, entry.value() + i, 8);
    if (ours != theirs) {
      return false;
    }
  }
  return true;
}

void Table::exchange(Page& page) {
  std::uint8_t* values = values_.data();
  Mark* marks = marks_.data();
  with_stride(stride_, [&](auto stride) {
    page.for_each([&](Entry& entry) {
      const Slot slot = entry.slot;
      const std::uint32_t present = std::exchange(entry.present, marks[slot].flags & kPresent);
      swap_record(values + std::size_t{slot} * stride, entry.value(), stride);
      note(slot, marks[slot], present);
    });
  });
}

std::uint64_t Table::hash_of(Slot slot) const {
  if (!has(slot)) {
    return 0;
  }
  std::array<std::uint8_t, sizeof(Key) + Layout::kMaxBytes> buffer;
  const std::uint32_t key_bytes = 8 * rows_.key_words();
  std::memcpy(buffer.data(), rows_.key(slot).data(), sizeof(Key));
  copy_record(buffer.data() + key_bytes, at(slot, stride_), stride_);
  return xxh3(buffer.data(), key_bytes + layout_.size(), hash_seed_);
}

std::uint64_t Table::hash() {
  constexpr std::size_t kGrain = 1024;
  if (unhashed_.empty()) {
    return hash_;
  }
  std::array<std::uint64_t, Executor::kMaxThreads> changes;
  const std::uint32_t parts = team_.parts(unhashed_.size(), kGrain, 1);
  team_.run(parts, [&](Share part) {
    std::uint64_t change = 0;
    for (const Slot slot : part.of(unhashed_)) {
      marks_[slot].flags &= ~kUnhashed;
      change -= hashes_[slot];
      hashes_[slot] = hash_of(slot);
      change += hashes_[slot];
    }
    changes[part.index] = change;
  });
  for (std::uint32_t part = 0; part < parts; ++part) {
    hash_ += changes[part];
  }
  unhashed_.clear();
  return hash_;
}

std::uint64_t Table::full_hash() const {
  std::uint64_t sum = 0;
  for_each([&](Slot slot) { sum += hash_of(slot); });
  return sum;
}

}  // namespace retick::detail
