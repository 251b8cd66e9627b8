#include "sim/world/inspect.hpp"

#include <algorithm>
#include <cstring>

#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/internals.hpp"

namespace retick::detail {
namespace {

bool names_body(const Layout& layout, ByteView value, BodyId body) {
  for (std::size_t i = 0; i < layout.fields().size(); ++i) {
    for (std::uint32_t at = layout.offset(i);
         layout.fields()[i].type == FieldType::Body && at < layout.offset(i + 1);
         at += sizeof(BodyId)) {
      if (std::memcmp(&value[at], &body.value, sizeof(BodyId)) == 0) {
        return true;
      }
    }
  }
  return false;
}

bool is_keyed_by(const Engine& engine, const Table& table, const Key& key, BodyId body) {
  const Tables& tables = engine.tables;
  const Rows* rows = &table.rows();
  if (const auto own = std::ranges::find(engine.components, &table);
      own != engine.components.end()) {
    const auto index = static_cast<std::size_t>(own - engine.components.begin());
    return engine.def.components[index].scope == ComponentScope::Body && key[0] == body.value;
  }
  if (rows == &tables.contact_rows) {
    return shape_id(key[0]).body == body || shape_id(key[1]).body == body;
  }
  if (rows == &tables.shape_rows || &table == &tables.materials) {
    return shape_id(key[0]).body == body;
  }
  if (rows == &tables.joints.rows) {
    return key[1] == body.value || key[2] == body.value;
  }
  // Of the other tables, only the events have keys of three words.
  return rows->key_words() < 3 && &table != &engine.spawners && key[0] == body.value;
}

}  // namespace

std::vector<ShownRecord> records_of(const World& world, BodyId body) {
  const Engine& engine = WorldInternals::engine(world);
  std::vector<ShownRecord> shown;
  if (!world.contains(body)) {
    return shown;
  }
  for (const TableImage& image : capture(engine.store)) {
    const Table& table = **std::ranges::find(engine.store.tables(), image.name, &Table::name);
    for (std::size_t row = 0; row < image.keys.size(); ++row) {
      const ByteView value = image.value(row);
      if (is_keyed_by(engine, table, image.keys[row], body) ||
          names_body(image.layout, value, body)) {
        shown.push_back({image.name, format_key(image.name, image.keys[row])});
        for (std::size_t i = 0; i < image.layout.fields().size(); ++i) {
          shown.back().fields.push_back(
              {image.layout.fields()[i].name, image.layout.format(value, i)});
        }
      }
    }
  }
  return shown;
}

Result<Tick> tick_of_snapshot(ByteView snapshot) {
  const Result<Image> image = decode_snapshot(snapshot);
  RETICK_TRY(image);
  const auto clock = std::ranges::find(*image, Record<Clock>::kName, &TableImage::name);
  if (clock == image->end() || clock->values.size() < sizeof(Tick)) {
    return Error{ErrorCode::Damaged, "the snapshot has no clock"};
  }
  Tick tick = 0;
  std::memcpy(&tick, clock->values.data(), sizeof(Tick));
  return tick;
}

}  // namespace retick::detail
