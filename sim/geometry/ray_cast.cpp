// Rays against single shapes. The sums are in double, so a distant origin costs no accuracy.
#include <limits>
#include <optional>

#include "sim/geometry/axes.hpp"
#include "sim/geometry/collider.hpp"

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

Span into(const Collider& collider, const Line& line) {
  const Position size = to_position(collider.size);
  switch (collider.kind) {
    case ShapeKind::Sphere:
      return through_ball(line, size.x);
    case ShapeKind::Capsule:
      return into_capsule(line, size.x, size.y);
    case ShapeKind::Box:
      return through_box(line, size);
  }
  return kMiss;
}

}  // namespace

std::optional<LocalHit> cast_ray(const Collider& collider, const Vec3& origin,
                                 const Vec3& direction, float max_distance) {
  const Span span = into(collider, {to_position(origin), to_position(direction)});
  if (span.enter > span.leave || span.enter < 0 || span.enter > double{max_distance}) {
    return std::nullopt;
  }
  return LocalHit{static_cast<float>(span.enter), to_vec3(span.normal)};
}

}  // namespace retick::detail
