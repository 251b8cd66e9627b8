// The oracles of the geometry tests.
#include "tests/geometry/oracle.hpp"

#include <algorithm>
#include <limits>

#include "sim/math/trig.hpp"

namespace retick::test {

using detail::Collider;
using detail::ShapeKind;

float Dice::between(float low, float high) {
  return low + (high - low) * (static_cast<float>(engine_() >> 8U) * 0x1p-24F);
}

std::uint32_t Dice::below(std::uint32_t count) {
  return static_cast<std::uint32_t>(engine_() % count);
}

Vec3 Dice::in_cube(float half) {
  return {between(-half, half), between(-half, half), between(-half, half)};
}

Vec3 Dice::direction() { return normalized(in_cube(1)); }

Quat Dice::rotation() {
  return normalized(Quat{between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)});
}

Quat Dice::resting_rotation() {
  constexpr std::array<Vec3, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  constexpr std::array<float, 5> kTilts{0, 1e-6F, 1e-4F, 1e-2F, 0.1F};
  const Vec3 axis = kAxes[below(3)];
  const Quat quarter = from_axis_angle(axis, static_cast<float>(below(4) * kPi / 2));
  const Quat yaw = from_axis_angle({0, 1, 0}, below(2) == 0 ? 0 : between(-3, 3));
  const Vec3 tilt_axis = direction();
  return normalized(from_axis_angle(tilt_axis, kTilts[below(5)]) * yaw * quarter);
}

Collider Dice::any_convex() { return convex(static_cast<ShapeKind>(below(5))); }

Collider Dice::convex(ShapeKind kind) {
  if (kind == ShapeKind::Hull) {
    const Vec3 stretch{between(0.3F, 1), between(0.3F, 1), between(0.3F, 1)};
    const Vec3 offset = in_cube(0.1F);
    const bool blocky = below(3) == 0;
    std::vector<Vec3> points(8 + below(10));
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      const Vec3 corner{i % 2 == 0 ? 0.7F : -0.7F, i % 4 < 2 ? 0.7F : -0.7F, i < 4 ? 0.7F : -0.7F};
      points[i] = offset + scale(blocky && i < 8 ? corner : direction(), stretch);
    }
    return *detail::to_collider(hulls_.emplace_back(*Hull::from_points(points)));
  }
  Vec3 size{between(0.1F, 1), between(0.1F, 1), between(0.1F, 1)};
  if (kind != ShapeKind::Box) {
    size.z = 0;
  }
  if (kind == ShapeKind::Sphere || (kind == ShapeKind::Capsule && below(16) == 0)) {
    size.y = 0;
  }
  return {kind, size};
}

namespace {

Solid box_solid(const Position& half) {
  Solid solid{.normals = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (std::size_t i = 0; i < 8; ++i) {
    const auto side = [&](std::size_t bit) { return (i & bit) != 0 ? 1.0 : -1.0; };
    solid.vertices.push_back(scale(half, {side(1), side(2), side(4)}));
    for (const std::size_t bit : {1U, 2U, 4U}) {
      if ((i & bit) == 0) {
        solid.edges.push_back({i, i | bit});
      }
    }
  }
  return solid;
}

Solid hull_solid(const Hull& hull) {
  Solid solid;
  for (const Vec3& vertex : hull.vertices()) {
    solid.vertices.push_back(to_position(vertex));
  }
  for (std::uint32_t f = 0; f < hull.face_count(); ++f) {
    const auto face = hull.face(f);
    Position area;
    for (std::size_t i = 0; i < face.size(); ++i) {
      const std::size_t next = face[(i + 1) % face.size()];
      area += cross(solid.vertices[face[i]], solid.vertices[next]);
      if (face[i] < next) {
        solid.edges.push_back({face[i], next});
      }
    }
    solid.normals.push_back(area);
  }
  return solid;
}

Solid local_solid(const Collider& collider, bool as_in_contacts) {
  if (collider.kind == ShapeKind::Hull) {
    return hull_solid(std::get<Hull>(to_geometry(collider)));
  }
  const Position size = to_position(collider.size);
  if (collider.kind == ShapeKind::Box) {
    return box_solid(size);
  }
  if (collider.kind == ShapeKind::Cylinder) {
    const double rim = as_in_contacts ? min(0.005, 0.1 * min(size.x, size.y)) : 0;
    return {{{0, rim - size.y, 0}, {0, size.y - rim, 0}}, {{0, 1}}, {{0, 1, 0}}, rim, size.x - rim};
  }
  return {{{0, -size.y, 0}, {0, size.y, 0}}, {{0, 1}}, {{1, 0, 0}}, size.x};
}

/// Climbs from `best`, in random steps that shrink whenever many fail in a row.
double refine(const Solid& a, const Solid& b, Position best) {
  Dice dice(1);
  double widest = gap_along(a, b, best);
  double step = 2;
  for (int failures = 0; step > 1e-5;) {
    const Position tried = normalized(best + to_position(dice.in_cube(1)) * step);
    if (const double gap = gap_along(a, b, tried); gap > widest + 1e-9) {
      widest = gap;
      best = tried;
      failures = 0;
    } else if (++failures == 150) {
      step /= 3;
      failures = 0;
    }
  }
  return widest;
}

}  // namespace

Solid solid_of(const Collider& collider, const Transform& pose, bool as_in_contacts) {
  const Quat& q = pose.rotation;
  const auto rotation = normalized(Quaternion<double>{q.x, q.y, q.z, q.w});
  Solid solid = local_solid(collider, as_in_contacts);
  solid.disc_axis = rotate(rotation, solid.disc_axis);
  for (Position& vertex : solid.vertices) {
    vertex = to_position(pose.position) + rotate(rotation, vertex);
  }
  for (Position& normal : solid.normals) {
    normal = rotate(rotation, normal);
  }
  return solid;
}

Solid solid_of(const std::array<Vec3, 3>& triangle) {
  const std::vector<Position> v{to_position(triangle[0]), to_position(triangle[1]),
                                to_position(triangle[2])};
  return {v, {{0, 1}, {1, 2}, {2, 0}}, {cross(v[1] - v[0], v[2] - v[0])}};
}

Solid solid_of(const Position& point) { return {.vertices = {point}}; }

double gap_along(const Solid& a, const Solid& b, const Position& direction) {
  double top = std::numeric_limits<double>::lowest();
  double bottom = std::numeric_limits<double>::max();
  for (const Position& vertex : a.vertices) {
    top = std::max(top, dot(vertex, direction));
  }
  for (const Position& vertex : b.vertices) {
    bottom = std::min(bottom, dot(vertex, direction));
  }
  const auto padding = [&](const Solid& s) {
    return s.radius + s.disc_radius * length(cross(s.disc_axis, direction));
  };
  return bottom - top - padding(a) - padding(b);
}

double signed_distance(const Solid& a, const Solid& b) {
  double widest = std::numeric_limits<double>::lowest();
  Position best{1, 0, 0};
  const auto consider = [&](const Position& direction) {
    if (length_squared(direction) > 1e-40) {
      const Position unit = normalized(direction);
      for (const Position& way : {unit, -unit}) {
        if (const double gap = gap_along(a, b, way); gap > widest) {
          widest = gap;
          best = way;
        }
      }
    }
  };
  const auto one_way = [&](const Solid& first, const Solid& second) {
    std::ranges::for_each(first.normals, consider);
    for (const auto& [from, to] : first.edges) {
      const Position edge = first.vertices[to] - first.vertices[from];
      for (const Position& vertex : second.vertices) {
        consider(cross(edge, cross(edge, vertex - first.vertices[from])));
      }
    }
  };
  one_way(a, b);
  one_way(b, a);
  for (const Position& p : a.vertices) {
    for (const Position& q : b.vertices) {
      consider(q - p);
    }
  }
  for (const auto& [a0, a1] : a.edges) {
    for (const auto& [b0, b1] : b.edges) {
      consider(cross(a.vertices[a1] - a.vertices[a0], b.vertices[b1] - b.vertices[b0]));
    }
  }
  return a.disc_radius + b.disc_radius > 0 ? refine(a, b, best) : widest;
}

double signed_distance(const Solid& a, const Vec3& point) {
  return signed_distance(a, solid_of(to_position(point)));
}

}  // namespace retick::test
