// Line segments, and their closest points.
#pragma once

#include "sim/math/vec.hpp"

namespace retick::detail {

/// The points centre + axis * t for |t| <= half. `axis` is a unit vector.
struct Segment {
  Vec3 centre;
  Vec3 axis;
  float half = 0;

  [[nodiscard]] Vec3 at(float t) const { return centre + axis * t; }
  [[nodiscard]] float nearest(const Vec3& point) const {
    return clamp(dot(point - centre, axis), -half, half);
  }
};

struct SegmentParameters {
  float a;
  float b;
};

/// Cross products keep this accurate for segments that are nearly parallel.
inline SegmentParameters closest_parameters(const Segment& a, const Segment& b) {
  const Vec3 normal = cross(a.axis, b.axis);
  const float sine2 = length_squared(normal);
  const Vec3 offset = b.centre - a.centre;
  const float on_line = sine2 > 1e-12F ? dot(cross(offset, b.axis), normal) / sine2 : 0.0F;
  const float on_b = b.nearest(a.at(clamp(on_line, -a.half, a.half)));
  return {a.nearest(b.at(on_b)), on_b};
}

/// A capsule's core, from its pose and half height.
inline Segment capsule_core(const Transform& pose, float half_height) {
  return {pose.position, to_matrix(pose.rotation).y, half_height};
}

}  // namespace retick::detail
