// The manifold of two boxes, from the best of their 15 separating axes.
// The axes are those of Gottschalk, Lin and Manocha, "OBBTree" (1996).
#include <utility>

#include "sim/collision/box_clip.hpp"
#include "sim/collision/contact_points.hpp"
#include "sim/collision/primitive_pairs.hpp"
#include "sim/geometry/axes.hpp"

namespace retick::detail {
namespace {

/// Edges whose angle has a smaller squared sine are parallel, and the face axes speak for them.
constexpr float kParallel = 1e-5F;
/// An edge axis with a larger cosine to a face's normal takes that face's whole patch.
constexpr float kNearlyFlat = 0.98F;
constexpr std::uint32_t kFaceOfB = 1U << 12U;
constexpr std::uint32_t kEdgePair = 1U << 13U;
constexpr std::uint32_t kEdgeAxes = 9;

struct Boxes {
  Vec3 half_a;
  Vec3 half_b;
  Vec3 centre;  // B's, in A's frame
  Mat3 axes;    // B's, in A's frame
  float margin;
  float slop;

  [[nodiscard]] const Vec3& axis_of_b(Axis j) const {
    if (j == 0) {
      return axes.x;
    }
    return j == 1 ? axes.y : axes.z;
  }
};

/// The three axes that cross one of B's edge directions with each of A's, not normalised.
struct EdgeGaps {
  Vec3 scaled_gap;
  Vec3 length2;

  /// gap > threshold, compared as signed squares to save the root.
  [[nodiscard]] bool exceeds(Axis i, float threshold) const {
    const float gap = component(scaled_gap, i);
    const float size2 = component(length2, i);
    return gap * abs(gap) > threshold * abs(threshold) * size2 && size2 > kParallel;
  }
};

inline EdgeGaps edge_gaps(const Boxes& boxes, Axis j) {
  const Vec3& edge = boxes.axis_of_b(j);
  const Vec3 e = abs(edge);
  const Vec3& a = boxes.half_a;
  const Axis u = next_axis(j);
  const Axis v = previous_axis(j);
  const Vec3 reach_a{a.y * e.z + a.z * e.y, a.z * e.x + a.x * e.z, a.x * e.y + a.y * e.x};
  const Vec3 reach_b = abs(boxes.axis_of_b(v)) * component(boxes.half_b, u) +
                       abs(boxes.axis_of_b(u)) * component(boxes.half_b, v);
  const Vec3 s = scale(edge, edge);
  return {abs(cross(edge, boxes.centre)) - reach_a - reach_b, {s.y + s.z, s.z + s.x, s.x + s.y}};
}

struct EdgeAxis {
  float gap;
  std::uint32_t number = kEdgeAxes;  // 3 * B's axis + A's

  [[nodiscard]] bool found() const { return number < kEdgeAxes; }
};

/// The edge axis with the widest gap, if any is wider than `to_beat`.
EdgeAxis best_edge_axis(const Boxes& boxes, float to_beat) {
  EdgeAxis best{to_beat};
  const auto consider = [&](const EdgeGaps& gaps, Axis i, Axis j) {
    if (gaps.exceeds(i, best.gap)) {
      best = {component(gaps.scaled_gap, i) / sqrt(component(gaps.length2, i)), 3 * j + i};
    }
  };
  for (Axis j = 0; j < 3 && best.gap < boxes.margin + boxes.slop; ++j) {
    const EdgeGaps gaps = edge_gaps(boxes, j);
    consider(gaps, 0, j);
    consider(gaps, 1, j);
    consider(gaps, 2, j);
  }
  return best;
}

/// Face axes are tried first and cost less than a look-up, so a hint only ever names an edge axis.
/// It repeats the full test's own sum, with a guard band for the root that it leaves out.
bool hint_rejects(const Boxes& boxes, const SeparationHint& hint) {
  const std::uint32_t number = hint.axis - 1;
  const float guarded = boxes.margin + 2 * boxes.slop + 1e-5F * abs(boxes.margin);
  return number < kEdgeAxes && edge_gaps(boxes, number / 3).exceeds(number % 3, guarded);
}

void clip_to_face_of_a(const Boxes& boxes, Axis face, const Vec3& normal, float overhang,
                       Manifold& manifold) {
  clip_box_faces({boxes.half_a, face, sign(component(normal, face)), boxes.half_b, boxes.centre,
                  boxes.axes, normal, overhang, 0},
                 boxes.margin, boxes.slop, manifold);
}

/// `normal` is in B's frame and points at A.
void clip_to_face_of_b(const Boxes& boxes, Axis face, const Vec3& normal, float overhang,
                       Manifold& manifold) {
  clip_box_faces({boxes.half_b, face, sign(component(normal, face)), boxes.half_a,
                  -transposed_times(boxes.axes, boxes.centre), transposed(boxes.axes), normal,
                  overhang, kFaceOfB},
                 boxes.margin, boxes.slop, manifold);
  manifold.normal = -(boxes.axes * normal);
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    manifold.points[i].position = boxes.centre + boxes.axes * manifold.points[i].position;
  }
}

/// The middle of the edge along `axis` that lies farthest in a direction, and that edge's number.
std::pair<Vec3, std::uint32_t> supporting_edge(const Vec3& half, Axis axis, const Vec3& direction) {
  const Vec3 corner = scale(signs(direction), half);
  const std::uint32_t u = component(direction, next_axis(axis)) < 0 ? 1 : 0;
  const std::uint32_t v = component(direction, previous_axis(axis)) < 0 ? 2 : 0;
  return {corner - along(axis, component(corner, axis)), 4 * axis + u + v};
}

void collide_edges(const Boxes& boxes, const EdgeAxis& best, Manifold& manifold) {
  const Axis i = best.number % 3;
  const Axis j = best.number / 3;
  const Vec3 across = normalized(cross(along(i, 1.0F), boxes.axis_of_b(j)));
  const Vec3 normal = across * sign(dot(across, boxes.centre));
  const Vec3 normal_in_b = -transposed_times(boxes.axes, normal);

  // One point would let a box that lies almost flat over an edge rock about it.
  const float flat_a = largest(abs(normal));
  const float flat_b = largest(abs(normal_in_b));
  if (flat_a > kNearlyFlat) {
    clip_to_face_of_a(boxes, largest_axis(abs(normal)), normal, 0, manifold);
  } else if (flat_b > kNearlyFlat) {
    clip_to_face_of_b(boxes, largest_axis(abs(normal_in_b)), normal_in_b, 0, manifold);
  }
  if (manifold.count > 0) {
    return;
  }

  const auto [middle_a, number_a] = supporting_edge(boxes.half_a, i, normal);
  const auto [middle_b, number_b] = supporting_edge(boxes.half_b, j, normal_in_b);
  const Segment a{middle_a, along(i, 1.0F), component(boxes.half_a, i)};
  const Segment b{boxes.centre + boxes.axes * middle_b, boxes.axis_of_b(j),
                  component(boxes.half_b, j)};
  const SegmentParameters closest = closest_parameters(a, b);
  const Vec3 on_a = a.at(closest.a);
  const Vec3 on_b = b.at(closest.b);
  // Edges that are apart may pass each other's ends, and then the gap understates the distance.
  const float separation = best.gap > 0 ? length(on_b - on_a) : best.gap;
  if (separation < boxes.margin) {
    manifold.normal = normal;
    add_point(manifold, (on_a + on_b) * 0.5F, separation, kEdgePair | (number_a << 4U) | number_b);
  }
}

/// Whether a face across the normal all but parts the boxes too, so that they meet rim to rim.
bool only_graze(const Boxes& boxes, const Vec3& gaps_a, const Vec3& gaps_b, const Vec3& normal) {
  const float level = -kGrazeSlops * boxes.slop;
  const auto any_across = [&](const Vec3& gaps, const Vec3& n) {
    return (gaps.x > level && abs(n.x) < 0.5F) || (gaps.y > level && abs(n.y) < 0.5F) ||
           (gaps.z > level && abs(n.z) < 0.5F);
  };
  return any_across(gaps_a, normal) || any_across(gaps_b, transposed_times(boxes.axes, normal));
}

}  // namespace

void collide_boxes(const Vec3& half_a, const Vec3& half_b, const Transform& b_in_a, float margin,
                   SeparationHint& hint, Manifold& manifold) {
  const float slop = contact_slop(smallest(min(half_a, half_b)));
  const Boxes boxes{half_a, half_b, b_in_a.position, to_matrix(b_in_a.rotation), margin, slop};
  if (hint_rejects(boxes, hint)) {
    return;
  }
  hint.axis = 0;
  const Mat3 spread{abs(boxes.axes.x), abs(boxes.axes.y), abs(boxes.axes.z)};
  const Vec3 gaps_a = abs(boxes.centre) - half_a - spread * half_b;
  const float gap_a = largest(gaps_a);
  if (!(gap_a < margin)) {
    return;
  }
  const Vec3 a_from_b = -transposed_times(boxes.axes, boxes.centre);
  const Vec3 gaps_b = abs(a_from_b) - half_b - transposed_times(spread, half_a);
  const float gap_b = largest(gaps_b);
  if (!(gap_b < margin)) {
    return;
  }

  // A's faces win ties with B's, and faces with edges, so that rounding cannot flip the choice.
  const float preference = 0.5F * slop;
  const EdgeAxis edge = best_edge_axis(boxes, max(gap_a, gap_b) + preference);
  if (edge.found() && !(edge.gap < margin)) {
    hint.axis = edge.number + 1;
    return;
  }
  if (edge.found()) {
    collide_edges(boxes, edge, manifold);
  } else if (gap_b > gap_a + preference) {
    const Axis face = largest_axis(gaps_b);
    clip_to_face_of_b(boxes, face, along(face, sign(component(a_from_b, face))), slop, manifold);
  } else {
    const Axis face = largest_axis(gaps_a);
    clip_to_face_of_a(boxes, face, along(face, sign(component(boxes.centre, face))), slop,
                      manifold);
  }
  if (manifold.count > 0 && only_graze(boxes, gaps_a, gaps_b, manifold.normal)) {
    manifold.count = 0;
  }
}

}  // namespace retick::detail
