// Rays against single shapes. The sums are in double, so a distant origin costs no accuracy.
#include <limits>
#include <optional>

#include "sim/geometry/axes.hpp"
#include "sim/geometry/collider.hpp"
#include "sim/geometry/hull.hpp"
#include "sim/geometry/surface.hpp"

namespace retick::detail {
namespace {

constexpr double kFar = std::numeric_limits<double>::max();

struct Line {
  Position origin;
  Position direction;
};

/// The stretch of a line that lies in a convex solid, and the normal where it enters.
struct Span {
  double enter = -kFar;
  double leave = kFar;
  Position normal;
};

constexpr Span kMiss{kFar, -kFar, {}};

// Solved from the line's nearest point to the centre, where nothing cancels.
// Haines et al., "Precision Improvements for Ray/Sphere Intersection" (2019).
Span through_ball(const Line& line, double radius) {
  const double speed2 = length_squared(line.direction);
  if (speed2 == 0) {
    return length_squared(line.origin) <= radius * radius ? Span{} : kMiss;
  }
  const double middle = -dot(line.origin, line.direction) / speed2;
  const Position nearest = line.origin + line.direction * middle;
  const double room = radius * radius - length_squared(nearest);
  if (room < 0) {
    return kMiss;
  }
  const double half = sqrt(room / speed2);
  return {middle - half, middle + half, (nearest - line.direction * half) * (1 / radius)};
}

/// An endless tube around the y axis.
Span through_tube(const Line& line, double radius) {
  return through_ball({{line.origin.x, 0, line.origin.z}, {line.direction.x, 0, line.direction.z}},
                      radius);
}

void cut_by_slab(const Line& line, Axis axis, double half, Span& span) {
  const double start = component(line.origin, axis);
  const double speed = component(line.direction, axis);
  if (speed == 0) {
    if (abs(start) > half) {
      span = kMiss;
    }
    return;
  }
  const double side = sign(speed);
  const double enter = (-side * half - start) / speed;
  if (enter > span.enter) {
    span.enter = enter;
    span.normal = along(axis, -side);
  }
  span.leave = min(span.leave, (side * half - start) / speed);
}

Span through_box(const Line& line, const Position& half) {
  Span span;
  cut_by_slab(line, 0, half.x, span);
  cut_by_slab(line, 1, half.y, span);
  cut_by_slab(line, 2, half.z, span);
  return span;
}

/// Only where the line enters is exact.
Span into_capsule(const Line& line, double radius, double half_height) {
  const Span tube = through_tube(line, radius);
  if (tube.enter > tube.leave) {
    return kMiss;
  }
  const double height = tube.enter == -kFar ? -sign(line.direction.y) * kFar
                                            : line.origin.y + line.direction.y * tube.enter;
  if (abs(height) <= half_height) {
    return tube;
  }
  const Position cap{0, sign(height) * half_height, 0};
  return through_ball({line.origin - cap, line.direction}, radius);
}

Span through_cylinder(const Line& line, double radius, double half_height) {
  Span span = through_tube(line, radius);
  cut_by_slab(line, 1, half_height, span);
  return span;
}

Span through_hull(const Line& line, const Polytope& hull) {
  Span span;
  for (const FacePlane& plane : hull.planes) {
    const Position normal = to_position(plane.normal);
    const double depth = plane.offset - dot(normal, line.origin);
    const double speed = dot(normal, line.direction);
    if (speed >= 0 && depth < 0) {
      return kMiss;
    }
    if (speed > 0) {
      span.leave = min(span.leave, depth / speed);
    } else if (speed < 0 && depth / speed > span.enter) {
      span.enter = depth / speed;
      span.normal = normal;
    }
  }
  return span;
}

Span into(const Collider& collider, const Line& line) {
  const Position size = to_position(collider.size);
  switch (collider.kind) {
    case ShapeKind::Sphere:
      return through_ball(line, size.x);
    case ShapeKind::Capsule:
      return into_capsule(line, size.x, size.y);
    case ShapeKind::Box:
      return through_box(line, size);
    case ShapeKind::Cylinder:
      return through_cylinder(line, size.x, size.y);
    case ShapeKind::Hull:
      return through_hull(line, as_hull(*collider.block).polytope);
    case ShapeKind::Mesh:
    case ShapeKind::HeightField:
      break;
  }
  return kMiss;
}

/// Looks at triangles along a line. A vertex lands on the same spot in every triangle that has it,
/// and an edge's two triangles get opposite areas, so the line cannot pass between them.
/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
class Sight {
 public:
  explicit Sight(const Line& line)
      : line_(line),
        right_(cross(line.direction, along(abs(line.direction.x) < 0.5 ? 0 : 1, 1.0))),
        up_(cross(line.direction, right_)) {}

  /// Negative for a miss.
  [[nodiscard]] double distance_to(const Triangle& triangle) const {
    const Position a = to_position(triangle[0]) - line_.origin;
    const Position b = to_position(triangle[1]) - line_.origin;
    const Position c = to_position(triangle[2]) - line_.origin;
    const Position x{dot(a, right_), dot(b, right_), dot(c, right_)};
    const Position y{dot(a, up_), dot(b, up_), dot(c, up_)};
    const Position areas = cross(x, y);
    // One branch, which nearly always goes the same way, instead of six that cannot be predicted.
    if (((int{areas.x < 0} | int{areas.y < 0} | int{areas.z < 0}) &
         (int{areas.x > 0} | int{areas.y > 0} | int{areas.z > 0})) != 0) {
      return -1;
    }
    const double total = areas.x + areas.y + areas.z;
    if (total == 0) {
      return -1;
    }
    const Position& d = line_.direction;
    return dot(a * areas.x + b * areas.y + c * areas.z, d) / (total * dot(d, d));
  }

 private:
  Line line_;
  Position right_;
  Position up_;
};

std::optional<LocalHit> cast_at_surface(const SurfaceBlock& surface, const Vec3& origin,
                                        const Vec3& direction, float limit, bool stop_at_any) {
  const Sight sight({to_position(origin), to_position(direction)});
  std::uint32_t best = kNoTriangle;
  surface.tree.sweep({origin, origin}, direction, limit, [&](std::uint32_t slot) {
    const double exact = surface.is_hole(slot) ? -1 : sight.distance_to(surface.triangle(slot));
    if (exact < 0) {
      return true;
    }
    const auto distance = static_cast<float>(exact);
    if (distance < limit || (distance == limit && surface.wins_tie(slot, best))) {
      limit = distance;
      best = slot;
    }
    return !stop_at_any || best == kNoTriangle;
  });
  if (best == kNoTriangle) {
    return std::nullopt;
  }
  const Vec3 normal = normal_of(surface.triangle(best));
  return LocalHit{limit, normal * -sign(dot(normal, direction)), surface.name(best),
                  surface.material(best)};
}

}  // namespace

std::optional<LocalHit> cast_ray(const Collider& collider, const Vec3& origin,
                                 const Vec3& direction, float max_distance) {
  if (is_surface(collider.kind)) {
    return cast_at_surface(as_surface(*collider.block), origin, direction, max_distance, false);
  }
  const Span span = into(collider, {to_position(origin), to_position(direction)});
  if (span.enter > span.leave || span.enter < 0 || span.enter > double{max_distance}) {
    return std::nullopt;
  }
  return LocalHit{static_cast<float>(span.enter), to_vec3(span.normal)};
}

bool ray_hits(const Collider& collider, const Vec3& origin, const Vec3& direction,
              float max_distance) {
  return is_surface(collider.kind)
             ? cast_at_surface(as_surface(*collider.block), origin, direction, max_distance, true)
                   .has_value()
             : cast_ray(collider, origin, direction, max_distance).has_value();
}

}  // namespace retick::detail
