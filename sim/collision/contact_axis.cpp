// Separating axes for polytopes, and closest points for round shapes.
//
// Only edges whose normal cones oppose each other can give the axis (Gregorius, "The Separating
// Axis Test between Convex Polyhedra", GDC 2013). Most are ruled out before that, one by one and
// not in pairs: a winning edge comes as near to the other shape as the best face's gap.
#include "sim/collision/contact_axis.hpp"

#include "sim/collision/gjk.hpp"
#include "sim/collision/segment.hpp"
#include "sim/collision/short_list.hpp"

namespace retick::detail {
namespace {

using From = ContactAxis::From;

constexpr float kNoGap = -1e30F;

struct FaceGap {
  std::uint32_t face = 0;
  float gap = kNoGap;
};

/// The face of `solid` that `other` lies farthest beyond, or the first with a gap of `enough`.
FaceGap best_face(const Polytope& solid, const Polytope& other, const Placement& other_in_solid,
                  float enough) {
  if (solid.planes.empty()) {
    return {};
  }
  const auto gap_of = [&](std::uint32_t face) {
    const FacePlane& plane = solid.planes[face];
    return plane.height_of(other_in_solid.origin) -
           other.reach(-other_in_solid.unturn(plane.normal));
  };
  // The other's inner ball bounds each gap from above, which spares most faces the full sum.
  const Vec3 centre = other_in_solid.place(other.centre);
  std::array<float, 2 * kMaxHullVertices> bounds;
  std::uint32_t likeliest = 0;
  for (std::uint32_t face = 0; face < solid.planes.size(); ++face) {
    bounds[face] = solid.planes[face].height_of(centre) - other.inner_radius;
    likeliest = bounds[face] > bounds[likeliest] ? face : likeliest;
  }
  FaceGap best{likeliest, gap_of(likeliest)};
  for (std::uint32_t face = 0; face < solid.planes.size() && best.gap < enough; ++face) {
    if (bounds[face] > best.gap && face != likeliest) {
      const float gap = gap_of(face);
      best = gap > best.gap ? FaceGap{face, gap} : best;
    }
  }
  return best;
}

struct NearEdge {
  Vec3 start;
  Vec3 line;
  std::array<Vec3, 2> wings;  // from the start
};

using NearEdges = ShortList<NearEdge, 3 * kMaxHullVertices>;

/// Keeps the edges that reach above both planes.
void find_near_edges(const Polytope& solid, const std::array<FacePlane, 2>& planes,
                     NearEdges& near) {
  std::array<PackedInt, kMaxHullVertices / 4> above;
  for (std::size_t i = 0; i < solid.packs.size(); ++i) {
    above[i] = ((solid.packs[i].along(planes[0].normal) >= planes[0].offset) & 1) |
               ((solid.packs[i].along(planes[1].normal) >= planes[1].offset) & 2);
  }
  for (const PolytopeEdge& edge : solid.edges) {
    const auto [from, to] = edge.ends;
    if ((above[from / 4][from % 4] | above[to / 4][to % 4]) == 3) {
      const Vec3& start = solid.vertices[from];
      near.push({start,
                 solid.vertices[to] - start,
                 {solid.vertices[edge.wings[0]] - start, solid.vertices[edge.wings[1]] - start}});
    }
  }
}

Segment segment_of(const NearEdge& edge) {
  const float size = length(edge.line);
  return {edge.start + edge.line * 0.5F, edge.line * (1 / size), 0.5F * size};
}

struct Polytopes {
  const Polytope& a;
  const Polytope& b;
  const Placement& b_in_a;

  [[nodiscard]] float b_starts(const Vec3& normal) const {
    return dot(normal, b_in_a.origin) - b.reach(-b_in_a.unturn(normal));
  }
};

/// Replaces `axis` if this pair of edges has a gap above `to_beat`, which it then raises.
void try_edges(const Polytopes& pair, const NearEdge& a, const NearEdge& b, float& to_beat,
               ContactAxis& axis) {
  const Vec3 across = cross(a.line, b.line);
  const float a0 = dot(across, a.wings[0]);
  const float a1 = dot(across, a.wings[1]);
  const float b0 = -dot(across, b.wings[0]);
  const float b1 = -dot(across, b.wings[1]);
  const float highest = max(max(a0, a1), max(b0, b1));
  if (highest > 0 && min(min(a0, a1), min(b0, b1)) < 0) {
    return;
  }
  const float size2 = length_squared(across);
  if (!(size2 > 1e-7F * length_squared(a.line) * length_squared(b.line))) {
    return;
  }
  const Vec3 normal = across * ((highest > 0 ? -1.0F : 1.0F) / sqrt(size2));
  if (!(dot(normal, b.start - a.start) > to_beat)) {
    return;
  }
  // Merged faces make the cones inexact, so the vertices have the last word.
  const float gap = pair.b_starts(normal) - pair.a.reach(normal);
  if (gap > to_beat) {
    const Segment on_a = segment_of(a);
    const Segment on_b = segment_of(b);
    const SegmentParameters closest = closest_parameters(on_a, on_b);
    const Vec3 p = on_a.at(closest.a);
    const Vec3 q = on_b.at(closest.b);
    // Edges that are apart may pass each other's ends, and then the gap understates the distance.
    axis = {From::Points, 0, normal, gap, (p + q) * 0.5F, gap > 0 ? length(q - p) : gap};
    to_beat = gap;
  }
}

/// `normals` are the best of each shape's faces, from A to B.
void search_edges(const Polytopes& pair, const std::array<Vec3, 2>& normals, float face_gap,
                  float margin, float slop, ContactAxis& axis) {
  const float range = max(abs(face_gap), margin) + slop;
  const auto toward_b = [&](const Vec3& n) { return FacePlane{n, pair.b_starts(n) - range}; };
  const auto toward_a = [&](const Vec3& n) {
    return FacePlane{-pair.b_in_a.unturn(n), dot(n, pair.b_in_a.origin) - pair.a.reach(n) - range};
  };
  NearEdges edges_a;
  find_near_edges(pair.a, {toward_b(normals[0]), toward_b(normals[1])}, edges_a);
  if (edges_a.empty()) {
    return;
  }
  NearEdges edges_b;
  find_near_edges(pair.b, {toward_a(normals[0]), toward_a(normals[1])}, edges_b);

  const Mat3& turn = pair.b_in_a.axes;
  float to_beat = face_gap + 0.5F * slop;
  for (const NearEdge& local : edges_b) {
    const NearEdge b{pair.b_in_a.place(local.start),
                     turn * local.line,
                     {turn * local.wings[0], turn * local.wings[1]}};
    for (const NearEdge& a : edges_a) {
      try_edges(pair, a, b, to_beat, axis);
    }
    if (!(axis.gap < margin)) {
      return;
    }
  }
}

/// A's faces win ties with B's, and faces with edges, so that rounding cannot flip the choice.
ContactAxis separate(const Polytopes& pair, float margin, float slop) {
  const FaceGap of_a = best_face(pair.a, pair.b, pair.b_in_a, margin);
  ContactAxis axis{From::FaceOfA, of_a.face, pair.a.planes[of_a.face].normal, of_a.gap};
  if (!(of_a.gap < margin)) {
    return axis;
  }
  const FaceGap of_b = best_face(pair.b, pair.a, pair.b_in_a.inverted(), margin);
  std::array<Vec3, 2> normals{axis.normal, axis.normal};
  if (!pair.b.planes.empty()) {
    normals[1] = -(pair.b_in_a.axes * pair.b.planes[of_b.face].normal);
  }
  if (of_b.gap > of_a.gap + 0.5F * slop || !(of_b.gap < margin)) {
    axis = {From::FaceOfB, of_b.face, normals[1], of_b.gap};
  }
  if (axis.gap < margin) {
    search_edges(pair, normals, max(of_a.gap, of_b.gap), margin, slop, axis);
  }
  return axis;
}

/// Calls `use` with the shape's core, or the polytope that stands in for it.
template <class Use>
ContactAxis with_polytope(const Convex& shape, const Use& use) {
  if (shape.core() == Convex::Core::Cylinder) {
    return use(CylinderPolytope(shape.core_radius(), shape.half_height()).polytope());
  }
  return shape.is_round() ? use(SegmentPolytope(shape.half_height()).polytope())
                          : use(shape.polytope());
}

/// A point in the overlap: the corner that has sunk deepest, unless that lies beside the other
/// shape, as one end of a level edge can.
Vec3 sunken_point(const ConvexPair& pair, const ContactAxis& axis, const Vec3& inside, float slop) {
  const Placement& b_in_a = pair.b_in_a;
  if (axis.from == From::Points) {
    return axis.point + axis.normal * (0.5F * (pair.a.radius() - pair.b.radius()));
  }
  const Convex point(0.0F);
  if (axis.from == From::FaceOfA) {
    const Vec3 corner =
        b_in_a.place(to_vec3(pair.b.support(to_position(-b_in_a.unturn(axis.normal)))));
    const bool sunk = closest_points({pair.a, point, {.origin = corner}}, slop).distance < slop;
    return sunk ? corner - axis.normal * (pair.b.radius() + 0.5F * axis.gap) : inside;
  }
  const Vec3 corner = to_vec3(pair.a.support(to_position(axis.normal)));
  const bool sunk =
      closest_points({pair.b, point, {.origin = b_in_a.unplace(corner)}}, slop).distance < slop;
  return sunk ? corner + axis.normal * (pair.a.radius() + 0.5F * axis.gap) : inside;
}

ContactAxis sunken_axis(const ConvexPair& pair, const Vec3& inside, float margin, float slop) {
  ContactAxis axis = with_polytope(pair.a, [&](const Polytope& a) {
    return with_polytope(
        pair.b, [&](const Polytope& b) { return separate({a, b, pair.b_in_a}, margin, slop); });
  });
  axis.gap = pair.gap_along(axis.normal);
  axis.point = sunken_point(pair, axis, inside, slop);
  axis.from = axis.from == From::Points ? From::Points : From::Sunken;

  // A prism's side is up to 11 degrees off. The cylinder's own normal at the point may do better.
  const auto try_side = [&](const Convex& shape, const Placement& placement, float outward) {
    const Vec3 flat = scale(placement.unplace(axis.point), {1, 0, 1});
    if (shape.core() == Convex::Core::Cylinder && length_squared(flat) > slop * slop) {
      const Vec3 normal = placement.axes * normalized(flat) * outward;
      if (const float gap = pair.gap_along(normal); gap > axis.gap) {
        axis.normal = normal;
        axis.gap = gap;
      }
    }
  };
  try_side(pair.a, {}, 1);
  try_side(pair.b, pair.b_in_a, -1);
  axis.separation = axis.gap;
  return axis;
}

}  // namespace

ContactAxis find_contact_axis(const ConvexPair& pair, float margin, float slop) {
  RETICK_ASSERT(pair.a.core() != Convex::Core::Segment);
  if (!pair.a.is_round() && !pair.b.is_round()) {
    return separate({pair.a.polytope(), pair.b.polytope(), pair.b_in_a}, margin, slop);
  }
  const ClosestPoints closest = closest_points(pair, margin + 8 * slop);
  if (closest.cores_overlap) {
    return sunken_axis(pair, closest.on_a, margin, slop);
  }
  const Vec3 midway = closest.on_a + closest.normal * (0.5F * closest.distance);
  return {From::Points, 0, closest.normal, closest.distance, midway, closest.distance};
}

}  // namespace retick::detail
