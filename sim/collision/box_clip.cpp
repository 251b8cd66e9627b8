// Sutherland-Hodgman clipping of a quadrilateral to a rectangle, in the rectangle's own axes.
#include "sim/collision/box_clip.hpp"

#include <utility>

#include "sim/collision/contact_points.hpp"

namespace retick::detail {
namespace {

/// Named by the two lines that meet in it: 0-3 are the incident face's edges, and 4-7 the
/// reference face's.
struct Corner {
  std::array<float, 2> across;
  float height;
  std::uint32_t lines;  // arriving << 3 | leaving
};

/// A convex polygon gains one corner from each of the four cuts.
constexpr std::uint32_t kMaxCorners = 8;
using Corners = std::array<Corner, kMaxCorners + 2>;

/// Keeps the part where side * across[Direction] <= limit.
template <std::uint32_t Direction>
std::uint32_t cut(const Corners& in, std::uint32_t count, float side, float limit, Corners& out) {
  const std::uint32_t line = 4 + 2 * Direction + (side < 0 ? 1 : 0);
  std::uint32_t kept = 0;
  const Corner* from = &in[count - 1];
  float from_past = side * from->across[Direction] - limit;
  for (std::uint32_t i = 0; i < count && kept < kMaxCorners; ++i) {
    const Corner& to = in[i];
    const float to_past = side * to.across[Direction] - limit;
    if ((from_past > 0) != (to_past > 0)) {
      const float t = from_past / (from_past - to_past);
      const std::uint32_t edge = from->lines & 7U;
      constexpr std::uint32_t kOther = 1 - Direction;
      Corner& made = out[kept++];
      made.across[Direction] = side * limit;
      made.across[kOther] = from->across[kOther] + (to.across[kOther] - from->across[kOther]) * t;
      made.height = from->height + (to.height - from->height) * t;
      made.lines = to_past > 0 ? (edge << 3U) | line : (line << 3U) | edge;
    }
    if (!(to_past > 0)) {
      out[kept++] = to;
    }
    from = &to;
    from_past = to_past;
  }
  return kept;
}

/// Components in the order (first across the face, second across it, along its axis).
Vec3 to_face_axes(const Vec3& v, Axis face) {
  if (face == 0) {
    return {v.y, v.z, v.x};
  }
  return face == 1 ? Vec3{v.z, v.x, v.y} : v;
}

Vec3 from_face_axes(const Vec3& v, Axis face) {
  if (face == 0) {
    return {v.z, v.x, v.y};
  }
  return face == 1 ? Vec3{v.y, v.z, v.x} : v;
}

/// A parallelogram: centre +- u +- v.
struct IncidentFace {
  Vec3 centre, u, v;
  std::uint32_t number;
};

IncidentFace find_incident_face(const BoxFaces& boxes) {
  const Mat3& axes = boxes.incident_axes;
  const Vec3& half = boxes.incident_half;
  const Vec3 facing = transposed_times(axes, boxes.normal);
  const Axis axis = largest_axis(abs(facing));
  const float side = -sign(component(facing, axis));
  const std::array<Vec3, 3> arms{axes.x * half.x, axes.y * half.y, axes.z * half.z};
  return {to_face_axes(boxes.incident_centre + arms[axis] * side, boxes.face),
          to_face_axes(arms[next_axis(axis)], boxes.face),
          to_face_axes(arms[previous_axis(axis)], boxes.face), 2 * axis + (side < 0 ? 1U : 0U)};
}

Corner corner(const Vec3& p, std::uint32_t index) {
  return {{p.x, p.y}, p.z, (((index + 3) & 3U) << 3U) | index};
}

}  // namespace

void clip_box_faces(const BoxFaces& boxes, float margin, float slop, Manifold& manifold) {
  const IncidentFace face = find_incident_face(boxes);
  const Vec3 half = to_face_axes(boxes.reference_half, boxes.face);
  std::array<Corners, 2> buffers;  // NOLINT(*-member-init): written before it is read
  Corners* polygon = buffers.data();
  Corners* spare = &buffers[1];
  (*polygon)[0] = corner(face.centre + face.u + face.v, 0);
  (*polygon)[1] = corner(face.centre - face.u + face.v, 1);
  (*polygon)[2] = corner(face.centre - face.u - face.v, 2);
  (*polygon)[3] = corner(face.centre + face.u - face.v, 3);
  std::uint32_t count = 4;

  const Vec3 reach = abs(face.u) + abs(face.v);
  const Vec3 limit = half + splat(boxes.overhang);
  for (const float side : {1.0F, -1.0F}) {
    if (count > 0 && side * face.centre.x + reach.x > limit.x) {
      count = cut<0>(*polygon, count, side, limit.x, *spare);
      std::swap(polygon, spare);
    }
    if (count > 0 && side * face.centre.y + reach.y > limit.y) {
      count = cut<1>(*polygon, count, side, limit.y, *spare);
      std::swap(polygon, spare);
    }
  }

  const std::uint32_t reference = 2 * boxes.face + (boxes.side < 0 ? 1U : 0U);
  const std::uint32_t faces = boxes.feature_tag | (reference << 9U) | (face.number << 6U);
  const float lean = abs(component(boxes.normal, boxes.face));
  std::array<ManifoldPoint, kMaxCorners + 2> points;
  std::uint32_t near = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Corner& c = (*polygon)[i];
    const float gap = boxes.side * c.height - half.z;
    if (gap * lean < margin) {
      const Vec3 midway{c.across[0], c.across[1], c.height - 0.5F * boxes.side * gap};
      points[near++] = {from_face_axes(midway, boxes.face), gap * lean,
                        static_cast<std::uint16_t>(faces | c.lines)};
    }
  }
  manifold.normal = boxes.normal;
  keep_best_points({points.data(), near}, slop, manifold);
}

}  // namespace retick::detail
