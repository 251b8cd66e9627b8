// Reduces a contact patch to four points, the same four when the shapes move a little.
// After Gregorius, "Robust Contact Creation for Physics Simulations" (GDC 2015).
#include "sim/collision/contact_points.hpp"

#include <cstddef>

namespace retick::detail {
namespace {

using Candidates = std::span<const ManifoldPoint>;

const ManifoldPoint& deepest(Candidates candidates, float slop) {
  const ManifoldPoint* winner = candidates.data();
  for (const ManifoldPoint& candidate : candidates) {
    if (candidate.separation < winner->separation - 0.1F * slop) {
      winner = &candidate;
    }
  }
  return *winner;
}

void keep_distinct(Candidates candidates, float slop, Manifold& manifold) {
  for (const ManifoldPoint& candidate : candidates) {
    std::uint32_t twin = 0;
    while (twin < manifold.count &&
           length_squared(manifold.points[twin].position - candidate.position) > slop * slop) {
      ++twin;
    }
    if (twin == manifold.count) {
      manifold.points[manifold.count++] = candidate;
    } else if (candidate.separation < manifold.points[twin].separation - 0.1F * slop) {
      manifold.points[twin] = candidate;
    }
  }
}

}  // namespace

void keep_best_points(Candidates candidates, float slop, Manifold& manifold) {
  manifold.count = 0;
  if (candidates.size() <= kMaxManifoldPoints) {
    keep_distinct(candidates, slop, manifold);
    return;
  }
  const auto keep = [&](const ManifoldPoint* point) {
    if (point != nullptr) {
      manifold.points[manifold.count++] = *point;
    }
    return point != nullptr;
  };
  keep(&deepest(candidates, slop));
  const Vec3 a = manifold.points[0].position;
  const auto distance2 = [&](const ManifoldPoint& p) { return length_squared(p.position - a); };
  if (!keep(clear_winner(candidates, slop * slop, distance2))) {
    return;
  }

  const Vec3 b = manifold.points[1].position;
  const float least_area = slop * length(b - a);
  const Vec3 side = cross(b - a, manifold.normal);
  const auto area = [&](const ManifoldPoint& p) { return abs(dot(p.position - a, side)); };
  if (!keep(clear_winner(candidates, least_area, area))) {
    return;
  }

  const Vec3 c = manifold.points[2].position;
  const Vec3 up = manifold.normal * -sign(dot(c - a, side));
  const Vec3 out_ab = cross(b - a, up);
  const Vec3 out_bc = cross(c - b, up);
  const Vec3 out_ca = cross(a - c, up);
  keep(clear_winner(candidates, least_area, [&](const ManifoldPoint& point) {
    const Vec3& p = point.position;
    return max(max(dot(p - a, out_ab), dot(p - b, out_bc)), dot(p - c, out_ca));
  }));
}

}  // namespace retick::detail
