#include "sim/controllers/surroundings.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"
#include "sim/base/xxh3.hpp"
#include "sim/collision/gjk.hpp"
#include "sim/collision/manifold.hpp"
#include "sim/controllers/bodies.hpp"
#include "sim/dynamics/integrate.hpp"
#include "sim/geometry/surface.hpp"

namespace retick::detail {
namespace {

/// How far a body that is outside the reach may come in one step and still be seen in time.
constexpr float kApproach = 0.5F;
/// A sweep passes whatever it would sink into by less than this, such as a seam in a floor.
constexpr float kGraze = 0.5F * kTouchGap;

/// The probe and one convex piece of an obstacle, in the obstacle's axes and from its base.
struct Piece {
  const Obstacle& obstacle;
  const Probe& probe;
  const Convex& solid;
  const Convex& capsule;
  Placement start;  ///< Of the probe.
  std::uint8_t material;

  /// With the probe moved by `move`. If its axis is inside the piece, there is no normal.
  [[nodiscard]] ClosestPoints closest(const Vec3& move, float limit) const {
    return closest_points({solid, capsule, {start.axes, start.origin + move}}, limit);
  }

  [[nodiscard]] Touch touch(const ClosestPoints& points, float fraction) const {
    return {.obstacle = &obstacle,
            .fraction = fraction,
            .gap = points.distance,
            .point = rotate(obstacle.rotation, points.on_a - obstacle.rest),
            .normal = rotate(obstacle.rotation, points.normal),
            .material = material};
  }

  /// The way out for a probe whose axis is inside the piece.
  [[nodiscard]] ClosestPoints way_out(ClosestPoints points) const {
    if (is_surface(obstacle.collider.kind)) {
      const FacePlane& plane = solid.polytope().planes[0];
      const float height = plane.height_of(start.origin);
      points.normal = plane.normal * sign(height);
      points.distance = abs(height) - capsule.reach(start.unturn(plane.normal));
      return points;
    }
    SeparationHint hint;
    Manifold manifold;
    collide(obstacle.collider, {ShapeKind::Capsule, {probe.radius, probe.half_height, 0}},
            {start.origin, conjugate(obstacle.rotation) * probe.rotation}, 0, hint, manifold);
    points.normal = manifold.count > 0 ? manifold.normal : start.axes.y;
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
      points.distance = min(points.distance, manifold.points[i].separation);
    }
    return points;
  }

  /// The gap is convex along the way, so a step to where its tangent runs out never goes too far.
  /// This finds first where the gap closes, and then whether the probe would really sink in.
  [[nodiscard]] std::optional<Touch> sweep(const Vec3& move, float limit) const {
    constexpr int kMaxSteps = 24;
    constexpr float kClose = 5e-5F;
    std::optional<Touch> first;
    float floor = -kGraze;
    float fraction = 0;
    for (int step = 0;; ++step) {
      const ClosestPoints points = closest(move * fraction, 1e30F);
      if (points.cores_overlap) {
        return first;
      }
      floor = step == 0 ? min(floor, points.distance - 0.2F * kClose) : floor;
      const float closing = -dot(points.normal, move);
      if (points.distance - max(closing, 0.0F) * (1 - fraction) >= floor) {
        return std::nullopt;
      }
      if (!first && (points.distance <= kClose || step == kMaxSteps)) {
        first = touch(points, fraction);
      }
      if (points.distance <= floor + kClose || step == kMaxSteps) {
        return first;
      }
      fraction += (points.distance - (first ? floor : 0)) / closing;
      if (!first && fraction >= limit) {
        return std::nullopt;
      }
    }
  }
};

/// Visits the pieces that the probe may touch on its way, with `move` in the piece's axes.
template <class Visit>
void for_each_piece(const Obstacle& obstacle, const Probe& probe, const Vec3& from,
                    const Vec3& world_move, const Visit& visit) {
  const Convex capsule({ShapeKind::Capsule, {probe.radius, probe.half_height, 0}},
                       Convex::Rims::Sharp);
  const Placement start{to_matrix(conjugate(obstacle.rotation) * probe.rotation),
                        obstacle.rest + unrotate(obstacle.rotation, from + probe.centre)};
  const Vec3 move = unrotate(obstacle.rotation, world_move);
  const Vec3 half = abs(start.axes.y) * probe.half_height;
  const LocalBounds path =
      LocalBounds{start.origin + min(move, Vec3{}) - half, start.origin + max(move, Vec3{}) + half}
          .widened(probe.radius + kTouchGap);
  if (!is_surface(obstacle.collider.kind)) {
    if (path.overlaps(rotated_bounds(obstacle.collider, {}))) {
      const Convex solid(obstacle.collider, Convex::Rims::Sharp);
      visit(Piece{obstacle, probe, solid, capsule, start, 0}, move);
    }
    return;
  }
  const SurfaceBlock& surface = as_surface(*obstacle.collider.block);
  const Vec3& base = obstacle.base;
  surface.tree.overlap({path.low + base, path.high + base}, [&](std::uint32_t slot) {
    const Triangle far = surface.triangle(slot);
    const Triangle corners{far[0] - base, far[1] - base, far[2] - base};
    if (!surface.is_hole(slot) && path.overlaps(bounds_of(corners))) {
      const TrianglePolytope triangle(corners, normal_of(far));
      const Convex solid(triangle.polytope());
      visit(Piece{obstacle, probe, solid, capsule, start, surface.material(slot)}, move);
    }
    return true;
  });
}

}  // namespace

void Surroundings::gather(Slot body, const Position& origin, const Vec3& reach) {
  const Tables& tables = engine_.tables;
  Graph& graph = engine_.graph;
  graph.update();
  body_ = body;
  origin_ = origin;
  obstacles_.clear();
  const ShapeFilter filter = filter_of(tables, tables.body_id(body));
  for (const BoundsTree* tree : {&graph.static_tree(), &graph.moving_tree()}) {
    const float extra = tree == &graph.moving_tree() ? kApproach : 0;
    const Bounds bounds = bounds_around(origin, reach + Vec3{extra, extra, extra});
    tree->overlapping(bounds, [&](Slot shape) {
      const ShapeNode& node = graph.shape(shape);
      const Shape& record = tables.shapes[shape];
      if (node.body != body && overlap(bounds, node.tight) && !record.is_sensor() &&
          meet(filter, record.filter())) {
        obstacles_.push_back(
            {.key = tables.shape_rows.key(shape)[0], .shape = shape, .body = node.body});
      }
    });
  }
  sort_items(obstacles_, [](const Obstacle& a, const Obstacle& b) { return a.key < b.key; });
}

void Surroundings::place(Obstacle& obstacle, const Vec3& shift, const Vec3& turn) const {
  const Motion& motion = engine_.tables.motions[obstacle.body];
  const Transform frame = engine_.graph.local_frame(obstacle.shape);
  const Quat rotation =
      turn == Vec3{} ? motion.rotation : normalized(turn_by(turn) * motion.rotation);
  const Position offset = origin_ - motion.position - to_position(shift) -
                          to_position(rotate(rotation, frame.position));
  const Quat q = rotation * frame.rotation;
  const Position local = unrotate(Quaternion<double>{q.x, q.y, q.z, q.w}, offset);
  obstacle.collider = engine_.graph.collider(obstacle.shape);
  obstacle.rotation = q;
  obstacle.base = is_surface(obstacle.collider.kind) ? to_vec3(local) : Vec3{};
  obstacle.rest = to_vec3(local - to_position(obstacle.base));
}

std::uint64_t Surroundings::fingerprint(std::uint64_t seed) const {
  const Tables& tables = engine_.tables;
  bool awake = false;
  const auto add = [&](ByteView bytes) { seed = xxh3(bytes.data(), bytes.size(), seed); };
  const auto add_body = [&](Slot body) {
    awake = awake || tables.motions[body].awake != 0;
    add(tables.bodies.bytes(body));
    add(tables.motions.bytes(body));
  };
  add(engine_.settings_table.bytes(engine_.world_slot));
  add_body(body_);
  for (const Obstacle& obstacle : obstacles_) {
    seed += obstacle.key;
    add_body(obstacle.body);
    add(tables.shapes.bytes(obstacle.shape));
  }
  return awake ? 0 : seed | 1U;
}

std::optional<Touch> Surroundings::sweep(const Probe& probe, const Vec3& from, const Vec3& move,
                                         const SweepOptions& options) const {
  std::optional<Touch> first;
  const float least_closing = options.head_on * length(move);
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.body == options.ignore) {
      continue;
    }
    for_each_piece(obstacle, probe, from, move, [&](const Piece& piece, const Vec3& local_move) {
      const float limit = first ? first->fraction : 1;
      const std::optional<Touch> hit = limit > 0 ? piece.sweep(local_move, limit) : std::nullopt;
      if (hit && (options.head_on == 0 || -dot(hit->normal, move) >= least_closing)) {
        first = hit;
      }
    });
  }
  return first;
}

std::span<const Touch> Surroundings::touches(const Probe& probe, const Vec3& at) {
  touches_.clear();
  for (const Obstacle& obstacle : obstacles_) {
    for_each_piece(obstacle, probe, at, {}, [&](const Piece& piece, const Vec3& /*move*/) {
      const ClosestPoints points = piece.closest({}, kTouchGap);
      if (points.distance <= kTouchGap) {
        touches_.push_back(piece.touch(points.cores_overlap ? piece.way_out(points) : points, 0));
      }
    });
  }
  return touches_;
}

std::optional<Touch> Surroundings::cast_ray(const Obstacle& obstacle, const Vec3& from,
                                            const Vec3& direction, float distance) {
  const Quat& q = obstacle.rotation;
  const std::optional<LocalHit> hit =
      detail::cast_ray(obstacle.collider, obstacle.base + (obstacle.rest + unrotate(q, from)),
                       unrotate(q, direction), distance);
  if (!hit) {
    return std::nullopt;
  }
  return Touch{.obstacle = &obstacle,
               .gap = hit->distance,
               .point = from + direction * hit->distance,
               .normal = rotate(q, hit->normal),
               .material = hit->material};
}

}  // namespace retick::detail
