// World: queries by a convex shape or by a point.
#include "sim/collision/shape_queries.hpp"

#include "sim/base/sort.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/search.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Collider;
using detail::Engine;
using detail::Pose;
using detail::ShapeHit;
using detail::Slot;

namespace {

/// The shape that a query brings.
struct Placed {
  Collider collider;
  Position position;
  Quat rotation;

  [[nodiscard]] Vec3 half() const { return half_bounds(collider, rotation); }

  /// Where it is in a target's frame, once it has moved by `offset`.
  [[nodiscard]] Transform seen_from(const Pose& target, const Position& offset = {}) const {
    return {unrotate(target.rotation, to_vec3(position - target.position + offset)),
            conjugate(target.rotation) * rotation};
  }
};

Result<Placed> place(const Geometry& shape, const Position& position, const Quat& rotation) {
  const Result<Collider> collider = detail::to_collider(shape);
  RETICK_TRY(collider);
  if (is_surface(collider->kind)) {
    return Error{ErrorCode::InvalidArgument,
                 "a query's shape must be convex, not a mesh or a height field"};
  }
  RETICK_TRY(detail::check("position", position));
  const Result<Quat> unit = detail::unit_rotation(rotation);
  RETICK_TRY(unit);
  return Placed{*collider, position, *unit};
}

QueryHit in_world(const ShapeId& id, const Pose& pose, const ShapeHit& hit, float distance) {
  return {.shape = id,
          .point = pose.position + to_position(rotate(pose.rotation, hit.point)),
          .normal = rotate(pose.rotation, hit.normal),
          .distance = distance,
          .triangle = hit.triangle,
          .material = hit.material};
}

struct CastProbe {
  static Result<CastProbe> make(const ShapeCast& cast) {
    const Result<Placed> shape = place(cast.shape, cast.position, cast.rotation);
    RETICK_TRY(shape);
    RETICK_TRY(detail::check_path(cast.direction, cast.max_distance));
    const Position unit = normalized(to_position(cast.direction));
    return CastProbe{
        *shape, unit, cast.max_distance, {cast.position, shape->half(), to_vec3(unit)}};
  }

  [[nodiscard]] std::optional<QueryHit> hit(const Engine& engine, Slot target, float start) const {
    const Pose pose = engine.graph.pose(target);
    const std::optional<ShapeHit> found =
        cast_shape(engine.graph.collider(target), shape.collider,
                   shape.seen_from(pose, direction * double{start}),
                   unrotate(pose.rotation, to_vec3(direction)), max_distance - start);
    if (!found) {
      return std::nullopt;
    }
    return in_world(engine.tables.shape_id(target), pose, *found,
                    clamp(start + found->distance, start, max_distance));
  }

  Placed shape;
  Position direction;
  float max_distance;
  detail::MovingBox key;
};

struct PointProbe {
  static Result<PointProbe> make(const PointQuery& query) {
    RETICK_TRY(detail::check("point", query.point));
    RETICK_TRY(detail::check("max_distance", query.max_distance, 0, detail::kMaxQueryDistance));
    return PointProbe{query.point, query.max_distance, {query.point, {}}};
  }

  [[nodiscard]] std::optional<QueryHit> hit(const Engine& engine, Slot target, float start) const {
    const Pose pose = engine.graph.pose(target);
    std::optional<ShapeHit> found =
        closest_point(engine.graph.collider(target),
                      unrotate(pose.rotation, to_vec3(point - pose.position)), max_distance);
    if (!found) {
      return std::nullopt;
    }
    if (found->distance == 0) {
      found->normal = {};
    }
    return in_world(engine.tables.shape_id(target), pose, *found, max(found->distance, start));
  }

  Position point;
  float max_distance;
  detail::StillBox key;
};

template <class Probe, class Query>
Result<std::optional<QueryHit>> find_closest(Engine& engine, const Query& query) {
  const Result<Probe> probe = Probe::make(query);
  RETICK_TRY(probe);
  engine.graph.update();
  return closest_hit(engine, query, *probe);
}

template <class Probe, class Query>
Status find_all(Engine& engine, const Query& query, std::vector<QueryHit>& out) {
  const Result<Probe> probe = Probe::make(query);
  RETICK_TRY(probe);
  engine.graph.update();
  all_hits(engine, query, *probe, out);
  return {};
}

}  // namespace

Result<std::optional<QueryHit>> World::cast_shape(const ShapeCast& cast) const {
  return find_closest<CastProbe>(*engine_, cast);
}

Status World::cast_shape_all(const ShapeCast& cast, std::vector<QueryHit>& out) const {
  return find_all<CastProbe>(*engine_, cast, out);
}

Result<std::optional<QueryHit>> World::closest_point(const PointQuery& query) const {
  return find_closest<PointProbe>(*engine_, query);
}

Status World::closest_points(const PointQuery& query, std::vector<QueryHit>& out) const {
  return find_all<PointProbe>(*engine_, query, out);
}

Status World::overlap(const Overlap& query, std::vector<ShapeId>& out) const {
  const Result<Placed> shape = place(query.shape, query.position, query.rotation);
  RETICK_TRY(shape);
  detail::Graph& graph = engine_->graph;
  graph.update();
  out.clear();
  const detail::StillBox key(query.position, shape->half());
  search(*engine_, query.filter, key, 0.0F, [&](Slot target, float /*start*/) {
    if (shapes_overlap(graph.collider(target), shape->collider,
                       shape->seen_from(graph.pose(target)))) {
      out.push_back(engine_->tables.shape_id(target));
    }
  });
  detail::sort_items(out);
  return {};
}

}  // namespace retick
