// World: lists of bodies, shapes and contacts. They depend on the records alone and come in id
// order.
#include <algorithm>
#include <numeric>
#include <tuple>

#include "sim/base/sort.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::canonical;
using detail::kNoSlot;
using detail::Slot;
using detail::Tables;

namespace {

Contact describe(const detail::Engine& engine, Slot slot, std::uint32_t side) {
  const Tables& tables = engine.tables;
  const detail::Pair& pair = engine.graph.pair(slot);
  const detail::ContactGeometry& contact = tables.contacts[slot];
  const detail::ManifoldPlace place = detail::place_of(tables, pair, contact);
  float separation = detail::kNoPoint;
  for (std::uint32_t i = 0; i < contact.count; ++i) {
    separation = min(separation, contact.points[i].separation);
  }
  return {.shape = tables.shape_id(pair.shapes[side]),
          .other = tables.shape_id(pair.shapes[1 - side]),
          .point = place.centre,
          .normal = canonical(side == contact.side_a ? -place.normal : place.normal),
          .separation = separation,
          .impulse = tables.impulses[slot].total,
          .material = contact.material};
}

}  // namespace

std::uint32_t World::body_count() const { return engine_->tables.bodies.size(); }

void World::bodies(std::vector<BodyId>& out) const {
  const Tables& tables = engine_->tables;
  out.clear();
  tables.bodies.for_each([&](Slot body) { out.push_back(tables.body_id(body)); });
  detail::sort_items(out);
}

void World::awake_bodies(std::vector<BodyId>& out) const {
  engine_->graph.update();
  out.clear();
  for (const Slot body : engine_->graph.awake_bodies()) {
    out.push_back(engine_->tables.body_id(body));
  }
}

Status World::shapes(BodyId body, std::vector<ShapeId>& out) const {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  out.clear();
  engine_->graph.for_each_shape(
      slot, [&](Slot shape) { out.push_back(engine_->tables.shape_id(shape)); });
  detail::sort_items(out);
  return {};
}

Status World::contacts(BodyId body, std::vector<Contact>& out) const {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  out.clear();
  engine_->graph.for_each_pair(slot, [&](Slot pair, std::uint32_t side) {
    if (engine_->tables.contacts.has(pair) && engine_->graph.pair(pair).part == 0) {
      detail::for_each_manifold(engine_->tables, pair,
                                [&](Slot row) { out.push_back(describe(*engine_, row, side)); });
    }
  });
  // The manifolds of one pair keep their order.
  std::vector<std::uint32_t> order(out.size());
  std::iota(order.begin(), order.end(), 0U);
  detail::sort_by_key(order,
                      [&](std::uint32_t i) { return std::tuple{out[i].shape, out[i].other, i}; });
  if (std::ranges::is_sorted(order)) {
    return {};
  }
  const std::vector<Contact> found = out;
  std::ranges::transform(order, out.begin(), [&](std::uint32_t i) { return found[i]; });
  return {};
}

}  // namespace retick
