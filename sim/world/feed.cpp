#include "sim/world/feed.hpp"

#include <algorithm>
#include <cstring>

#include "sim/world/carried_geometry.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/internals.hpp"

namespace retick::detail {
namespace {

// The first byte says what follows: a snapshot, or entries of a table's number, a flag, a key and,
// if the flag is set, a value.
constexpr std::uint8_t kWhole = 1;

void add_entry(Bytes& out, const Table& table, const Key& key, std::optional<ByteView> value) {
  const auto* words = reinterpret_cast<const std::uint8_t*>(key.data());
  const std::array<std::uint8_t, 3> head{static_cast<std::uint8_t>(table.id()),
                                         static_cast<std::uint8_t>(table.id() >> 8U),
                                         static_cast<std::uint8_t>(value.has_value())};
  for (const ByteView part :
       {ByteView(head), ByteView(words, std::size_t{8} * table.rows().key_words()),
        value.value_or(ByteView{})}) {
    out.insert(out.end(), part.begin(), part.end());
  }
}

}  // namespace

Bytes Feed::changes(const World& world) {
  const Engine& engine = WorldInternals::engine(world);
  const Tables& tables = engine.tables;
  bool whole = sent_.empty();
  sent_.resize(engine.store.tables().size());
  // Erasures go first, because a key may have moved to another slot.
  Bytes erased{0};
  Bytes written;
  for (const auto& table : engine.store.tables()) {
    table->hash();
    const std::uint32_t capacity = table->rows().capacity();
    std::vector<Sent>& sent = sent_[table->id()];
    sent.resize(std::max<std::size_t>(sent.size(), capacity));
    for (Slot slot = 0; slot < sent.size(); ++slot) {
      const std::uint64_t hash = slot < capacity ? table->last_hash(slot) : 0;
      if (hash == sent[slot].hash) {
        continue;
      }
      if (sent[slot].hash != 0 && (hash == 0 || sent[slot].key != table->rows().key(slot))) {
        add_entry(erased, *table, sent[slot].key, std::nullopt);
      }
      sent[slot].hash = hash;
      if (hash != 0) {
        sent[slot].key = table->rows().key(slot);
        add_entry(written, *table, sent[slot].key, table->bytes(slot));
        whole =
            whole || (table.get() == &tables.shapes && is_carried(tables, tables.shapes[slot]) &&
                      std::ranges::count(geometry_, tables.shapes[slot].geometry) == 0);
      }
    }
  }
  if (whole) {
    geometry_ = carried_blocks(tables);
    erased = {kWhole};
    written = world.save();
  }
  erased.insert(erased.end(), written.begin(), written.end());
  return erased;
}

Status follow_feed(World& world, ByteView changes) {
  if (changes[0] == kWhole) {
    RETICK_TRY(world.load(changes.subspan(1)));
    WorldInternals::engine(world).graph.stop_proposing();
    return {};
  }
  Engine& engine = WorldInternals::engine(world);
  for (const std::uint8_t* at = changes.data() + 1; at != changes.data() + changes.size();) {
    Table& table = engine.store.table(static_cast<std::uint16_t>(at[0] | at[1] << 8U));
    const bool present = at[2] != 0;
    const std::size_t key_bytes = std::size_t{8} * table.rows().key_words();
    Key key{};
    std::memcpy(key.data(), at + 3, key_bytes);
    at += 3 + key_bytes;
    const Slot slot = table.rows().find(key);
    if (present) {
      const std::span<std::uint8_t> value =
          table.edit_bytes(slot != kNoSlot ? slot : row_for(engine, table.rows(), key));
      std::copy_n(at, value.size(), value.data());
      at += value.size();
    } else {
      table.erase(slot);
    }
  }
  engine.graph.update();
  engine.graph.take_watched([](Slot) {});
  engine.collect_rows(engine.tick());
  return {};
}

}  // namespace retick::detail
