// Sends each pair of shapes to its manifold routine.
#include "sim/collision/manifold.hpp"

#include "sim/collision/contact_points.hpp"
#include "sim/collision/convex_pair.hpp"
#include "sim/collision/primitive_pairs.hpp"

namespace retick::detail {
namespace {

/// Both are spheres, capsules or boxes, and A's kind is not below B's.
void collide_ordered(const Collider& a, const Collider& b, const Transform& b_in_a, float margin,
                     SeparationHint& hint, Manifold& manifold) {
  switch (b.kind) {
    case ShapeKind::Sphere:
      if (a.kind == ShapeKind::Box) {
        collide_box_sphere(a.size, b_in_a.position, b.size.x, margin, manifold);
      } else {
        collide_capsule_sphere(a.size.x, a.size.y, b_in_a.position, b.size.x, margin, manifold);
      }
      return;
    case ShapeKind::Capsule:
      if (a.kind == ShapeKind::Box) {
        collide_box_capsule(a.size, capsule_core(b_in_a, b.size.y), b.size.x, margin, manifold);
      } else {
        collide_capsules(a.size.x, a.size.y, capsule_core(b_in_a, b.size.y), b.size.x, margin,
                         manifold);
      }
      return;
    default:
      collide_boxes(a.size, b.size, b_in_a, margin, hint, manifold);
      return;
  }
}

}  // namespace

void collide(const Collider& a, const Collider& b, const Transform& b_in_a, float margin,
             SeparationHint& hint, Manifold& manifold) {
  manifold.count = 0;
  RETICK_ASSERT(!is_surface(a.kind) && !is_surface(b.kind));
  if (a.kind > ShapeKind::Box || b.kind > ShapeKind::Box) {
    collide_convex(a, b, b_in_a, margin, hint, manifold);
  } else if (a.kind >= b.kind) {
    collide_ordered(a, b, b_in_a, margin, hint, manifold);
  } else {
    // NOLINTNEXTLINE(readability-suspicious-call-argument): swapped on purpose
    collide_ordered(b, a, inverse(b_in_a), margin, hint, manifold);
    swap_shapes(b_in_a, manifold);
  }
}

}  // namespace retick::detail
