// Controllers: the tables of characters, vehicles and air, and what each step does with them.
// They act on dynamic bodies through forces alone, which neither restart a sleep timer nor outlast
// the step.
#pragma once

#include <span>
#include <vector>

#include "sim/base/sort.hpp"
#include "sim/controllers/records.hpp"
#include "sim/controllers/surroundings.hpp"
#include "sim/world/engine.hpp"

namespace retick::detail {

class Controllers final : public Extension {
 public:
  explicit Controllers(Engine& owner);
  static Controllers& of(const World& world);

  void before_step(World& world) override;
  void remove(BodyId body) override;
  Status check() const override;

  /// The body's row in `table`, or an error that says that it is dead or is not a `kind`.
  Result<Slot> row_of(const Table& table, BodyId body, const char* kind) const;
  /// The table's rows in id order. They last until the next call.
  std::span<const Slot> in_order(const Table& table);

  Engine& engine;
  TableOf<CharacterOptions>& characters;
  TableOf<CharacterOrders>& character_orders;
  TableOf<CharacterMotion>& character_motions;
  TableOf<VehicleOptions>& vehicles;
  TableOf<VehicleInput>& vehicle_inputs;
  TableOf<VehicleMotion>& vehicle_motions;
  TableOf<WheelDef>& wheels;
  TableOf<WheelMotion>& wheel_motions;
  TableOf<Air>& air;
  TableOf<Sail>& sails;

  // Scratch memory.
  Surroundings surroundings;
  std::vector<Slot> order;
};

inline BodyId body_of(const Table& table, Slot row) { return {table.rows().key(row)[0]}; }

/// By the first word.
void sort_by_key(std::vector<Slot>& slots, const Rows& rows);

Status check_limits(const void* record, std::span<const FieldSpec> fields, const Limits* limits);

/// Refuses a record with a field outside its limits, and names the field.
template <class R>
Status check_limits(const R& record) {
  return check_limits(&record, Record<R>::kFields, Record<R>::kLimits.data());
}

bool write(Table& table, Slot row, void* record, std::span<const FieldSpec> fields,
           const Limits* limits);

/// Stores a record in canonical form and within its limits. If that changes nothing, it writes
/// nothing and returns false.
template <class R>
bool write(TableOf<R>& table, Slot row, R record) {
  return write(table, row, &record, Record<R>::kFields, Record<R>::kLimits.data());
}

/// The same for a value that has no record while it is the default, as input does.
template <class R>
void write_unless_default(TableOf<R>& table, Slot row, const R& input) {
  if (input == R{}) {
    table.erase(row);
  } else {
    write(table, row, input);
  }
}

template <class R>
R take_input(TableOf<R>& table, Slot row) {
  const R input = table.has(row) ? table[row] : R{};
  table.erase(row);
  return input;
}

Status validate(const CharacterOptions& options);
/// Gives shape 0 the size that the character has now.
void fit_capsule(World& world, BodyId character, const CharacterOptions& options, bool crouching);

void blow_on_sails(Controllers& controllers);
void step_characters(Controllers& controllers, World& world);
void step_vehicles(Controllers& controllers);

}  // namespace retick::detail
