#include "sim/world/state_check.hpp"

#include <limits>

#include "sim/world/arguments.hpp"
#include "sim/world/joint_edit.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/settings.hpp"

namespace retick::detail {
namespace {

Status require(bool condition, const char* otherwise) {
  return condition ? Status{} : Error{ErrorCode::Damaged, otherwise};
}

Status check_body(const Engine& engine, Slot slot) {
  const Body& body = engine.tables.bodies[slot];
  const BodyId id = engine.tables.body_id(slot);
  const Slot spawner = engine.spawners.find({static_cast<std::uint64_t>(id.spawner())});
  RETICK_TRY(require(spawner != kNoSlot && id.serial() <= engine.spawners[spawner].serial,
                     "its spawner has not made it"));
  RETICK_TRY(require(engine.tables.motions.has(slot), "it has no motion"));
  RETICK_TRY(require(body.type <= BodyType::Dynamic && body.flags < 2 * Body::kBullet &&
                         body.locks < 64 && body.substeps <= 64,
                     "its type or its options are unknown"));
  RETICK_TRY(check_gravity_scale(body.gravity_scale));
  RETICK_TRY(check("sweep_distance", body.sweep_distance, 1e-3F, kNeverSwept));
  RETICK_TRY(check("mass", body.mass, kMinMass, kMaxMass));
  for (const float moment : {body.inertia.x, body.inertia.y, body.inertia.z}) {
    RETICK_TRY(check("inertia", moment, 1e-30F, 1e30F));
  }
  RETICK_TRY(require(is_unit(body.principal), "its principal axes are not a rotation"));
  RETICK_TRY(check("centre", body.centre, 4 * kMaxShapeSize));
  RETICK_TRY(check("extent", body.extent, 0, 16 * kMaxShapeSize));
  return check_damping(body.linear_damping, body.angular_damping);
}

Status check_motion(const Engine& engine, Slot slot) {
  RETICK_TRY(require(engine.tables.bodies.has(slot), "it has no body"));
  const Motion& motion = engine.tables.motions[slot];
  const Body& body = engine.tables.bodies[slot];
  const bool parked = body.has(Body::kParked);
  RETICK_TRY(check("position", motion.position));
  RETICK_TRY(require(is_unit(motion.rotation), "its rotation is not a unit quaternion"));
  RETICK_TRY(check("velocity", motion.velocity, 2 * kSpeedLimit));
  RETICK_TRY(check("angular velocity", motion.angular_velocity, 2 * kSpeedLimit));
  RETICK_TRY(check("rest_time", motion.rest_time, 0, 1e3F));
  RETICK_TRY(require(motion.awake <= (body.type == BodyType::Static || parked ? 0U : 1U),
                     "it cannot be awake"));
  return require(motion.awake != 0 || parked || !moves(motion), "it is asleep but moving");
}

Status check_load(const Engine& engine, Slot slot) {
  const Tables& tables = engine.tables;
  RETICK_TRY(require(tables.bodies.has(slot) && tables.bodies[slot].type == BodyType::Dynamic &&
                         tables.motions[slot].awake != 0,
                     "it has no awake dynamic body"));
  RETICK_TRY(check("force", tables.loads[slot].force, kForceLimit));
  return check("torque", tables.loads[slot].torque, kForceLimit);
}

Status check_shape(const Engine& engine, Slot slot) {
  const Tables& tables = engine.tables;
  const Slot body = engine.graph.shape(slot).body;
  RETICK_TRY(require(
      tables.bodies.has(body) && tables.shape_id(slot).index < tables.bodies[body].next_shape,
      "no body has made it"));
  RETICK_TRY(
      require(is_unit(tables.shapes[slot].rotation), "its rotation is not a unit quaternion"));
  const Shape& shape = tables.shapes[slot];
  RETICK_TRY(require(shape.flags < 2 * Shape::kPlastic, "its options are unknown"));
  RETICK_TRY(require(!has_block(shape.kind) || tables.geometry.find(shape.geometry) != nullptr,
                     "its geometry is part of a level that this world does not have"));
  RETICK_TRY(validate(tables.geometry.collider(shape)));
  RETICK_TRY(validate(shape));
  for (std::uint32_t i = 0; i < shape.material_count; ++i) {
    RETICK_TRY(require(tables.materials.find({tables.shape_rows.key(slot)[0], i}) != kNoSlot,
                       "one of its materials is missing"));
  }
  return check_fit(shape, tables.bodies[body].type);
}

Status check_material(const Engine& engine, Slot slot) {
  const Tables& tables = engine.tables;
  const Key& key = tables.materials.rows().key(slot);
  const Slot shape = tables.shapes.find({key[0]});
  RETICK_TRY(
      require(shape != kNoSlot && key[1] < tables.shapes[shape].material_count, "it has no shape"));
  return validate(tables.materials[slot]);
}

/// So that a pair's manifolds are kept or erased as one.
bool made_together(const ContactGeometry& a, const ContactGeometry& b) {
  return a.side_a == b.side_a && a.offset == b.offset && a.rotation == b.rotation &&
         a.frame == b.frame && a.reach == b.reach &&
         a.has(ContactGeometry::kRound) == b.has(ContactGeometry::kRound);
}

/// A pair's manifolds form a chain.
Status check_chain(const Tables& tables, Slot slot) {
  const ContactGeometry& contact = tables.contacts[slot];
  const Key& key = tables.contact_rows.key(slot);
  const Slot next = tables.contacts.find({key[0], key[1], key[2] + 1});
  return require(contact.has(ContactGeometry::kContinued) == (next != kNoSlot) &&
                     (next == kNoSlot || made_together(contact, tables.contacts[next])) &&
                     (key[2] == 0 || tables.contacts.find({key[0], key[1], key[2] - 1}) != kNoSlot),
                 "the pair's manifolds do not fit together");
}

Status check_contact(const Engine& engine, Slot slot) {
  const Tables& tables = engine.tables;
  const Pair& pair = engine.graph.pair(slot);
  const ContactGeometry& contact = tables.contacts[slot];
  RETICK_TRY(require(tables.shapes.has(pair.shapes[0]) && tables.shapes.has(pair.shapes[1]),
                     "one of its shapes is missing"));
  RETICK_TRY(require(tables.impulses.has(slot) &&
                         tables.extras.has(slot) == contact.has(ContactGeometry::kHasExtras),
                     "its impulses are missing"));
  for (std::size_t side = 0; side < 2; ++side) {
    RETICK_TRY(require(!tables.shapes[pair.shapes[side]].is_sensor() &&
                           !tables.bodies[pair.bodies[side]].has(Body::kParked),
                       "one of its shapes cannot touch anything"));
  }
  RETICK_TRY(check_chain(tables, slot));
  RETICK_TRY(require(contact.side_a <= 1 && contact.flags < 2 * ContactGeometry::kContinued &&
                         tables.bodies[pair.bodies[1 - contact.side_a]].type == BodyType::Dynamic,
                     "its bodies do not fit their roles"));
  RETICK_TRY(
      require(contact.count >= 1 && contact.count <= kMaxManifoldPoints, "it needs 1 to 4 points"));
  RETICK_TRY(require(abs(length_squared(contact.normal) - 1) < 1e-2F, "its normal is not a unit"));
  RETICK_TRY(require(is_unit(contact.frame), "its frame is not a rotation"));
  RETICK_TRY(check("friction", contact.friction, 0, 2e3F));
  RETICK_TRY(check("restitution", contact.restitution, 0, 1));
  // The solver's lanes agree only if the points that a manifold lacks are empty.
  const ContactImpulses& impulses = tables.impulses[slot];
  for (std::uint32_t i = 0; i < kMaxManifoldPoints; ++i) {
    const ContactPoint& point = contact.points[i];
    RETICK_TRY(require(i < contact.count ? point.separation < kNoPoint && impulses.normal[i] >= 0
                                         : point.separation == kNoPoint && point.anchor == Vec3{} &&
                                               impulses.normal[i] == 0,
                       "its points do not match their count"));
  }
  return require(
      contact.count > 1 || contact.has(ContactGeometry::kHasExtras) || impulses.twist == 0,
      "a lone point cannot twist");
}

template <class Check>
Status check_each(const Engine& engine, const Table& table, Check check_one) {
  Status status;
  table.for_each([&](Slot slot) {
    if (status) {
      if (const Status one = check_one(engine, slot); !one) {
        status = Error{ErrorCode::Damaged, "snapshot: \"" + table.name() + "\" " +
                                               format_key(table.name(), table.rows().key(slot)) +
                                               ": " + one.error().message};
      }
    }
  });
  return status;
}

Status check_joints(const Engine& engine) {
  const JointTables& joints = engine.tables.joints;
  RETICK_TRY(check_each(engine, joints.records, check_joint));
  for (const Table* table : joints.all()) {
    RETICK_TRY(check_each(engine, *table, [](const Engine& e, Slot slot) {
      return require(e.tables.joints.records.has(slot), "it has no joint");
    }));
  }
  return require(joints.ends.size() == joints.records.size(),
                 "snapshot: a joint has only its ends");
}

Status check_events(const Engine& engine) {
  const Events& events = engine.events;
  RETICK_TRY(require(engine.tables.sweeps.size() + events.hits.size() + events.moves.size() == 0,
                     "snapshot: it holds records that last only while a step runs"));
  RETICK_TRY(check_each(engine, events.events, [](const Engine& e, Slot slot) {
    constexpr auto kBroke = static_cast<std::uint64_t>(WorldEventType::JointBroke);
    const std::uint64_t word = e.events.events.rows().key(slot)[2];
    return require(word < kBroke || ((word & 0xFFU) == kBroke && word >> 56U == 0),
                   "its type is unknown");
  }));
  return check_each(engine, events.touches, [](const Engine& e, Slot slot) {
    return require(
        e.graph.pair(slot).part == 0 && e.events.touches[slot].kind <= TouchKind::InHigher,
        "its kind is unknown");
  });
}

}  // namespace

Status check_state(const Engine& engine) {
  constexpr std::uint64_t kMax32 = std::numeric_limits<std::uint32_t>::max();
  const Tables& tables = engine.tables;
  RETICK_TRY(require(engine.settings_table.size() == 1 && engine.clock.size() == 1,
                     "snapshot: it has no settings or no clock"));
  if (tables.bodies.size() > engine.def.max_bodies) {
    return Error{ErrorCode::LimitReached, "snapshot: it has more than this world's limit of " +
                                              std::to_string(engine.def.max_bodies) + " bodies"};
  }
  RETICK_TRY(
      check_each(engine, engine.settings_table, [](const Engine& e, Slot /*slot*/) -> Status {
        RETICK_TRY(require(e.settings().sleep <= 1, "sleep is neither 0 nor 1"));
        return validate(to_settings(e.settings()));
      }));
  RETICK_TRY(check_each(engine, engine.clock, [](const Engine& e, Slot slot) {
    return require(e.clock[slot].tick < kMax32 - (1U << 20U), "its tick is too large");
  }));
  RETICK_TRY(check_each(engine, engine.spawners, [](const Engine& e, Slot slot) {
    return require(e.spawners[slot].serial <= kMax32, "its serial is too large");
  }));
  RETICK_TRY(check_each(engine, tables.bodies, check_body));
  RETICK_TRY(check_each(engine, tables.motions, check_motion));
  RETICK_TRY(check_each(engine, tables.loads, check_load));
  RETICK_TRY(check_each(engine, tables.shapes, check_shape));
  RETICK_TRY(check_each(engine, tables.contacts, check_contact));
  RETICK_TRY(check_each(engine, tables.materials, check_material));
  for (const Table* table : std::array<const Table*, 2>{&tables.impulses, &tables.extras}) {
    RETICK_TRY(check_each(engine, *table, [](const Engine& e, Slot slot) {
      return require(e.tables.contacts.has(slot), "it has no contact");
    }));
  }
  RETICK_TRY(check_each(engine, tables.masses, [](const Engine& e, Slot slot) -> Status {
    RETICK_TRY(require(e.tables.bodies.has(slot), "it has no body"));
    return validate(e.tables.masses[slot]);
  }));
  RETICK_TRY(check_each(engine, engine.targets, [](const Engine& e, Slot slot) {
    const Slot body = e.find({e.targets.rows().key(slot)[0]});
    return require(body != kNoSlot && e.tables.bodies[body].type == BodyType::Kinematic,
                   "it has no kinematic body");
  }));
  RETICK_TRY(check_joints(engine));
  RETICK_TRY(check_events(engine));
  for (std::size_t i = 0; i < engine.components.size(); ++i) {
    const Table& table = *engine.components[i];
    if (engine.def.components[i].scope == ComponentScope::Body) {
      RETICK_TRY(check_each(engine, table, [&](const Engine& e, Slot slot) {
        return require(e.find({table.rows().key(slot)[0]}) != kNoSlot, "it has no body");
      }));
    }
  }
  return {};
}

}  // namespace retick::detail
