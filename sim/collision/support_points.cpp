// The widest points of a patch on bumps may all be in the air. So this follows the body as it would
// settle: onto its deepest point, tipping towards its centre onto a second, and over that line onto
// a third. Each is the point with the most leverage for its height, which on a plane is the widest.
#include "sim/collision/support_points.hpp"

#include "sim/collision/contact_points.hpp"

namespace retick::detail {
namespace {

using Candidates = std::span<const ManifoldPoint>;

/// The outermost of the deepest. On a level floor, one from the middle would waste a corner.
const ManifoldPoint& first_to_land(Candidates candidates, const Vec3& centre, float slop) {
  float least = candidates[0].separation;
  for (const ManifoldPoint& point : candidates) {
    least = min(least, point.separation);
  }
  return *clear_winner(candidates, -1, [&](const ManifoldPoint& point) {
    return point.separation <= least + 0.1F * slop ? length_squared(point.position - centre) : -1;
  });
}

/// The body's underside as it tips, as heights over the contact plane.
struct Underside {
  ManifoldPoint pivot;
  Vec3 slope;
  float slop;

  [[nodiscard]] float gap_under(const ManifoldPoint& point) const {
    return point.separation - pivot.separation - dot(slope, point.position - pivot.position);
  }

  /// Null if no point has an arm longer than the slop.
  template <class Arm>
  [[nodiscard]] const ManifoldPoint* next_to_land(Candidates candidates, const Arm& arm) const {
    return clear_winner(candidates, 0, [&](const ManifoldPoint& point) {
      const float reach = arm(point.position - pivot.position);
      return reach > slop ? reach / (max(gap_under(point), 0.0F) + slop) : 0;
    });
  }

  void tip_onto(const ManifoldPoint& point, const Vec3& direction) {
    slope += direction * (gap_under(point) / dot(direction, point.position - pivot.position));
  }
};

Vec3 unit_or_zero(const Vec3& v) { return v * (1 / max(length(v), 1e-12F)); }

}  // namespace

void keep_supporting_points(Candidates candidates, const Vec3& centre, float slop,
                            Manifold& manifold) {
  if (candidates.size() <= kMaxManifoldPoints) {
    keep_best_points(candidates, slop, manifold);
    return;
  }
  const Vec3 normal = manifold.normal;
  const auto flat = [&](const Vec3& v) { return v - normal * dot(v, normal); };
  Underside under{first_to_land(candidates, centre, slop), {}, slop};
  manifold.points[0] = under.pivot;
  manifold.count = 1;
  const auto keep = [&](const auto& arm) {
    const ManifoldPoint* point = under.next_to_land(candidates, arm);
    if (point != nullptr) {
      manifold.points[manifold.count++] = *point;
    }
    return point != nullptr;
  };

  const Vec3 inward = unit_or_zero(flat(centre - under.pivot.position));
  if (!keep([&](const Vec3& p) { return dot(p, inward); }) &&
      !keep([&](const Vec3& p) { return length(flat(p)); })) {
    return;
  }
  const Vec3 b = flat(manifold.points[1].position - under.pivot.position);
  under.tip_onto(manifold.points[1], unit_or_zero(b));

  const Vec3 across = unit_or_zero(cross(normal, b));
  const Vec3 over = across * sign(dot(across, centre - under.pivot.position));
  if (!keep([&](const Vec3& p) { return dot(p, over); }) &&
      !keep([&](const Vec3& p) { return -dot(p, over); })) {
    return;
  }
  const Vec3 c = flat(manifold.points[2].position - under.pivot.position);
  under.tip_onto(manifold.points[2], across);

  const Vec3 up = normal * sign(dot(c, across));
  const Vec3 out_ab = unit_or_zero(cross(b, up));
  const Vec3 out_bc = unit_or_zero(cross(c - b, up));
  const Vec3 out_ca = unit_or_zero(cross(-c, up));
  keep([&](const Vec3& p) { return max(max(dot(p, out_ab), dot(p - b, out_bc)), dot(p, out_ca)); });
}

}  // namespace retick::detail
