#include "sim/world/body_edit.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/motion.hpp"

namespace retick::detail {

Result<Shape> admit_shape(Engine& engine, const ShapeDef& def, BodyType type) {
  Result<Shape> shape = to_shape(def);
  RETICK_TRY(shape);
  RETICK_TRY(check_fit(*shape, type));
  engine.tables.geometry.add(def.shape);
  return shape;
}

void write_shape(Engine& engine, ShapeId id, const Shape& shape,
                 std::span<const Material> materials) {
  Tables& tables = engine.tables;
  const Slot slot = engine.graph.shape_row(id);
  erase_shape(engine, slot);
  tables.shapes.set(slot, shape);
  for (std::size_t i = 0; i < materials.size(); ++i) {
    tables.materials.set(tables.materials.rows().find_or_add({shape_key(id), i}),
                         to_surface(materials[i]));
  }
}

void erase_shape(Engine& engine, Slot shape) {
  Tables& tables = engine.tables;
  for (std::uint32_t i = 0; tables.shapes.has(shape) && i < tables.shapes[shape].material_count;
       ++i) {
    tables.materials.erase(tables.materials.find({tables.shape_rows.key(shape)[0], i}));
  }
  tables.shapes.erase(shape);
}

std::vector<Shape> shapes_of(const Engine& engine, Slot body, Slot changed,
                             const Shape* replacement) {
  const Tables& tables = engine.tables;
  std::vector<Slot> slots;
  engine.graph.for_each_shape(body, [&](Slot shape) { slots.push_back(shape); });
  sort_items(slots, [&](Slot a, Slot b) { return tables.shape_id(a) < tables.shape_id(b); });
  if (changed == kNoSlot) {
    slots.push_back(kNoSlot);
  }
  std::vector<Shape> shapes;
  shapes.reserve(slots.size());
  for (const Slot slot : slots) {
    if (slot != changed) {
      shapes.push_back(tables.shapes[slot]);
    } else if (replacement != nullptr) {
      shapes.push_back(*replacement);
    }
  }
  return shapes;
}

MassRecord mass_override(const Engine& engine, Slot body) {
  return engine.tables.masses.has(body) ? engine.tables.masses[body] : MassRecord{};
}

void erase_contacts(Engine& engine, Slot body, Slot shape) {
  engine.graph.for_each_pair(body, [&](Slot pair, std::uint32_t side) {
    if (shape == kNoSlot || engine.graph.pair(pair).shapes[side] == shape) {
      erase_contact(engine.tables, pair);
    }
  });
}

void write_body(Engine& engine, Slot slot, const Body& body) {
  Tables& tables = engine.tables;
  const Body before = tables.bodies[slot];
  // Manifolds are measured from the centre of mass, and give their bodies roles by type.
  if (body.centre != before.centre || body.type != before.type || body.has(Body::kParked)) {
    erase_contacts(engine, slot);
  }
  if (body.type != BodyType::Dynamic || body.has(Body::kParked)) {
    tables.loads.erase(slot);
  }
  if (body.type != BodyType::Kinematic) {
    engine.forget_target(slot);
  }
  Motion& motion = tables.motions.edit(slot);
  const Vec3 shift = rotate(motion.rotation, body.centre - before.centre);
  motion.position = moved(motion.position, canonical(shift));
  set_velocity(motion, body, engine.settings(),
               to_position(motion.velocity + cross(motion.angular_velocity, shift)),
               to_position(motion.angular_velocity));
  tables.bodies.set(slot, body);
}

}  // namespace retick::detail
