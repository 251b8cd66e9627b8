// Each query is one routine for a pair of convex shapes, run on the target or on its triangles.
#include "sim/collision/shape_queries.hpp"

#include <algorithm>

#include "sim/collision/gjk.hpp"
#include "sim/geometry/surface.hpp"

namespace retick::detail {
namespace {

using MaybeHit = std::optional<ShapeHit>;
constexpr auto kSharp = Convex::Rims::Sharp;

MaybeHit nearest_of(const ConvexPair& pair, float limit) {
  const ClosestPoints closest = closest_points(pair, limit);
  if (closest.distance > limit) {
    return std::nullopt;
  }
  // Within the radii, step back to a point that lies in both shapes.
  const float sunk = clamp(-closest.distance, 0.0F, pair.a.radius());
  return ShapeHit{max(closest.distance, 0.0F), closest.on_a - closest.normal * sunk,
                  closest.normal};
}

/// The distance is convex along the way, so stepping to where its tangent meets zero never
/// overshoots. Van den Bergen, "Ray Casting against General Convex Objects" (2004).
MaybeHit cast_at(ConvexPair pair, const Vec3& direction, float limit) {
  constexpr int kMaxSteps = 32;
  constexpr float kUnlimited = 1e30F;
  const Position start = to_position(pair.b_in_a.origin);
  double travelled = 0;
  ShapeHit hit{0, {}, -direction};
  for (int step = 0; step < kMaxSteps; ++step) {
    pair.b_in_a.origin = to_vec3(start + to_position(direction) * travelled);
    const ClosestPoints closest = closest_points(pair, kUnlimited);
    hit = {static_cast<float>(travelled), closest.on_a,
           closest.cores_overlap ? hit.normal : closest.normal};
    if (closest.cores_overlap || closest.distance < -kCastGap) {
      break;
    }
    const float closing = -dot(closest.normal, direction);
    if (closing <= 1e-6F) {
      return std::nullopt;
    }
    if (closest.distance <= kCastGap) {
      break;
    }
    // A long step falls short by its own rounding error, and the next one makes that up.
    travelled += (closest.distance * (1 - 1e-6F) - 0.5F * kCastGap) / closing;
    if (travelled > limit) {
      return std::nullopt;
    }
  }
  return hit;
}

/// A face that the shape starts on or above, and does not move towards, keeps it off the whole
/// target. That is quick to see, and lets a shape slide along a floor and over its seams.
MaybeHit cast_unless_sliding(const ConvexPair& pair, const Vec3& direction, float limit) {
  const auto lies_along = [&](const FacePlane& plane) {
    return dot(plane.normal, direction) > -1e-6F &&
           pair.b_starts(plane.normal) - plane.offset > -kCastGap;
  };
  if (!pair.a.is_round() && std::ranges::any_of(pair.a.polytope().planes, lies_along)) {
    return std::nullopt;
  }
  return cast_at(pair, direction, limit);
}

/// Keeps the best hit among the triangles that a search of the tree offers.
class BestTriangle {
 public:
  BestTriangle(const SurfaceBlock& surface, float limit) : surface_(surface), limit_(limit) {}

  /// `query` takes the triangle as a Convex, and the limit.
  template <class Query>
  void offer(std::uint32_t slot, const Query& query) {
    if (surface_.is_hole(slot)) {
      return;
    }
    const Triangle corners = surface_.triangle(slot);
    const TrianglePolytope solid(corners, normal_of(corners));
    const MaybeHit found = query(Convex(solid.polytope()), limit_);
    if (found && (found->distance < limit_ ||
                  (found->distance == limit_ && surface_.wins_tie(slot, slot_)))) {
      hit_ = {found->distance, found->point, found->normal, surface_.name(slot),
              surface_.material(slot)};
      limit_ = found->distance;
      slot_ = slot;
    }
  }

  [[nodiscard]] const float& limit() const { return limit_; }
  [[nodiscard]] const MaybeHit& hit() const { return hit_; }

 private:
  const SurfaceBlock& surface_;
  float limit_;
  std::uint32_t slot_ = kNoTriangle;
  MaybeHit hit_;
};

LocalBounds bounds_at(const Collider& shape, const Transform& pose) {
  const LocalBounds turned = rotated_bounds(shape, pose.rotation);
  return LocalBounds{turned.low + pose.position, turned.high + pose.position}.widened(kCastGap);
}

MaybeHit nearest_to(const Collider& target, const Convex& shape, const Placement& placement,
                    const LocalBounds& bounds, float max_distance, bool stop_at_any) {
  const auto query = [&](const Convex& piece, float limit) {
    return nearest_of({piece, shape, placement}, limit);
  };
  if (!is_surface(target.kind)) {
    return query(Convex(target, kSharp), max_distance);
  }
  const SurfaceBlock& surface = as_surface(*target.block);
  BestTriangle best(surface, max_distance);
  float limit2 = max_distance * max_distance;
  surface.tree.nearest(bounds, limit2, [&](std::uint32_t slot) {
    best.offer(slot, query);
    limit2 = best.limit() * best.limit();
    return !(stop_at_any && best.hit());
  });
  return best.hit();
}

}  // namespace

bool shapes_overlap(const Collider& target, const Collider& shape, const Transform& pose) {
  return nearest_to(target, Convex(shape, kSharp), Placement::of(pose), bounds_at(shape, pose), 0,
                    true)
      .has_value();
}

MaybeHit shape_distance(const Collider& target, const Collider& shape, const Transform& pose,
                        float max_distance) {
  return nearest_to(target, Convex(shape, kSharp), Placement::of(pose), bounds_at(shape, pose),
                    max_distance, false);
}

MaybeHit closest_point(const Collider& target, const Vec3& point, float max_distance) {
  return nearest_to(target, Convex(0.0F), {.origin = point}, {point, point}, max_distance, false);
}

MaybeHit cast_shape(const Collider& target, const Collider& shape, const Transform& pose,
                    const Vec3& direction, float max_distance) {
  const Convex moving(shape, kSharp);
  const Placement placement = Placement::of(pose);
  const auto query = [&](const Convex& piece, float limit) {
    return cast_unless_sliding({piece, moving, placement}, direction, limit);
  };
  if (!is_surface(target.kind)) {
    return query(Convex(target, kSharp), max_distance);
  }
  const SurfaceBlock& surface = as_surface(*target.block);
  BestTriangle best(surface, max_distance);
  surface.tree.sweep(bounds_at(shape, pose), direction, best.limit(), [&](std::uint32_t slot) {
    best.offer(slot, query);
    return true;
  });
  return best.hit();
}

}  // namespace retick::detail
