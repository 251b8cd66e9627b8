// World: adding, changing and removing a body's shapes.
#include <limits>

#include "sim/dynamics/mass.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/body_edit.hpp"
#include "sim/world/wake.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Body;
using detail::Engine;
using detail::kNoSlot;
using detail::Shape;
using detail::Slot;
using detail::Tables;

namespace {

Result<Slot> find_shape(const Engine& engine, ShapeId shape) {
  if (engine.find(shape.body) == kNoSlot) {
    return detail::dead(shape.body);
  }
  const Slot slot = engine.tables.shapes.find({detail::shape_key(shape)});
  if (slot == kNoSlot) {
    return Error{ErrorCode::NotFound, "body " + detail::to_string(shape.body) + " has no shape " +
                                          std::to_string(shape.index)};
  }
  return slot;
}

/// Adds, replaces or removes: `slot` is kNoSlot for a new shape, and `def` is null for none.
Status change_shape(Engine& engine, ShapeId id, Slot slot, const ShapeDef* def) {
  Tables& tables = engine.tables;
  const Slot owner = engine.find(id.body);
  Body body = tables.bodies[owner];
  const Result<Shape> shape =
      def != nullptr ? detail::admit_shape(engine, *def, body.type) : Shape{};
  RETICK_TRY(shape);
  RETICK_TRY(detail::weigh(
      body, detail::shapes_of(engine, owner, slot, def != nullptr ? &*shape : nullptr),
      detail::mass_override(engine, owner), tables.geometry));
  if (slot == kNoSlot) {
    ++body.next_shape;
  } else {
    detail::wake_neighbours(tables, engine.graph, owner, slot);
    detail::erase_contacts(engine, owner, slot);
    detail::erase_shape(engine, slot);
  }
  detail::write_body(engine, owner, body);
  if (def != nullptr) {
    detail::write_shape(engine, id, *shape, def->materials);
    detail::wake_neighbours(tables, engine.graph, owner, engine.graph.shape_row(id));
  }
  return {};
}

Material to_material(const detail::Surface& s) {
  return {s.density, s.friction, s.restitution, s.rolling_resistance, s.surface_velocity};
}

}  // namespace

Result<ShapeId> World::add_shape(BodyId body, const ShapeDef& def) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  const std::uint32_t index = engine_->tables.bodies[slot].next_shape;
  if (index > std::numeric_limits<std::uint16_t>::max()) {
    return Error{ErrorCode::LimitReached,
                 "body " + detail::to_string(body) + " has used all of its 65,536 shape numbers"};
  }
  const ShapeId id{body, static_cast<std::uint16_t>(index)};
  RETICK_TRY(change_shape(*engine_, id, kNoSlot, &def));
  return id;
}

Status World::remove_shape(ShapeId shape) {
  const Result<Slot> slot = find_shape(*engine_, shape);
  RETICK_TRY(slot);
  return change_shape(*engine_, shape, *slot, nullptr);
}

Status World::set_shape(ShapeId shape, const ShapeDef& def) {
  const Result<Slot> slot = find_shape(*engine_, shape);
  RETICK_TRY(slot);
  return change_shape(*engine_, shape, *slot, &def);
}

Status World::move_shape(ShapeId shape, const Vec3& position, const Quat& rotation) {
  Result<ShapeDef> def = this->shape(shape);
  RETICK_TRY(def);
  def->position = position;
  def->rotation = rotation;
  return set_shape(shape, *def);
}

Status World::set_filter(ShapeId shape, const Filter& filter) {
  Result<ShapeDef> def = this->shape(shape);
  RETICK_TRY(def);
  def->filter = filter;
  return set_shape(shape, *def);
}

Result<ShapeDef> World::shape(ShapeId shape) const {
  const Result<Slot> slot = find_shape(*engine_, shape);
  RETICK_TRY(slot);
  const Tables& tables = engine_->tables;
  const Shape& record = tables.shapes[*slot];
  ShapeDef def{.shape = detail::to_geometry(tables.geometry.collider(record)),
               .material = to_material(record.surface()),
               .position = record.position,
               .rotation = record.rotation,
               .filter = {record.category, record.mask, record.group},
               .sensor = record.is_sensor(),
               .report = {record.has(Shape::kReportsContacts), record.has(Shape::kReportsHits)},
               .crush = {record.crush_force, record.has(Shape::kPlastic)}};
  for (std::uint32_t i = 0; i < record.material_count; ++i) {
    def.materials.push_back(to_material(tables.surface(*slot, static_cast<std::uint8_t>(i))));
  }
  return def;
}

}  // namespace retick
