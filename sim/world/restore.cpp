// Building an engine from a snapshot's tables, and refusing any that no world could have reached.
#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "sim/base/xxh3.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/settings.hpp"

namespace retick::detail {
namespace {

Status require(bool condition, const char* otherwise) {
  return condition ? Status{} : Error{ErrorCode::Damaged, otherwise};
}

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

/// kNoSlot for a key that cannot be one of this table's.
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
    if (shape_id(key[0]).body >= shape_id(key[1]).body || key[2] != 0) {
      return kNoSlot;
    }
    const Slot lower = engine.graph.shape_row(shape_id(key[0]));
    return engine.graph.pair_row(lower, engine.graph.shape_row(shape_id(key[1])));
  }
  if ((&rows == &engine.world_rows && key[0] != 0) ||
      (&rows == &engine.spawners.rows() && key[0] > std::numeric_limits<std::uint16_t>::max())) {
    return kNoSlot;
  }
  return rows.find_or_add(key);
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
    std::swap(order[i - 1], order[XXH3_64bits_withSeed(&order[i - 1], 8, *shuffle + i) % i]);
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

Status check_body(const Engine& engine, Slot slot) {
  const Body& body = engine.tables.bodies[slot];
  const BodyId id = engine.tables.body_id(slot);
  const Slot spawner = engine.spawners.find({static_cast<std::uint64_t>(id.spawner())});
  RETICK_TRY(require(spawner != kNoSlot && id.serial() <= engine.spawners[spawner].serial,
                     "its spawner has not made it"));
  RETICK_TRY(require(engine.tables.motions.has(slot), "it has no motion"));
  RETICK_TRY(require(body.type <= BodyType::Dynamic && body.flags == 0, "its type is unknown"));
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
  const BodyType type = engine.tables.bodies[slot].type;
  RETICK_TRY(check("position", motion.position));
  RETICK_TRY(require(is_unit(motion.rotation), "its rotation is not a unit quaternion"));
  RETICK_TRY(check("velocity", motion.velocity, 2 * kSpeedLimit));
  RETICK_TRY(check("angular velocity", motion.angular_velocity, 2 * kSpeedLimit));
  RETICK_TRY(check("rest_time", motion.rest_time, 0, 1e3F));
  RETICK_TRY(require(motion.awake <= (type == BodyType::Static ? 0U : 1U), "it cannot be awake"));
  return require(motion.awake != 0 || !moves(motion), "it is asleep but moving");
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
  return validate(tables.shapes[slot]);
}

Status check_contact(const Engine& engine, Slot slot) {
  const Tables& tables = engine.tables;
  const Pair& pair = engine.graph.pair(slot);
  const ContactGeometry& contact = tables.contacts[slot];
  RETICK_TRY(require(tables.shapes.has(pair.shapes[0]) && tables.shapes.has(pair.shapes[1]),
                     "one of its shapes is missing"));
  RETICK_TRY(require(tables.impulses.has(slot), "it has no impulses"));
  RETICK_TRY(require(contact.side_a <= 1 && contact.round <= 1 && contact.flags == 0 &&
                         tables.bodies[pair.bodies[1 - contact.side_a]].type == BodyType::Dynamic,
                     "its bodies do not fit their roles"));
  RETICK_TRY(
      require(contact.count >= 1 && contact.count <= kMaxManifoldPoints, "it needs 1 to 4 points"));
  RETICK_TRY(require(abs(length_squared(contact.normal) - 1) < 1e-2F, "its normal is not a unit"));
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
  return require(contact.count > 1 || impulses.twist == 0, "a lone point cannot twist");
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
  RETICK_TRY(check_each(engine, tables.impulses, [](const Engine& e, Slot slot) {
    return require(e.tables.contacts.has(slot), "it has no contact");
  }));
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

}  // namespace

Result<std::unique_ptr<Engine>> restore(const Engine& like, const Image& image,
                                        std::optional<std::uint64_t> shuffle) {
  auto engine = std::make_unique<Engine>(like.def, *like.kernel);
  engine->observer = like.observer;
  for (const TableImage& table : image) {
    RETICK_TRY(fill(*engine, table, shuffle));
  }
  RETICK_TRY(check_state(*engine));
  engine->restart_history();
  return engine;
}

}  // namespace retick::detail
