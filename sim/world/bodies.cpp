// World: making, reading and destroying bodies and their shapes.
#include <algorithm>
#include <limits>

#include "sim/dynamics/integrate.hpp"
#include "sim/dynamics/mass.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/wake.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Body;
using detail::canonical;
using detail::Engine;
using detail::kNoSlot;
using detail::Motion;
using detail::Shape;
using detail::Slot;
using detail::Tables;

namespace {

Error no_such_shape(ShapeId shape) {
  return {ErrorCode::NotFound,
          "body " + detail::to_string(shape.body) + " has no shape " + std::to_string(shape.index)};
}

Status check(const BodyDef& def) {
  if (def.type > BodyType::Dynamic) {
    return Error{ErrorCode::InvalidArgument, "the body's type is unknown"};
  }
  RETICK_TRY(detail::check("position", def.position));
  RETICK_TRY(detail::check_velocity(def.velocity, def.angular_velocity));
  if (def.type == BodyType::Static && (def.velocity != Vec3{} || def.angular_velocity != Vec3{})) {
    return Error{ErrorCode::InvalidArgument, "a static body has no velocity; make it kinematic"};
  }
  return detail::check_damping(def.linear_damping, def.angular_damping);
}

Result<BodyId> take_id(Engine& engine, Spawner spawner) {
  if (engine.tables.bodies.size() >= engine.def.max_bodies) {
    return Error{ErrorCode::LimitReached, "the world has its limit of " +
                                              std::to_string(engine.def.max_bodies) +
                                              " bodies (max_bodies)"};
  }
  detail::SpawnerRecord& record = engine.edit_spawner(spawner);
  if (record.serial == std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::LimitReached, "the spawner has used all of its 2^32 serial numbers"};
  }
  return BodyId::make(spawner, static_cast<std::uint32_t>(++record.serial));
}

/// The body's shapes in index order, without the one in slot `except`.
std::vector<Shape> shapes_of(const Engine& engine, Slot body, Slot except) {
  std::vector<Slot> slots;
  engine.graph.for_each_shape(body, [&](Slot shape) {
    if (shape != except) {
      slots.push_back(shape);
    }
  });
  const Tables& tables = engine.tables;
  std::sort(slots.begin(), slots.end(),
            [&](Slot a, Slot b) { return tables.shape_id(a) < tables.shape_id(b); });
  std::vector<Shape> shapes;
  shapes.reserve(slots.size() + 1);
  for (const Slot slot : slots) {
    shapes.push_back(tables.shapes[slot]);
  }
  return shapes;
}

/// Erases the contacts of one of the body's shapes, or of all of them for kNoSlot.
void erase_contacts(Engine& engine, Slot body, Slot shape) {
  engine.graph.for_each_pair(body, [&](Slot pair, std::uint32_t side) {
    if (shape == kNoSlot || engine.graph.pair(pair).shapes[side] == shape) {
      detail::erase_contact(engine.tables, pair);
    }
  });
}

/// Gives a body new mass properties while its shapes stay where they are and move as they did.
void reweigh(Engine& engine, Slot slot, const Body& body) {
  Tables& tables = engine.tables;
  if (body.centre != tables.bodies[slot].centre) {
    Motion& motion = tables.motions.edit(slot);
    const Vec3 shift = rotate(motion.rotation, body.centre - tables.bodies[slot].centre);
    motion.position = detail::moved(motion.position, canonical(shift));
    detail::set_velocity(motion, engine.settings(),
                         to_position(motion.velocity + cross(motion.angular_velocity, shift)),
                         to_position(motion.angular_velocity));
    // Manifolds are measured from the centre of mass.
    erase_contacts(engine, slot, kNoSlot);
  }
  tables.bodies.set(slot, body);
  detail::wake(tables, slot);
}

}  // namespace

Result<BodyId> World::create_body(const BodyDef& def) {
  RETICK_TRY(check(def));
  const Result<Quat> rotation = detail::unit_rotation(def.rotation);
  RETICK_TRY(rotation);
  Body body{.linear_damping = canonical(def.linear_damping),
            .angular_damping = canonical(def.angular_damping),
            .type = def.type};
  Shape shape;
  if (!std::holds_alternative<std::monostate>(def.shape)) {
    const Result<Shape> checked = detail::to_shape({.shape = def.shape, .material = def.material});
    RETICK_TRY(checked);
    shape = *checked;
    body.next_shape = 1;
    RETICK_TRY(detail::weigh(body, {&shape, 1}));
  }
  Result<BodyId> id = take_id(*engine_, def.by);
  RETICK_TRY(id);

  Motion motion;
  detail::set_origin(motion, body, def.position, *rotation);
  if (def.awake || def.type == BodyType::Kinematic) {
    detail::set_velocity(motion, engine_->settings(), to_position(def.velocity),
                         to_position(def.angular_velocity));
    motion.awake = def.type == BodyType::Dynamic || detail::moves(motion) ? 1 : 0;
  }
  Tables& tables = engine_->tables;
  const Slot slot = engine_->graph.body_row(*id);
  tables.bodies.set(slot, body);
  tables.motions.set(slot, motion);
  if (body.next_shape != 0) {
    tables.shapes.set(engine_->graph.shape_row({*id, 0}), shape);
  }
  if (def.type != BodyType::Dynamic) {
    detail::wake_neighbours(tables, engine_->graph, slot);
  }
  return id;
}

Status World::destroy_body(BodyId body) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  Tables& tables = engine_->tables;
  detail::wake_neighbours(tables, engine_->graph, slot);
  erase_contacts(*engine_, slot, kNoSlot);
  engine_->graph.for_each_shape(slot, [&](Slot shape) { tables.shapes.erase(shape); });
  tables.loads.erase(slot);
  tables.motions.erase(slot);
  tables.bodies.erase(slot);
  for (std::size_t i = 0; i < engine_->components.size(); ++i) {
    if (engine_->def.components[i].scope == ComponentScope::Body) {
      remove_component(static_cast<ComponentId>(i), body.value).expect();
    }
  }
  return {};
}

bool World::contains(BodyId body) const { return engine_->find(body) != kNoSlot; }

Result<BodyState> World::body(BodyId body) const {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  const Body& record = engine_->tables.bodies[slot];
  const Motion& motion = engine_->tables.motions[slot];
  return BodyState{.type = record.type,
                   .position = detail::origin_of(motion, record),
                   .rotation = motion.rotation,
                   .velocity = motion.velocity,
                   .angular_velocity = motion.angular_velocity,
                   .awake = motion.awake != 0};
}

Result<BodyMass> World::mass(BodyId body) const {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  const Body& record = engine_->tables.bodies[slot];
  if (record.type != BodyType::Dynamic) {
    return BodyMass{};
  }
  return BodyMass{record.mass, record.centre, canonical(detail::inertia_tensor(record))};
}

Result<ShapeId> World::add_shape(BodyId body, const ShapeDef& def) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  const Result<Shape> shape = detail::to_shape(def);
  RETICK_TRY(shape);
  Tables& tables = engine_->tables;
  Body record = tables.bodies[slot];
  if (record.next_shape == std::numeric_limits<std::uint16_t>::max()) {
    return Error{ErrorCode::LimitReached,
                 "body " + detail::to_string(body) + " has used all of its 65,535 shape numbers"};
  }
  std::vector<Shape> shapes = shapes_of(*engine_, slot, kNoSlot);
  shapes.push_back(*shape);
  RETICK_TRY(detail::weigh(record, shapes));

  const ShapeId id{body, record.next_shape++};
  reweigh(*engine_, slot, record);
  tables.shapes.set(engine_->graph.shape_row(id), *shape);
  detail::wake_neighbours(tables, engine_->graph, slot);
  return id;
}

Status World::remove_shape(ShapeId shape) {
  const Slot body = engine_->find(shape.body);
  if (body == kNoSlot) {
    return detail::dead(shape.body);
  }
  Tables& tables = engine_->tables;
  const Slot slot = tables.shapes.find({detail::shape_key(shape)});
  if (slot == kNoSlot) {
    return no_such_shape(shape);
  }
  Body record = tables.bodies[body];
  RETICK_TRY(detail::weigh(record, shapes_of(*engine_, body, slot)));

  detail::wake_neighbours(tables, engine_->graph, body);
  erase_contacts(*engine_, body, slot);
  tables.shapes.erase(slot);
  reweigh(*engine_, body, record);
  return {};
}

Result<ShapeDef> World::shape(ShapeId shape) const {
  if (!contains(shape.body)) {
    return detail::dead(shape.body);
  }
  const Slot slot = engine_->tables.shapes.find({detail::shape_key(shape)});
  if (slot == kNoSlot) {
    return no_such_shape(shape);
  }
  const Shape& record = engine_->tables.shapes[slot];
  return ShapeDef{.shape = detail::to_geometry(record.collider()),
                  .material = {record.density, record.friction, record.restitution},
                  .position = record.position,
                  .rotation = record.rotation};
}

}  // namespace retick
