// Hint, axis, patch: the three steps of a general convex manifold.
#include "sim/collision/convex_pair.hpp"

#include <algorithm>

#include "sim/collision/contact_points.hpp"
#include "sim/collision/patch.hpp"

namespace retick::detail {
namespace {

// A hint is any direction in A's frame: three 10-bit components, and a bit to keep it from 0.
constexpr float kHintScale = 511;

std::uint32_t to_hint(const Vec3& normal) {
  const auto field = [](float x) { return static_cast<std::uint32_t>(x * kHintScale + 511.5F); };
  return (1U << 30U) | (field(normal.x) << 20U) | (field(normal.y) << 10U) | field(normal.z);
}

Vec3 from_hint(std::uint32_t hint) {
  const auto field = [&](std::uint32_t shift) {
    return static_cast<float>((hint >> shift) & 1023U) - kHintScale;
  };
  const Vec3 direction{field(20), field(10), field(0)};
  return direction == Vec3{} ? Vec3{0, 1, 0} : normalized(direction);
}

/// A patch's points are true points of the shapes, but for overhang, lean and rough faces. A gap
/// that exceeds the margin by more than all of those leaves the full test no point either.
bool hint_rejects(const ConvexPair& pair, std::uint32_t hint, float margin, float slop,
                  float size) {
  const float guard =
      6 * slop + 0.02F * abs(margin) + 4 * (pair.a.roughness() + pair.b.roughness()) + 4e-6F * size;
  return hint != 0 && pair.gap_along(from_hint(hint)) > margin + guard;
}

/// Whether B is only skimming the plane of one of A's faces, and meets A at that face's rim.
bool grazes_rim(const ConvexPair& pair, const Manifold& manifold, float slop) {
  const float level = kGrazeSlops * slop;
  const float separation = least_separation(manifold);
  const Vec3 centre = pair.b_in_a.place(pair.b.centre());
  const float inner_radius = pair.b.inner_radius();
  return std::ranges::any_of(pair.a.polytope().planes, [&](const FacePlane& plane) {
    if (plane.height_of(centre) - inner_radius < -level) {
      return false;
    }
    const float cosine = dot(plane.normal, manifold.normal);
    // A standing cylinder's rounded rim gives normals at every angle.
    const bool stands = pair.b.core() == Convex::Core::Cylinder &&
                        abs(dot(plane.normal, pair.b_in_a.axes.y)) > 0.99F;
    const bool across = cosine > -0.5F && cosine < (stands ? 0.999F : 0.5F);
    if (!across && !(pair.b.is_round() && separation > 0 && cosine < 0.9999F)) {
      return false;
    }
    const float gap = pair.b_starts(plane.normal) - plane.offset;
    return abs(gap) < level && (across || separation > max(gap, 0.0F) + 0.01F * slop);
  });
}

/// The shape with the flatter faces is A.
int flatness(ShapeKind kind) {
  if (kind == ShapeKind::Box || kind == ShapeKind::Hull) {
    return 2;
  }
  return kind == ShapeKind::Cylinder ? 1 : 0;
}

void collide_convex_ordered(const Collider& a, const Collider& b, const Transform& b_in_a,
                            float margin, SeparationHint& hint, Manifold& manifold) {
  const Convex first(a, Convex::Rims::Rounded);
  const Convex second(b, Convex::Rims::Rounded);
  const ConvexPair pair{first, second, Placement::of(b_in_a)};
  const float slop = contact_slop(min(first.inner_radius(), second.inner_radius()));
  if (hint_rejects(pair, hint.axis, margin, slop, bounding_radius(a) + bounding_radius(b))) {
    return;
  }
  const ContactAxis axis = find_contact_axis(pair, margin, slop);
  if (!(axis.gap < margin)) {
    hint.axis = is_finite(axis.normal) ? to_hint(axis.normal) : 0;
    return;
  }
  hint.axis = 0;
  make_patch(pair, axis, margin, slop, manifold);
  if (manifold.count > 0 && !first.is_round() && grazes_rim(pair, manifold, slop)) {
    manifold.count = 0;
  }
  make_features_distinct(manifold);
}

}  // namespace

void collide_convex(const Collider& a, const Collider& b, const Transform& b_in_a, float margin,
                    SeparationHint& hint, Manifold& manifold) {
  if (flatness(a.kind) >= flatness(b.kind)) {
    collide_convex_ordered(a, b, b_in_a, margin, hint, manifold);
  } else {
    collide_convex_ordered(b, a, inverse(b_in_a), margin, hint, manifold);
    swap_shapes(b_in_a, manifold);
  }
}

}  // namespace retick::detail
