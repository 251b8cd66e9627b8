// Manifolds of spheres and capsules against each other.
#include "sim/collision/contact_points.hpp"
#include "sim/collision/primitive_pairs.hpp"

namespace retick::detail {
namespace {

/// Cores closer than this share of their size have no reliable direction between them.
constexpr float kCoincident = 1e-5F;
/// The cosine of the angle within which capsules lie side by side.
constexpr float kSideBySide = 0.95F;

/// The way out for cores that cross: along their common perpendicular.
Vec3 across_cores(const Vec3& axis_b) {
  const Vec3 normal{axis_b.z, 0, -axis_b.x};
  return length_squared(normal) > 1e-12F ? normalized(normal) : Vec3{1, 0, 0};
}

struct CapsulePair {
  Segment a;
  Segment b;
  float radius_a;
  float radius_b;

  void add(const Vec3& on_b, float separation, std::uint32_t feature, Manifold& manifold) const {
    add_point(manifold, on_b - manifold.normal * (radius_b + 0.5F * separation), separation,
              feature);
  }
};

/// Adds the two ends of the stretch of B that lies beside A.
void add_side_points(const CapsulePair& pair, float margin, float slop, Manifold& manifold) {
  const Segment& b = pair.b;
  const float first = (-pair.a.half - b.centre.y) / b.axis.y;
  const float second = (pair.a.half - b.centre.y) / b.axis.y;
  const float low = max(min(first, second), -b.half);
  const float high = min(max(first, second), b.half);
  if (high - low < 2 * slop) {
    return;
  }
  for (std::uint32_t end = 0; end < 2; ++end) {
    const Vec3 on_b = b.at(end == 0 ? low : high);
    const Vec3 offset{on_b.x, 0, on_b.z};
    const float distance = length(offset);
    const float separation = distance - (pair.radius_a + pair.radius_b);
    const bool faces_normal =
        dot(offset, manifold.normal) >= kSharesNormal * distance - 0.1F * slop;
    if (separation < margin && faces_normal) {
      pair.add(on_b, separation, 1 + end, manifold);
    }
  }
}

}  // namespace

void collide_capsule_sphere(float radius_a, float half_height, const Vec3& centre, float radius_b,
                            float margin, Manifold& manifold) {
  const Vec3 on_a{0, clamp(centre.y, -half_height, half_height), 0};
  const Vec3 offset = centre - on_a;
  const float radii = radius_a + radius_b;
  const float distance = length(offset);
  const float separation = distance - radii;
  if (!(separation < margin)) {
    return;
  }
  if (distance > kCoincident * radii) {
    manifold.normal = offset * (1 / distance);
  } else {
    manifold.normal = half_height > 0 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
  }
  add_point(manifold, on_a + manifold.normal * (radius_a + 0.5F * separation), separation, 0);
}

void collide_capsules(float radius_a, float half_height, const Segment& core, float radius_b,
                      float margin, Manifold& manifold) {
  const CapsulePair pair{{{}, {0, 1, 0}, half_height}, core, radius_a, radius_b};
  const SegmentParameters closest = closest_parameters(pair.a, core);
  const Vec3 on_b = core.at(closest.b);
  const Vec3 offset{on_b.x, on_b.y - closest.a, on_b.z};
  const float radii = radius_a + radius_b;
  const float distance = length(offset);
  const float separation = distance - radii;
  if (!(separation < margin)) {
    return;
  }
  const bool apart = distance > kCoincident * (radii + half_height + core.half);
  manifold.normal = apart ? offset * (1 / distance) : across_cores(core.axis);

  const float slop = contact_slop(min(radius_a, radius_b));
  if (abs(core.axis.y) > kSideBySide) {
    add_side_points(pair, margin, slop, manifold);
  }
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    if (manifold.points[i].separation < separation + slop) {
      return;
    }
  }
  pair.add(on_b, separation, 0, manifold);
}

}  // namespace retick::detail
