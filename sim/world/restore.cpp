// Building an engine from a snapshot's tables.
#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "sim/base/xxh3.hpp"
#include "sim/world/carried_geometry.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/state_check.hpp"

namespace retick::detail {
namespace {

/// Where each of the image's fields goes. A field that the image lacks keeps its default, which is
/// how the engine's records gain fields without a new format.
Result<std::vector<std::uint32_t>> match_fields(const TableImage& image, const Table& table) {
  const bool component = !table.name().starts_with(kEnginePrefix);
  const std::span<const Field> known = table.layout().fields();
  std::vector<std::uint32_t> offsets;
  for (const Field& field : image.layout.fields()) {
    if (const auto found = std::ranges::find(known, field); found != known.end()) {
      offsets.push_back(table.layout().offset(static_cast<std::size_t>(found - known.begin())));
    }
  }
  if (offsets.size() != image.layout.fields().size() ||
      image.key_words != table.rows().key_words() ||
      (component && image.layout != table.layout())) {
    return Error{ErrorCode::Unsupported,
                 "snapshot: \"" + image.name + "\" has other fields than it has in this world"};
  }
  return offsets;
}

Status fill(Engine& engine, const TableImage& image, std::optional<std::uint64_t> shuffle) {
  const auto tables = engine.store.tables();
  const auto found = std::ranges::find_if(tables, [&](auto& t) { return t->name() == image.name; });
  if (found == tables.end()) {
    return Error{ErrorCode::Unsupported,
                 "snapshot: it holds \"" + image.name + "\", which this world does not have"};
  }
  Table& table = **found;
  const Result<std::vector<std::uint32_t>> offsets = match_fields(image, table);
  RETICK_TRY(offsets);

  std::vector<std::uint64_t> order(image.keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = order.size(); shuffle && i > 1; --i) {
    std::swap(order[i - 1], order[xxh3(&order[i - 1], 8, *shuffle + i) % i]);
  }
  for (const std::size_t row : order) {
    const Slot slot = row_for(engine, table.rows(), image.keys[row]);
    if (slot == kNoSlot) {
      return Error{ErrorCode::Damaged, "snapshot: \"" + image.name + "\" has an impossible key"};
    }
    const std::span<std::uint8_t> value = table.edit_bytes(slot);
    std::ranges::copy(table.defaults(), value.begin());
    for (std::size_t field = 0; field < offsets->size(); ++field) {
      const std::uint32_t from = image.layout.offset(field);
      std::memcpy(value.data() + (*offsets)[field], image.value(row).data() + from,
                  image.layout.offset(field + 1) - from);
    }
  }
  return {};
}

}  // namespace

Slot row_for(Engine& engine, Rows& rows, const Key& key) {
  Tables& tables = engine.tables;
  const auto is_body = [](BodyId id) { return id.value >> 48U == 0 && id.serial() != 0; };
  if (&rows == &tables.body_rows) {
    return is_body({key[0]}) ? engine.graph.body_row({key[0]}) : kNoSlot;
  }
  if (&rows == &tables.shape_rows) {
    return engine.graph.shape_row(shape_id(key[0]));
  }
  if (&rows == &tables.contact_rows) {
    if (shape_id(key[0]).body >= shape_id(key[1]).body || key[2] >= kMaxSurfaceManifolds) {
      return kNoSlot;
    }
    const Slot lower = engine.graph.shape_row(shape_id(key[0]));
    return engine.graph.pair_row(lower, engine.graph.shape_row(shape_id(key[1])),
                                 static_cast<std::uint8_t>(key[2]));
  }
  if (&rows == &tables.joints.rows) {
    if (!is_body({key[0]}) || !is_body({key[1]}) || !is_body({key[2]}) || key[1] == key[2]) {
      return kNoSlot;
    }
    const Slot a = engine.graph.body_row({key[1]});
    return engine.graph.joints().row({key[0]}, a, engine.graph.body_row({key[2]}));
  }
  if ((&rows == &engine.world_rows && key[0] != 0) ||
      (&rows == &engine.spawners.rows() && key[0] > std::numeric_limits<std::uint16_t>::max())) {
    return kNoSlot;
  }
  return rows.find_or_add(key);
}

Result<std::unique_ptr<Engine>> restore(const Engine& like, const Image& image,
                                        std::optional<std::uint64_t> shuffle) {
  auto engine = std::make_unique<Engine>(like.def, *like.kernel);
  engine->observer = like.observer;
  engine->team = like.team;
  for (const TableImage& table : image) {
    RETICK_TRY(table.name == kGeometryTable ? load_geometry(table, engine->tables.geometry)
                                            : fill(*engine, table, shuffle));
  }
  RETICK_TRY(check_state(*engine));
  RETICK_TRY(engine->controllers->check());
  engine->restart_history();
  return engine;
}

}  // namespace retick::detail
