// World: making, reading, changing and destroying bodies.
#include <limits>

#include "sim/dynamics/mass.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/body_edit.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/wake.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Body;
using detail::canonical;
using detail::Engine;
using detail::kNoSlot;
using detail::MassRecord;
using detail::Motion;
using detail::Shape;
using detail::Slot;
using detail::Tables;

namespace {

Status check(BodyType type) {
  return type <= BodyType::Dynamic
             ? Status{}
             : Error{ErrorCode::InvalidArgument, "the body's type is unknown"};
}

Status check(const BodyDef& def) {
  RETICK_TRY(check(def.type));
  RETICK_TRY(detail::check("position", def.position));
  RETICK_TRY(detail::check_velocity(def.velocity, def.angular_velocity));
  if (def.type == BodyType::Static && (def.velocity != Vec3{} || def.angular_velocity != Vec3{})) {
    return Error{ErrorCode::InvalidArgument, "a static body has no velocity; make it kinematic"};
  }
  return detail::check_damping(def.linear_damping, def.angular_damping);
}

Status apply(const BodyOptions& options, Body& body) {
  RETICK_TRY(detail::check_gravity_scale(options.gravity_scale));
  RETICK_TRY(detail::check("substeps", static_cast<float>(options.substeps), 0, 64));
  body.substeps = static_cast<std::uint8_t>(options.substeps);
  if (options.continuous > Continuous::Bullet) {
    return Error{ErrorCode::InvalidArgument, "the kind of continuous collision is unknown"};
  }
  const AxisLocks& locks = options.locks;
  body.locks = 0;
  for (const bool lock : {locks.about_z, locks.about_y, locks.about_x, locks.z, locks.y, locks.x}) {
    body.locks = static_cast<std::uint16_t>(2 * body.locks + (lock ? 1 : 0));
  }
  body.gravity_scale = canonical(options.gravity_scale);
  body.flags = (options.always_awake ? Body::kAlwaysAwake : 0) |
               (options.parked ? Body::kParked : 0) |
               (options.report_motion ? Body::kReportsMotion : 0) |
               (options.continuous == Continuous::Off ? Body::kDiscrete : 0) |
               (options.continuous == Continuous::Bullet ? Body::kBullet : 0);
  return {};
}

Result<BodyId> take_id(Engine& engine, Spawner spawner) {
  if (engine.tables.bodies.size() >= engine.def.max_bodies) {
    return Error{ErrorCode::LimitReached, "the world has its limit of " +
                                              std::to_string(engine.def.max_bodies) +
                                              " bodies (max_bodies)"};
  }
  return engine.next_id(spawner);
}

void write_override(Tables& tables, Slot slot, const MassRecord& mass) {
  if (mass.given != 0) {
    tables.masses.set(slot, mass);
  } else {
    tables.masses.erase(slot);
  }
}

/// Weighs a changed body again, writes it, and wakes what it touched before and touches now.
Status rewrite(Engine& engine, Slot slot, Body body, const MassRecord& mass) {
  Tables& tables = engine.tables;
  const std::vector<Shape> shapes = detail::shapes_of(engine, slot);
  for (const Shape& shape : shapes) {
    RETICK_TRY(detail::check_fit(shape, body.type));
  }
  RETICK_TRY(detail::weigh(body, shapes, mass, tables.geometry));
  detail::wake_neighbours(tables, engine.graph, slot);
  detail::write_body(engine, slot, body);
  write_override(tables, slot, mass);
  detail::wake_neighbours(tables, engine.graph, slot);
  return {};
}

}  // namespace

Result<BodyId> World::create_body(const BodyDef& def) {
  RETICK_TRY(check(def));
  const Result<Quat> rotation = detail::unit_rotation(def.rotation);
  RETICK_TRY(rotation);
  const Result<MassRecord> mass = detail::to_record(def.mass);
  RETICK_TRY(mass);
  Body body{.linear_damping = canonical(def.linear_damping),
            .angular_damping = canonical(def.angular_damping),
            .type = def.type,
            .next_shape = std::holds_alternative<std::monostate>(def.shape) ? 0U : 1U};
  RETICK_TRY(apply(def.options, body));
  const Result<Shape> shape = body.next_shape == 0
                                  ? Shape{}
                                  : detail::admit_shape(*engine_,
                                                        {.shape = def.shape,
                                                         .material = def.material,
                                                         .materials = def.materials,
                                                         .filter = def.filter,
                                                         .sensor = def.sensor,
                                                         .report = def.report,
                                                         .crush = def.crush},
                                                        def.type);
  RETICK_TRY(shape);
  Tables& tables = engine_->tables;
  RETICK_TRY(detail::weigh(body, {&*shape, body.next_shape}, *mass, tables.geometry));
  Result<BodyId> id = take_id(*engine_, def.by);
  RETICK_TRY(id);

  Motion motion;
  detail::set_origin(motion, body, def.position, *rotation);
  if (def.awake || def.type == BodyType::Kinematic || def.options.always_awake) {
    detail::set_velocity(motion, body, engine_->settings(), to_position(def.velocity),
                         to_position(def.angular_velocity));
  }
  const Slot slot = engine_->graph.body_row(*id);
  tables.bodies.set(slot, body);
  tables.motions.set(slot, motion);
  write_override(tables, slot, *mass);
  if (body.next_shape != 0) {
    detail::write_shape(*engine_, {*id, 0}, *shape, def.materials);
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
  detail::erase_contacts(*engine_, slot);
  engine_->graph.for_each_shape(slot, [&](Slot shape) { detail::erase_shape(*engine_, shape); });
  engine_->graph.joints().for_each(slot,
                                   [&](Slot joint, Slot /*other*/) { tables.joints.erase(joint); });
  engine_->forget_target(slot);
  engine_->controllers->remove(body);
  tables.masses.erase(slot);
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

Status World::set_mass(BodyId body, const MassOverride& mass) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  const Result<MassRecord> record = detail::to_record(mass);
  RETICK_TRY(record);
  return rewrite(*engine_, slot, engine_->tables.bodies[slot], *record);
}

Status World::set_type(BodyId body, BodyType type) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  RETICK_TRY(check(type));
  Body record = engine_->tables.bodies[slot];
  record.type = type;
  return rewrite(*engine_, slot, record, detail::mass_override(*engine_, slot));
}

Result<BodyOptions> World::options(BodyId body) const {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  const Body& record = engine_->tables.bodies[slot];
  const auto lock = [&](unsigned axis) { return (record.locks >> axis & 1U) != 0; };
  const Continuous swept = record.has(Body::kBullet) ? Continuous::Bullet : Continuous::On;
  return BodyOptions{.gravity_scale = record.gravity_scale,
                     .locks = {lock(0), lock(1), lock(2), lock(3), lock(4), lock(5)},
                     .continuous = record.has(Body::kDiscrete) ? Continuous::Off : swept,
                     .always_awake = record.has(Body::kAlwaysAwake),
                     .parked = record.has(Body::kParked),
                     .report_motion = record.has(Body::kReportsMotion),
                     .substeps = record.substeps};
}

Status World::set_options(BodyId body, const BodyOptions& options) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  Body record = engine_->tables.bodies[slot];
  RETICK_TRY(apply(options, record));
  return rewrite(*engine_, slot, record, detail::mass_override(*engine_, slot));
}

void World::events(std::vector<WorldEvent>& out) const { engine_->events.list(out); }

}  // namespace retick
