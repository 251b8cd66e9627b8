// World: the game's own state, which is its components and its random streams.
#include <algorithm>
#include <array>

#include "sim/base/sort.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::kNoSlot;
using detail::Slot;
using detail::Table;

namespace {

Table* find_table(const detail::Engine& engine, ComponentId component) {
  const auto index = static_cast<std::size_t>(component);
  return index < engine.components.size() ? engine.components[index] : nullptr;
}

Error unknown(ComponentId component) {
  return {ErrorCode::NotFound, "component " + std::to_string(static_cast<unsigned>(component)) +
                                   " is not one of this world's"};
}

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EB;
  return x ^ (x >> 31U);
}

}  // namespace

Status World::set_component(ComponentId component, std::uint64_t key, ByteView value) {
  Table* table = find_table(*engine_, component);
  if (table == nullptr) {
    return unknown(component);
  }
  if (const Status valid = table->layout().check(value); !valid) {
    return Error{valid.error().code,
                 "component \"" + table->name() + "\": " + valid.error().message};
  }
  if (engine_->def.components[static_cast<std::size_t>(component)].scope == ComponentScope::Body &&
      !contains(BodyId{key})) {
    return detail::dead({key});
  }
  // A copy first: `value` may be a view of this table, which adding a row can move.
  std::array<std::uint8_t, Layout::kMaxBytes> copy;
  std::copy(value.begin(), value.end(), copy.begin());
  const std::span<std::uint8_t> stored = table->edit_bytes(table->rows().find_or_add({key}));
  std::copy_n(copy.begin(), stored.size(), stored.begin());
  table->layout().canonicalize(stored);
  return {};
}

std::optional<ByteView> World::component(ComponentId component, std::uint64_t key) const {
  const Table* table = find_table(*engine_, component);
  const Slot slot = table != nullptr ? table->find({key}) : kNoSlot;
  return slot != kNoSlot ? std::optional(table->bytes(slot)) : std::nullopt;
}

Status World::remove_component(ComponentId component, std::uint64_t key) {
  Table* table = find_table(*engine_, component);
  if (table == nullptr) {
    return unknown(component);
  }
  if (const Slot slot = table->find({key}); slot != kNoSlot) {
    table->erase(slot);
  }
  return {};
}

Status World::component_keys(ComponentId component, std::vector<std::uint64_t>& out) const {
  const Table* table = find_table(*engine_, component);
  if (table == nullptr) {
    return unknown(component);
  }
  out.clear();
  table->for_each([&](Slot slot) { out.push_back(table->rows().key(slot)[0]); });
  detail::sort_items(out);
  return {};
}

std::uint32_t World::random_bits(Spawner by) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const std::uint64_t stream = scramble(engine_->clock[engine_->world_slot].seed +
                                        kGoldenRatio * (static_cast<std::uint64_t>(by) + 1));
  return static_cast<std::uint32_t>(
      scramble(stream + kGoldenRatio * ++engine_->edit_spawner(by).draws) >> 32U);
}

float World::random(Spawner by) { return static_cast<float>(random_bits(by) >> 8U) * 0x1p-24F; }

}  // namespace retick
