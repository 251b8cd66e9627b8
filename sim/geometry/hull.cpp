// Loads a hull's block: proves that it is a closed convex solid, and derives its edges and mass.
#include "sim/geometry/hull.hpp"

#include <algorithm>

namespace retick {
namespace detail {
namespace {

Error damaged_hull(const char* cause) { return damaged_block(ShapeKind::Hull, cause); }

Status read_fields(ByteView bytes, HullBlock& hull) {
  BlockReader reader(bytes);
  const auto vertex_count = reader.get<std::uint32_t>();
  const auto face_count = reader.get<std::uint32_t>();
  if (vertex_count < 4 || vertex_count > kMaxHullVertices || face_count < 4 ||
      face_count > 2 * vertex_count - 4) {
    return damaged_hull("its numbers of vertices and faces are out of range");
  }
  hull.tolerance = reader.get<float>();
  hull.vertices = reader.get_all<Vec3>(vertex_count);
  hull.planes = reader.get_all<FacePlane>(face_count);
  hull.face_starts = {0};
  for (const std::uint8_t size : reader.get_all<std::uint8_t>(face_count)) {
    if (size < 3 || size > vertex_count) {
      return damaged_hull("a face has too few or too many corners");
    }
    hull.face_starts.push_back(static_cast<std::uint16_t>(hull.face_starts.back() + size));
  }
  hull.corners = reader.get_all<std::uint8_t>(hull.face_starts.back());
  if (!reader.finished()) {
    return damaged_hull("its length does not match its counts");
  }
  if (!check_points("vertex", hull.vertices) || !is_finite(hull.tolerance) || hull.tolerance < 0) {
    return damaged_hull("a number is not finite or out of range");
  }
  if (*std::ranges::max_element(hull.corners) >= vertex_count) {
    return damaged_hull("a face names a vertex that does not exist");
  }
  return {};
}

/// Also finds the roughness.
Status check_convex(HullBlock& hull) {
  Polytope& solid = hull.polytope;
  const double allowed = 4 * hull_resolution(hull.bounds);
  for (std::uint32_t f = 0; f < solid.planes.size(); ++f) {
    const Position normal = to_position(solid.planes[f].normal);
    const double offset = solid.planes[f].offset;
    if (!(abs(length_squared(normal) - 1) < 1e-5) || !is_finite(offset)) {
      return damaged_hull("a face's plane is not a plane");
    }
    for (const Vec3& vertex : solid.vertices) {
      if (dot(normal, to_position(vertex)) - offset > 2 * rounding_within(hull.bounds)) {
        return damaged_hull("a vertex lies outside a face");
      }
    }
    const std::span<const std::uint8_t> face = solid.face(f);
    for (std::size_t i = 0; i < face.size(); ++i) {
      const Position from = to_position(solid.vertices[face[i]]);
      const Position edge = to_position(solid.vertices[face[(i + 1) % face.size()]]) - from;
      const double sunk = offset - dot(normal, from);
      // A short edge's direction is known less well, and the error grows along it.
      const auto outside = [&](std::uint8_t other) {
        const Position arm = to_position(solid.vertices[other]) - from;
        return dot(cross(edge, normal), arm) > allowed * (length(edge) + 0.02 * length(arm));
      };
      if (sunk > allowed || length_squared(edge) == 0 || std::ranges::any_of(face, outside)) {
        return damaged_hull("a face is not flat and convex");
      }
      solid.roughness = max(solid.roughness, static_cast<float>(sunk));
    }
  }
  return {};
}

std::uint8_t wing_of(const Polytope& solid, std::uint8_t face, std::uint8_t from, std::uint8_t to) {
  const Vec3 start = solid.vertices[from];
  const Vec3 inward = cross(solid.planes[face].normal, solid.vertices[to] - start);
  return *std::ranges::max_element(
      solid.face(face), {}, [&](std::uint8_t v) { return dot(solid.vertices[v] - start, inward); });
}

Status link_edges(HullBlock& hull) {
  constexpr std::uint8_t kNone = 255;
  const Polytope& solid = hull.polytope;
  const std::size_t count = solid.vertices.size();
  std::vector<std::uint8_t> face_left_of(count * count, kNone);
  std::vector<bool> used(count);
  for (std::uint32_t f = 0; f < solid.planes.size(); ++f) {
    std::uint8_t from = solid.face(f).back();
    for (const std::uint8_t to : solid.face(f)) {
      if (std::exchange(face_left_of[from * count + to], static_cast<std::uint8_t>(f)) != kNone) {
        return damaged_hull("two faces overlap along an edge");
      }
      used[to] = true;
      from = to;
    }
  }
  for (std::uint8_t to = 0; std::size_t{to} < count; ++to) {
    for (std::uint8_t from = 0; from < to; ++from) {
      const std::uint8_t left = face_left_of[from * count + to];
      const std::uint8_t right = face_left_of[to * count + from];
      if (left == kNone && right == kNone) {
        continue;
      }
      if (left == kNone || right == kNone || left == right) {
        return damaged_hull("an edge does not join two faces");
      }
      // NOLINTNEXTLINE(readability-suspicious-call-argument): the right face runs the other way
      const std::uint8_t right_wing = wing_of(solid, right, to, from);
      hull.edges.push_back(
          {{from, to}, {left, right}, {wing_of(solid, left, from, to), right_wing}});
    }
  }
  if (count + solid.planes.size() != hull.edges.size() + 2 ||
      std::find(used.begin(), used.end(), false) != used.end()) {
    return damaged_hull("its faces do not form one closed surface");
  }
  return {};
}

using Moments = Matrix3<double>;

void add_outer(Moments& sum, const Position& v, double weight) {
  sum = {sum.x + v * (v.x * weight), sum.y + v * (v.y * weight), sum.z + v * (v.z * weight)};
}

// Sums tetrahedra from one vertex. Over a tetrahedron with corners 0, a, b, c and s = a + b + c,
// the integral of x x^T is volume / 20 * (a a^T + b b^T + c c^T + s s^T).
MassProperties integrate(const Polytope& solid) {
  const Position origin = to_position(solid.vertices[0]);
  double volume = 0;
  Position first;
  Moments second;
  for (std::uint32_t f = 0; f < solid.planes.size(); ++f) {
    const std::span<const std::uint8_t> face = solid.face(f);
    const auto corner = [&](std::size_t i) {
      return to_position(solid.vertices[face[i]]) - origin;
    };
    for (std::size_t i = 2; i < face.size(); ++i) {
      const Position sum = corner(0) + corner(i - 1) + corner(i);
      const double part = dot(corner(0), cross(corner(i - 1), corner(i))) / 6;
      volume += part;
      first += sum * (part / 4);
      for (const Position& v : {corner(0), corner(i - 1), corner(i), sum}) {
        add_outer(second, v, part / 20);
      }
    }
  }
  if (!(volume > 0)) {
    return {};
  }
  const Position centre = first * (1 / volume);
  add_outer(second, centre, -volume);
  const Moments& s = second;
  return {static_cast<float>(volume),
          storable(to_vec3(origin + centre)),
          {storable(to_vec3({s.y.y + s.z.z, -s.x.y, -s.x.z})),
           storable(to_vec3({-s.x.y, s.z.z + s.x.x, -s.y.z})),
           storable(to_vec3({-s.x.z, -s.y.z, s.x.x + s.y.y}))}};
}

Status derive(HullBlock& hull) {
  for (const Vec3& vertex : hull.vertices) {
    hull.enclose(vertex);
  }
  hull.packs.resize((hull.vertices.size() + 3) / 4);
  pack_vertices(hull.vertices, hull.packs);
  Polytope& solid = hull.polytope;
  solid = {hull.vertices, hull.packs, hull.planes, {}, hull.face_starts, hull.corners};
  RETICK_TRY(check_convex(hull));
  RETICK_TRY(link_edges(hull));
  solid.edges = hull.edges;
  hull.mass = integrate(solid);
  solid.centre = hull.mass.centre;
  solid.inner_radius = kMaxShapeSize;
  for (const FacePlane& plane : hull.planes) {
    solid.inner_radius = min(solid.inner_radius, -plane.height_of(solid.centre));
  }
  if (!(hull.mass.volume > 0 && solid.inner_radius > 0.1F * kMinShapeSize)) {
    return damaged_hull("it has no volume");
  }
  return {};
}

}  // namespace
}  // namespace detail

Result<Hull> Hull::from_bytes(ByteView bytes) {
  RETICK_TRY(detail::check_envelope(bytes, detail::ShapeKind::Hull));
  auto hull = std::make_shared<detail::HullBlock>();
  RETICK_TRY(detail::read_fields(bytes, *hull));
  RETICK_TRY(detail::derive(*hull));
  hull->adopt(detail::ShapeKind::Hull, bytes);
  return Hull(std::move(hull));
}

std::span<const Vec3> Hull::vertices() const { return detail::as_hull(block()).vertices; }

std::uint32_t Hull::face_count() const {
  return static_cast<std::uint32_t>(detail::as_hull(block()).planes.size());
}

std::span<const std::uint8_t> Hull::face(std::uint32_t index) const {
  return index < face_count() ? detail::as_hull(block()).polytope.face(index)
                              : std::span<const std::uint8_t>{};
}

float Hull::tolerance() const { return detail::as_hull(block()).tolerance; }

}  // namespace retick
