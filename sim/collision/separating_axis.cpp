// The separating axis test, four faces or four edges at a time.
//
// Only edges whose normal cones oppose each other can give the axis (Gregorius, "The Separating
// Axis Test between Convex Polyhedra", GDC 2013). Most are ruled out before that, one by one and
// not in pairs: a winning edge comes as near to the other shape as the best face's gap.
#include "sim/collision/separating_axis.hpp"

#include <algorithm>
#include <cstring>

#include "sim/collision/segment.hpp"

namespace retick::detail {
namespace {

using From = ContactAxis::From;

constexpr float kNoGap = -1e30F;

struct FaceGap {
  std::uint32_t face = 0;
  float gap = kNoGap;
};

/// The face of `solid` that `other` lies farthest beyond, or one with a gap of `enough`.
FaceGap best_face(const Polytope& solid, const Polytope& other, const Placement& other_in_solid,
                  float enough) {
  const Mat3& turn = other_in_solid.axes;
  const auto count = static_cast<std::uint32_t>(solid.planes.size());
  FaceGap best;
  for (std::uint32_t first = 0; first < count && best.gap < enough; first += 4) {
    const auto plane = [&](std::uint32_t i) -> const FacePlane& {
      return solid.planes[std::min(first + i, count - 1)];
    };
    const PackedPoints normals =
        packed(plane(0).normal, plane(1).normal, plane(2).normal, plane(3).normal);
    const Packed at_origin =
        normals.along(other_in_solid.origin) -
        Packed{plane(0).offset, plane(1).offset, plane(2).offset, plane(3).offset};
    const PackedPoints turned{normals.along(turn.x), normals.along(turn.y), normals.along(turn.z)};
    // The other's inner ball bounds each gap from above, which spares most faces the full sum.
    Packed lowest = turned.along(other.centre) - other.inner_radius;
    if (lanes_where(at_origin + lowest > best.gap) == 0) {
      continue;
    }
    for (const Vec3& vertex : other.vertices) {
      lowest = lesser(lowest, turned.along(vertex));
    }
    const Packed gaps = at_origin + lowest;
    if (const Packed widest = greatest(gaps); widest[0] > best.gap) {
      best = {std::min(first + first_lane(gaps == widest), count - 1), widest[0]};
    }
  }
  return best;
}

struct NearEdge {
  Vec3 start;
  Vec3 line;
  std::array<Vec3, 2> wings;  // from the start

  static NearEdge of(const Polytope& solid, std::uint32_t index) {
    const PolytopeEdge& edge = solid.edges[index];
    const Vec3& start = solid.vertices[edge.ends[0]];
    return {start,
            solid.vertices[edge.ends[1]] - start,
            {solid.vertices[edge.wings[0]] - start, solid.vertices[edge.wings[1]] - start}};
  }
};

struct NearEdges {
  std::array<std::uint16_t, 3 * kMaxHullVertices> indices;
  std::uint32_t count = 0;
};

/// Four edges of A, to be tried against one of B's at once.
struct PackedEdges {
  PackedPoints start;
  /// Dotted with B's edge, these give the common perpendicular's rise to each wing.
  std::array<PackedPoints, 2> sides;
  PackedPoints line;

  static PackedEdges of(const Polytope& solid, const NearEdges& near, std::uint32_t first) {
    const auto edge = [&](std::uint32_t i) -> const PolytopeEdge& {
      return solid.edges[near.indices[std::min(first + i, near.count - 1)]];
    };
    const auto gather = [&](const auto& pick) {
      const std::span<const Vec3> v = solid.vertices;
      return packed(v[pick(edge(0))], v[pick(edge(1))], v[pick(edge(2))], v[pick(edge(3))]);
    };
    const PackedPoints start = gather([](const PolytopeEdge& e) { return e.ends[0]; });
    const PackedPoints line = gather([](const PolytopeEdge& e) { return e.ends[1]; }) - start;
    const PackedPoints left = gather([](const PolytopeEdge& e) { return e.wings[0]; }) - start;
    const PackedPoints right = gather([](const PolytopeEdge& e) { return e.wings[1]; }) - start;
    return {start, {cross(left, line), cross(right, line)}, line};
  }
};

/// Keeps the edges that reach above both planes.
void find_near_edges(const Polytope& solid, const std::array<FacePlane, 2>& planes,
                     NearEdges& near) {
  std::array<std::int32_t, kMaxHullVertices> above;
  for (std::size_t i = 0; i < solid.packs.size(); ++i) {
    const PackedInt flags = ((solid.packs[i].along(planes[0].normal) >= planes[0].offset) & 1) |
                            ((solid.packs[i].along(planes[1].normal) >= planes[1].offset) & 2);
    std::memcpy(&above[4 * i], &flags, sizeof(flags));
  }
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < solid.edges.size(); ++i) {
    const auto [from, to] = solid.edges[i].ends;
    near.indices[count] = static_cast<std::uint16_t>(i);
    count += (above[from] | above[to]) == 3 ? 1 : 0;
  }
  near.count = count;
}

Segment segment_of(const NearEdge& edge) {
  const float size = length(edge.line);
  return {edge.start + edge.line * 0.5F, edge.line * (1 / size), 0.5F * size};
}

/// Replaces `axis` if this pair of edges has a gap above `to_beat`, which it then raises.
void try_edges(const Polytopes& pair, const NearEdge& a, const NearEdge& b, const Vec3& across,
               float& to_beat, ContactAxis& axis) {
  const Vec3 normal = normalized(across);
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

/// Tries those of four edges of A whose cones oppose that of B's edge, and whose lines are far
/// enough from it.
void try_pack(const Polytopes& pair, const PackedEdges& a, std::span<const std::uint16_t> indices,
              const NearEdge& b, const std::array<Vec3, 2>& sides_b, float& to_beat,
              ContactAxis& axis) {
  const Packed a0 = a.sides[0].along(b.line);
  const Packed a1 = a.sides[1].along(b.line);
  const Packed b0 = a.line.along(sides_b[0]);
  const Packed b1 = a.line.along(sides_b[1]);
  const PackedInt reversed = greater(greater(a0, a1), greater(b0, b1)) > 0;
  const PackedInt opposed = ~(reversed & (lesser(lesser(a0, a1), lesser(b0, b1)) < 0));
  if (lanes_where(opposed) == 0) {
    return;
  }
  const PackedPoints across = cross(a.line, packed(b.line));
  const Packed size2 = dot(across, across);
  const Packed apart = dot(across, packed(b.start) - a.start);
  const Packed gap = choose(reversed, -apart, apart);  // times the size
  const PackedInt wide = gap * greater(gap, -gap) > size2 * (to_beat * abs(to_beat));
  const PackedInt skew = size2 > dot(a.line, a.line) * (1e-7F * length_squared(b.line));
  for (auto lanes = lanes_where(opposed & wide & skew); lanes != 0; lanes &= lanes - 1) {
    const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
    if (lane < indices.size()) {
      const Vec3 outward = reversed[lane] != 0 ? -across.get(lane) : across.get(lane);
      try_edges(pair, NearEdge::of(pair.a, indices[lane]), b, outward, to_beat, axis);
    }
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
  if (edges_a.count == 0) {
    return;
  }
  NearEdges edges_b;
  find_near_edges(pair.b, {toward_a(normals[0]), toward_a(normals[1])}, edges_b);

  std::array<PackedEdges, 3 * kMaxHullVertices / 4> packs;
  for (std::uint32_t first = 0; first < edges_a.count && edges_b.count > 0; first += 4) {
    packs[first / 4] = PackedEdges::of(pair.a, edges_a, first);
  }
  const Mat3& turn = pair.b_in_a.axes;
  const auto indices_a = std::span(edges_a.indices).first(edges_a.count);
  float to_beat = face_gap + 0.5F * slop;
  for (std::uint32_t i = 0; i < edges_b.count && axis.gap < margin; ++i) {
    const NearEdge local = NearEdge::of(pair.b, edges_b.indices[i]);
    const NearEdge b{pair.b_in_a.place(local.start), turn * local.line};
    const std::array<Vec3, 2> sides{turn * cross(local.wings[0], local.line),
                                    turn * cross(local.wings[1], local.line)};
    for (std::uint32_t first = 0; first < edges_a.count; first += 4) {
      try_pack(pair, packs[first / 4], indices_a.subspan(first), b, sides, to_beat, axis);
    }
  }
}

}  // namespace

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

}  // namespace retick::detail
