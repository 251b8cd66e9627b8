#include "sim/world/events.hpp"

#include <algorithm>
#include <tuple>

#include "sim/base/sort.hpp"
#include "sim/collision/shape_queries.hpp"
#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

Vec3 velocity_at(const Motion& motion, const Position& point) {
  return motion.velocity + cross(motion.angular_velocity, to_vec3(point - motion.position));
}

/// Lists the slots that have a note, since erasing them writes to the list being read.
void take_notes(Table& table, std::vector<Slot>& out) {
  out.clear();
  table.take_changes([&](Slot slot) {
    if (table.has(slot)) {
      out.push_back(slot);
    }
  });
}

}  // namespace

Events::Events(Store& store, Tables& tables, Graph& graph)
    : events(store.add_table<EventRecord>(store.add_rows(3))),
      touches(store.add_table<TouchRecord>(tables.contact_rows)),
      hits(store.add_table<HitNote>(tables.contact_rows)),
      moves(store.add_table<MoveNote>(tables.body_rows)),
      tables_(tables),
      graph_(graph) {}

void Events::clear() {
  if (events.size() != 0) {
    events.for_each([&](Slot slot) { events.erase(slot); });
  }
}

void Events::emit(WorldEventType type, std::uint64_t shape, std::uint64_t other,
                  const EventRecord& record) {
  events.set(events.rows().find_or_add({shape, other, static_cast<std::uint64_t>(type)}), record);
}

void Events::emit_break(JointId joint, BodyId a, BodyId b, const EventRecord& record) {
  const std::uint64_t word =
      joint.value << 8U | static_cast<std::uint64_t>(WorldEventType::JointBroke);
  events.set(events.rows().find_or_add({shape_key({b}), shape_key({a}), word}), record);
}

/// A manifold's centre, with its normal from the higher shape to the lower.
EventRecord Events::describe(Slot row) const {
  const ContactGeometry& contact = tables_.contacts[row];
  const ManifoldPlace place = place_of(tables_, graph_.pair(row), contact);
  return {.point = place.centre,
          .normal = canonical(contact.side_a == 0 ? -place.normal : place.normal),
          .impulse = tables_.impulses[row].total,
          .material = contact.material};
}

void Events::before_solve(const Flood& flood, float hit_speed) {
  approaches_.clear();
  for (const Slot row : flood.reporters()) {
    const ContactGeometry& contact = tables_.contacts[row];
    const Motion& a = tables_.motions[graph_.pair(row).bodies[contact.side_a]];
    const Motion& b = tables_.motions[graph_.pair(row).bodies[1 - contact.side_a]];
    const Vec3 normal = rotate(a.rotation, contact.normal);
    float speed = 0;
    for (std::uint32_t i = 0; i < contact.count; ++i) {
      const Position point = b.position + to_position(rotate(a.rotation, contact.points[i].anchor));
      speed = max(speed, dot(normal, velocity_at(a, point) - velocity_at(b, point)));
    }
    if (speed > hit_speed) {
      approaches_.push_back({row, {describe(row)}});
      approaches_.back().hit.speed = canonical(speed);
    }
  }
}

void Events::after_solve(const Flood& flood, const Islands& islands) {
  for (Approach& approach : approaches_) {
    approach.hit.impulse = tables_.impulses[approach.row].total;
    if (approach.hit.impulse > 0) {
      hits.set(approach.row, approach.hit);
    }
  }
  const auto note = [&](Slot body) {
    if (tables_.bodies[body].has(Body::kReportsMotion)) {
      moves.set(body, {.slept = tables_.motions[body].awake == 0 ? 1U : 0U});
    }
  };
  for (const Islands::Member& member : islands.members()) {
    note(flood.nodes()[member.node].body);
  }
  for (const Flood::Node& node : flood.nodes()) {
    if (!node.dynamic && node.awake) {
      note(node.body);
    }
  }
}

void Events::publish(std::span<const Slot> swept) {
  const auto of_body = [&](Slot body) { return shape_key({tables_.body_id(body)}); };
  take_notes(moves, noted_);
  for (const Slot body : noted_) {
    emit(WorldEventType::BodyMoved, of_body(body), 0);
    if (moves[body].slept != 0 && tables_.motions[body].awake == 0) {
      emit(WorldEventType::BodySlept, of_body(body), 0);
    }
    moves.erase(body);
  }
  for (const Slot body : swept) {
    if (tables_.bodies[body].has(Body::kReportsMotion)) {
      emit(WorldEventType::BodyMoved, of_body(body), 0);
    }
  }
  take_notes(hits, noted_);
  for (const Slot row : noted_) {
    publish_hit(row);
  }

  if (graph_.has_sensors()) {
    graph_.update();
  }
  // Any other row has nothing to report, and may have been freed since it changed.
  const auto watch = [&](Slot row) {
    if (touches.has(row) || tables_.contacts.has(row) || graph_.pair(row).sensing) {
      graph_.watch(row);
    }
  };
  if (graph_.has_reporters()) {
    tables_.contacts.take_changes(watch);
  }
  touches.take_changes(watch);
  graph_.take_watched([&](Slot pair) { update_touch(pair); });
}

/// Of a pair's manifolds, the one that met fastest speaks for it.
void Events::publish_hit(Slot row) {
  const Key key = tables_.contact_rows.key(row);
  const EventRecord hit = hits[row];
  hits.erase(row);
  const Slot rival =
      events.find({key[0], key[1], static_cast<std::uint64_t>(WorldEventType::ContactHit)});
  const auto rank = [](const EventRecord& e) {
    return std::tie(e.speed, e.impulse, e.material, e.normal.x, e.normal.y, e.normal.z, e.point.x,
                    e.point.y, e.point.z);
  };
  if (rival == kNoSlot || rank(events[rival]) < rank(hit)) {
    emit(WorldEventType::ContactHit, key[0], key[1], hit);
  }
}

std::optional<TouchKind> Events::touching(Slot slot) {
  const Pair& pair = graph_.pair(slot);
  const ShapeNode& lower = graph_.shape(pair.shapes[0]);
  const ShapeNode& higher = graph_.shape(pair.shapes[1]);
  if (tables_.contacts.has(slot)) {
    return lower.reports || higher.reports ? std::optional(TouchKind::Contact) : std::nullopt;
  }
  if (!pair.sensing) {
    return std::nullopt;
  }
  if (!overlap(lower.tight, higher.tight)) {
    if (!overlap(lower.loose, higher.loose)) {
      graph_.withdraw(slot);
    }
    return std::nullopt;
  }
  const Slot sensor = pair.shapes[lower.sensor ? 0 : 1];
  const Slot visitor = pair.shapes[lower.sensor ? 1 : 0];
  const Pose of_sensor = graph_.pose(sensor);
  const Pose of_visitor = graph_.pose(visitor);
  const Transform in_visitor{
      unrotate(of_visitor.rotation, to_vec3(of_sensor.position - of_visitor.position)),
      conjugate(of_visitor.rotation) * of_sensor.rotation};
  if (!meet(tables_.shapes[sensor].filter(), tables_.shapes[visitor].filter()) ||
      !shapes_overlap(graph_.collider(visitor), graph_.collider(sensor), in_visitor)) {
    return std::nullopt;
  }
  return lower.sensor ? TouchKind::InLower : TouchKind::InHigher;
}

void Events::update_touch(Slot pair) {
  const std::optional<TouchKind> now = touching(pair);
  if (now == (touches.has(pair) ? std::optional(touches[pair].kind) : std::nullopt)) {
    return;
  }
  const Key key = tables_.contact_rows.key(pair);
  const auto report = [&](TouchKind kind, WorldEventType contact, WorldEventType sensor,
                          const EventRecord& record) {
    const std::size_t first = kind == TouchKind::InHigher ? 1 : 0;
    emit(kind == TouchKind::Contact ? contact : sensor, key[first], key[1 - first], record);
  };
  if (touches.has(pair)) {
    const TouchRecord old = touches[pair];
    report(old.kind, WorldEventType::ContactEnd, WorldEventType::SensorExit,
           {.point = old.point, .normal = old.normal});
    touches.erase(pair);
  }
  if (now) {
    EventRecord record;
    if (*now == TouchKind::Contact) {
      record = describe(pair);
      record.impulse = 0;
      for_each_manifold(tables_, pair,
                        [&](Slot row) { record.impulse += tables_.impulses[row].total; });
    }
    report(*now, WorldEventType::ContactBegin, WorldEventType::SensorEnter, record);
    touches.set(pair, {record.point, record.normal, *now});
  }
}

void Events::list(std::vector<WorldEvent>& out) const {
  out.clear();
  if (events.size() == 0) {
    return;
  }
  events.for_each([&](Slot slot) {
    const Key& key = events.rows().key(slot);
    const EventRecord& record = events[slot];
    out.push_back({.type = static_cast<WorldEventType>(key[2] & 0xFFU),
                   .shape = shape_id(key[0]),
                   .other = shape_id(key[1]),
                   .point = record.point,
                   .normal = record.normal,
                   .impulse = record.impulse,
                   .speed = record.speed,
                   .material = static_cast<std::uint8_t>(record.material),
                   .joint = {key[2] >> 8U}});
  });
  sort_items(out, [](const WorldEvent& a, const WorldEvent& b) {
    return std::tie(a.type, a.shape, a.other, a.joint) <
           std::tie(b.type, b.shape, b.other, b.joint);
  });
}

}  // namespace retick::detail
