// World: lists and spatial queries. Results depend on the records alone and come in id order.
#include <algorithm>
#include <tuple>

#include "sim/state/canonical.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Bounds;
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

/// A ray against boxes, in doubles. A box is never entered later than one inside it, rounding
/// included, so pruning by the tree's boxes cannot hide a hit.
struct Slabs {
  Position origin;
  Position direction;  ///< A unit vector.
  Position inverse;

  Slabs(const Position& from, const Position& along) : origin(from), direction(normalized(along)) {
    const auto invert = [](double x) { return abs(x) < 1e-100 ? 1e100 : 1 / x; };
    inverse = {invert(direction.x), invert(direction.y), invert(direction.z)};
  }

  /// The distance at which the ray enters the box, or a negative number if not within `limit`.
  [[nodiscard]] double entry(const Bounds& bounds, double limit) const {
    const Position a = scale(to_position(bounds.low) - origin, inverse);
    const Position b = scale(to_position(bounds.high) - origin, inverse);
    const Position near = min(a, b);
    const Position far = max(a, b);
    const double in = max(max(near.x, near.y), max(near.z, 0.0));
    return in <= min(min(far.x, far.y), min(far.z, limit)) ? in : -1;
  }
};

}  // namespace

std::uint32_t World::body_count() const { return engine_->tables.bodies.size(); }

void World::bodies(std::vector<BodyId>& out) const {
  const Tables& tables = engine_->tables;
  out.clear();
  tables.bodies.for_each([&](Slot body) { out.push_back(tables.body_id(body)); });
  std::sort(out.begin(), out.end());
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
  std::sort(out.begin(), out.end());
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
  std::stable_sort(out.begin(), out.end(), [](const Contact& a, const Contact& b) {
    return std::tie(a.shape, a.other) < std::tie(b.shape, b.other);
  });
  return {};
}

Result<std::optional<QueryHit>> World::cast_ray(const Ray& ray) const {
  RETICK_TRY(detail::check("ray origin", ray.origin));
  RETICK_TRY(detail::check("ray direction", ray.direction, 1e30F));
  RETICK_TRY(detail::check("ray max_distance", ray.max_distance, 0, 1e12F));
  if (ray.direction == Vec3{}) {
    return Error{ErrorCode::InvalidArgument, "ray direction is zero"};
  }
  detail::Graph& graph = engine_->graph;
  const Tables& tables = engine_->tables;
  graph.update();

  const Slabs slabs(ray.origin, to_position(ray.direction));
  std::optional<QueryHit> best;
  double nearest = ray.max_distance;
  const auto enter = [&](const Bounds& bounds) { return slabs.entry(bounds, nearest) >= 0; };
  const auto visit = [&](Slot shape) {
    const ShapeId id = tables.shape_id(shape);
    const double start = slabs.entry(graph.shape(shape).tight, nearest);
    if (start < 0 || id.body == ray.filter.ignore) {
      return;
    }
    // From the shape's box on, floats are enough.
    const detail::Pose pose = graph.pose(shape);
    const Vec3 from = to_vec3(ray.origin - pose.position + slabs.direction * start);
    const auto hit = detail::cast_ray(graph.collider(shape), unrotate(pose.rotation, from),
                                      unrotate(pose.rotation, to_vec3(slabs.direction)),
                                      static_cast<float>(ray.max_distance - start));
    const double distance = hit ? start + max(hit->distance, 0.0F) : 0;
    if (hit && (distance < nearest || (distance == nearest && (!best || id < best->shape)))) {
      nearest = distance;
      best = QueryHit{id, canonical(ray.origin + slabs.direction * distance),
                      canonical(rotate(pose.rotation, hit->normal)), static_cast<float>(distance)};
    }
  };
  graph.static_tree().search(enter, visit);
  graph.moving_tree().search(enter, visit);
  return best;
}

}  // namespace retick
