#include "sim/controllers/controllers.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "sim/base/sort.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/internals.hpp"

namespace retick::detail {
namespace {

Status require(bool condition, const char* otherwise) {
  return condition ? Status{} : Error{ErrorCode::Damaged, otherwise};
}

/// Checks each record's limits, and then whatever `check_row` does.
template <class R, class Check>
Status check_table(const TableOf<R>& table, Check check_row) {
  for (Slot row = 0; row < table.rows().capacity(); ++row) {
    if (!table.has(row)) {
      continue;
    }
    Status status = check_limits(table[row]);
    if (status) {
      status = check_row(row);
    }
    if (!status) {
      return Error{ErrorCode::Damaged, "snapshot: \"" + table.name() + "\" " +
                                           to_string(body_of(table, row)) + ": " +
                                           status.error().message};
    }
  }
  return {};
}

Status check_characters(const Controllers& c) {
  RETICK_TRY(check_table(c.characters, [&](Slot row) -> Status {
    RETICK_TRY(require(c.engine.find(body_of(c.characters, row)) != kNoSlot, "it has no body"));
    RETICK_TRY(require(c.character_motions.has(row), "it has no motion"));
    return validate(c.characters[row]);
  }));
  RETICK_TRY(check_table(c.character_orders, [&](Slot row) {
    return require(c.characters.has(row) && c.character_orders[row].buttons <= 3,
                   "it has no character, or an unknown button");
  }));
  return check_table(c.character_motions, [&](Slot row) {
    return require(c.characters.has(row) && c.character_motions[row].crouching <= 1,
                   "it has no character, or an unknown stance");
  });
}

Status check_vehicles(const Controllers& c) {
  RETICK_TRY(check_table(c.vehicles, [&](Slot row) -> Status {
    RETICK_TRY(require(c.engine.find(body_of(c.vehicles, row)) != kNoSlot, "it has no body"));
    return require(c.vehicle_motions.has(row), "it has no motion");
  }));
  RETICK_TRY(check_table(c.vehicle_inputs, [&](Slot row) {
    return require(c.vehicles.has(row), "it has no vehicle");
  }));
  RETICK_TRY(check_table(c.vehicle_motions, [&](Slot row) -> Status {
    const std::uint32_t count = c.vehicle_motions[row].wheels;
    bool whole = c.vehicles.has(row) && count >= 1 && count <= kMaxWheels;
    for (std::uint32_t i = 0; whole && i < count; ++i) {
      whole = c.wheels.find({body_of(c.vehicles, row).value, i}) != kNoSlot;
    }
    return require(whole, "its vehicle or a wheel is missing");
  }));
  RETICK_TRY(check_table(c.wheels, [&](Slot row) {
    const Key& key = c.wheels.rows().key(row);
    const Slot vehicle = c.vehicle_motions.find({key[0]});
    return require(vehicle != kNoSlot && key[1] < c.vehicle_motions[vehicle].wheels &&
                       c.wheel_motions.has(row),
                   "it has no vehicle or no motion");
  }));
  return check_table(c.wheel_motions,
                     [&](Slot row) { return require(c.wheels.has(row), "it has no wheel"); });
}

void erase(const Key& key, std::initializer_list<Table*> tables) {
  if (const Slot row = (*tables.begin())->find(key); row != kNoSlot) {
    for (Table* table : tables) {
      table->erase(row);
    }
  }
}

}  // namespace

std::unique_ptr<Extension> make_controllers(Engine& engine) {
  return std::make_unique<Controllers>(engine);
}

Controllers::Controllers(Engine& owner)
    : engine(owner),
      characters(owner.store.add_table<CharacterOptions>(owner.store.add_rows(1))),
      character_orders(owner.store.add_table<CharacterOrders>(characters.rows())),
      character_motions(owner.store.add_table<CharacterMotion>(characters.rows())),
      vehicles(owner.store.add_table<VehicleOptions>(owner.store.add_rows(1))),
      vehicle_inputs(owner.store.add_table<VehicleInput>(vehicles.rows())),
      vehicle_motions(owner.store.add_table<VehicleMotion>(vehicles.rows())),
      wheels(owner.store.add_table<WheelDef>(owner.store.add_rows(2))),
      wheel_motions(owner.store.add_table<WheelMotion>(wheels.rows())),
      air(owner.store.add_table<Air>(owner.world_rows)),
      sails(owner.store.add_table<Sail>(owner.store.add_rows(1))),
      surroundings(owner) {}

Controllers& Controllers::of(const World& world) {
  // NOLINTNEXTLINE(*-static-cast-downcast): no RTTI
  return static_cast<Controllers&>(*WorldInternals::engine(world).controllers);
}

// Vehicles come last, because their tyres answer every force that is on the chassis by then.
void Controllers::before_step(World& world) {
  blow_on_sails(*this);
  step_characters(*this, world);
  step_vehicles(*this);
}

void Controllers::remove(BodyId body) {
  if (const Slot row = vehicles.find({body.value}); row != kNoSlot) {
    for (std::uint32_t i = 0; i < vehicle_motions[row].wheels; ++i) {
      erase({body.value, i}, {&wheels, &wheel_motions});
    }
  }
  erase({body.value}, {&vehicles, &vehicle_inputs, &vehicle_motions});
  erase({body.value}, {&characters, &character_orders, &character_motions});
  erase({body.value}, {&sails});
}

Status Controllers::check() const {
  RETICK_TRY(check_characters(*this));
  RETICK_TRY(check_vehicles(*this));
  RETICK_TRY(check_table(air, [](Slot) { return Status{}; }));
  return check_table(sails, [&](Slot row) {
    return require(engine.find(body_of(sails, row)) != kNoSlot, "it has no body");
  });
}

Result<Slot> Controllers::row_of(const Table& table, BodyId body, const char* kind) const {
  if (const Slot row = table.find({body.value}); row != kNoSlot) {
    return row;
  }
  if (engine.find(body) == kNoSlot) {
    return dead(body);
  }
  return Error{ErrorCode::NotFound, "body " + to_string(body) + " is not a " + kind};
}

std::span<const Slot> Controllers::in_order(const Table& table) {
  order.clear();
  table.for_each([&](Slot row) { order.push_back(row); });
  sort_by_key(order, table.rows());
  return order;
}

void sort_by_key(std::vector<Slot>& slots, const Rows& rows) {
  sort_items(slots, [&](Slot a, Slot b) { return rows.key(a)[0] < rows.key(b)[0]; });
}

Status check_limits(const void* record, std::span<const FieldSpec> fields, const Limits* limits) {
  for (const FieldSpec& field : fields) {
    for (std::size_t i = 0; field.type == FieldType::F32 && i < field.count; ++i) {
      float value = 0;
      std::memcpy(&value, static_cast<const std::uint8_t*>(record) + field.offset + 4 * i, 4);
      RETICK_TRY(check(field.name, value, limits->low, limits->high));
    }
    ++limits;
  }
  return {};
}

bool write(Table& table, Slot row, void* record, std::span<const FieldSpec> fields,
           const Limits* limits) {
  auto* bytes = static_cast<std::uint8_t*>(record);
  for (const FieldSpec& field : fields) {
    for (std::size_t i = 0; field.type == FieldType::F32 && i < field.count; ++i) {
      float value = 0;
      std::memcpy(&value, bytes + field.offset + 4 * i, 4);
      value = clamp(canonical(value), limits->low, limits->high);
      std::memcpy(bytes + field.offset + 4 * i, &value, 4);
    }
    ++limits;
  }
  const std::size_t size = table.layout().size();
  if (table.has(row) && std::memcmp(table.bytes(row).data(), bytes, size) == 0) {
    return false;
  }
  std::memcpy(table.edit_bytes(row).data(), bytes, size);
  return true;
}

}  // namespace retick::detail
