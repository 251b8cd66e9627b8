// Separating axes for polytopes, and closest points for round shapes until their cores overlap.
#include "sim/collision/contact_axis.hpp"

#include "sim/collision/gjk.hpp"
#include "sim/collision/separating_axis.hpp"

namespace retick::detail {
namespace {

using From = ContactAxis::From;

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
