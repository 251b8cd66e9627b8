#include "sim/state/divergence.hpp"

#include <algorithm>

namespace retick::detail {

void Divergence::Shadow::set(const Entry& version) {
  std::uint32_t& place = index[version.slot];
  if (place == 0) {
    place = ++count;
    if (std::size_t{count} * entry_bytes > entries.size()) {
      entries.resize(std::size_t{2} * count * entry_bytes);
    }
  }
  Entry& kept = entry(place - 1);
  kept = version;
  copy_record(kept.value(), version.value(), entry_bytes - sizeof(Entry));
}

Divergence::Shadow& Divergence::shadow(std::uint16_t table) {
  if (table >= shadows_.size()) {
    shadows_.resize(store_.tables().size());
  }
  Shadow& shadow = shadows_[table];
  const Table& source = store_.table(table);
  if (shadow.index.size() < source.rows().capacity()) {
    shadow.index.resize(source.rows().capacity());
    shadow.entry_bytes = source.stride() + sizeof(Entry);
  }
  return shadow;
}

void Divergence::note_new_writes(Page* delta) {
  for (Page* page = delta; page != nullptr; page = page->next) {
    Shadow& kept = shadow(page->table);
    page->for_each([&](const Entry& entry) {
      if (kept.index[entry.slot] == 0) {
        kept.set(entry);
      }
    });
  }
}

void Divergence::note_earlier_writes(Page* delta) {
  for (Page* page = delta; page != nullptr; page = page->next) {
    Shadow& kept = shadow(page->table);
    page->for_each([&](const Entry& entry) { kept.set(entry); });
  }
}

void Divergence::note_earlier_write(std::uint16_t table, const Entry& entry) {
  shadow(table).set(entry);
}

void Divergence::prune() {
  for (std::size_t id = 0; id < shadows_.size(); ++id) {
    Shadow& shadow = shadows_[id];
    const Table& table = store_.table(static_cast<std::uint16_t>(id));
    for (std::uint32_t i = shadow.count; i-- > 0;) {
      Entry& entry = shadow.entry(i);
      if (table.equals(entry)) {
        const Entry& last = shadow.entry(--shadow.count);
        shadow.index[last.slot] = i + 1;
        shadow.index[entry.slot] = 0;
        entry = last;
        copy_record(entry.value(), last.value(), table.stride());
      }
    }
  }
}

void Divergence::clear() {
  for (Shadow& shadow : shadows_) {
    while (shadow.count > 0) {
      shadow.index[shadow.entry(--shadow.count).slot] = 0;
    }
  }
}

bool Divergence::empty() const {
  return std::all_of(shadows_.begin(), shadows_.end(),
                     [](const Shadow& shadow) { return shadow.count == 0; });
}

}  // namespace retick::detail
