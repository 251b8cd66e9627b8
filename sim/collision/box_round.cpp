// Manifolds of a box against a sphere or a capsule.
#include "sim/collision/contact_points.hpp"
#include "sim/collision/primitive_pairs.hpp"
#include "sim/geometry/axes.hpp"

namespace retick::detail {
namespace {

/// The cosine of the angle within which a normal belongs to a face and not to its edge.
constexpr float kOnFace = 0.95F;

/// Whether a shape that has yet to touch the box is skimming the plane of one of its faces,
/// towards the rim. `face_gaps` are its separations along the box's axes.
bool skims_rim(const Vec3& face_gaps, float separation, float slop) {
  const float gap = largest(face_gaps);
  return abs(gap) < kGrazeSlops * slop && separation > max(gap, 0.0F) + 0.01F * slop;
}

/// The range of a segment's parameter.
struct Stretch {
  float low;
  float high;

  void clip(const Segment& core, const Vec3& half, Axis axis) {
    const float start = component(core.centre, axis);
    const float speed = component(core.axis, axis);
    const float limit = component(half, axis);
    if (abs(speed) > 1e-9F) {
      low = max(low, (-sign(speed) * limit - start) / speed);
      high = min(high, (sign(speed) * limit - start) / speed);
    } else if (abs(start) > limit) {
      high = low - 1;
    }
  }
};

/// The squared distance to the box has a slope that rises along the segment, linearly between the
/// places where it crosses a face's plane. Brackets the slope's zero between two of those.
float closest_to_box(const Segment& core, const Vec3& half) {
  const auto slope = [&](float t) {
    const Vec3 point = core.at(t);
    return dot(point - clamp_to_box(point, half), core.axis);
  };
  Stretch bracket{-core.half, core.half};
  float falling = slope(bracket.low);
  if (falling >= 0) {
    return bracket.low;
  }
  float rising = slope(bracket.high);
  if (rising <= 0) {
    return bracket.high;
  }
  for (Axis axis = 0; axis < 3; ++axis) {
    const float speed = component(core.axis, axis);
    if (abs(speed) < 1e-9F) {
      continue;
    }
    for (const float side : {-1.0F, 1.0F}) {
      const float t = (side * component(half, axis) - component(core.centre, axis)) / speed;
      if (t <= bracket.low || t >= bracket.high) {
        continue;
      }
      const float here = slope(t);
      (here < 0 ? bracket.low : bracket.high) = t;
      (here < 0 ? falling : rising) = here;
    }
  }
  return bracket.low + (bracket.high - bracket.low) * (falling / (falling - rising));
}

struct BoxCapsule {
  Vec3 half;
  Segment core;
  float radius;
  float margin;
  float slop;

  void add(float t, float separation, std::uint32_t feature, Manifold& manifold) const {
    if (separation < margin) {
      add_point(manifold, core.at(t) - manifold.normal * (radius + 0.5F * separation), separation,
                feature);
    }
  }

  [[nodiscard]] Stretch over_face(Axis face) const {
    Stretch stretch{-core.half, core.half};
    stretch.clip(core, half, next_axis(face));
    stretch.clip(core, half, previous_axis(face));
    return stretch;
  }
};

/// Adds the two ends of the stretch of the core that lies along the nearest face or edge.
void add_resting_points(const BoxCapsule& pair, Manifold& manifold) {
  const Vec3 leaning = abs(manifold.normal);
  Stretch stretch{-pair.core.half, pair.core.half};
  if (largest(leaning) > kOnFace) {
    stretch = pair.over_face(largest_axis(leaning));
  } else {
    stretch.clip(pair.core, pair.half, largest_axis(-leaning));
  }
  if (stretch.high - stretch.low < 2 * pair.slop) {
    return;
  }
  for (std::uint32_t end = 0; end < 2; ++end) {
    const float t = end == 0 ? stretch.low : stretch.high;
    const Vec3 point = pair.core.at(t);
    const Vec3 offset = point - clamp_to_box(point, pair.half);
    const float distance = length(offset);
    const float separation = distance - pair.radius;
    if (separation < pair.margin && dot(offset, manifold.normal) > kSharesNormal * distance) {
      add_point(manifold, point - offset * (1 - 0.5F * separation / distance), separation, 1 + end);
    }
  }
}

/// The core enters the box: leave by the shallowest of three faces and three edge directions.
void collide_sunken(const BoxCapsule& pair, const Vec3& face_gaps, float inside,
                    Manifold& manifold) {
  const Segment& core = pair.core;
  const Axis face = largest_axis(face_gaps);
  const float face_gap = largest(face_gaps);
  manifold.normal = along(face, sign(component(core.centre, face)));

  float gap = face_gap + pair.slop;
  Axis edge = 3;
  for (Axis axis = 0; axis < 3; ++axis) {
    const Vec3 across = cross(along(axis, 1.0F), core.axis);
    if (length_squared(across) < 1e-6F) {
      continue;
    }
    const Vec3 normal = normalized(across) * sign(dot(across, core.centre));
    const float edge_gap = dot(normal, core.centre) - dot(abs(normal), pair.half) - pair.radius;
    if (edge_gap > gap) {
      gap = edge_gap;
      edge = axis;
      manifold.normal = normal;
    }
  }
  if (edge < 3) {
    const Vec3 corner = scale(signs(manifold.normal), pair.half);
    const Segment rim{corner - along(edge, component(corner, edge)), along(edge, 1.0F),
                      component(pair.half, edge)};
    pair.add(closest_parameters(rim, core).b, gap, 0, manifold);
    return;
  }

  const auto add = [&](float t, std::uint32_t feature) {
    const float height = dot(core.at(t), manifold.normal) - component(pair.half, face);
    pair.add(t, height - pair.radius, feature, manifold);
  };
  const Stretch stretch = pair.over_face(face);
  if (stretch.high - stretch.low < 2 * pair.slop) {
    add(inside, 0);
    return;
  }
  add(stretch.low, 1);
  add(stretch.high, 2);
}

}  // namespace

void collide_box_sphere(const Vec3& half, const Vec3& centre, float radius, float margin,
                        Manifold& manifold) {
  const Vec3 outside = abs(centre) - half;
  const Vec3 offset = centre - clamp_to_box(centre, half);
  const float distance = length(offset);
  const bool sunken = distance < 1e-12F;
  const float separation = (sunken ? largest(outside) : distance) - radius;
  if (!(separation < margin) ||
      skims_rim(outside - splat(radius), separation, contact_slop(min(radius, smallest(half))))) {
    return;
  }
  if (sunken) {
    const Axis face = largest_axis(outside);
    manifold.normal = along(face, sign(component(centre, face)));
  } else {
    manifold.normal = {offset.x / distance, offset.y / distance, offset.z / distance};
  }
  add_point(manifold, centre - manifold.normal * (radius + 0.5F * separation), separation, 0);
}

void collide_box_capsule(const Vec3& half, const Segment& core, float radius, float margin,
                         Manifold& manifold) {
  const Vec3 face_gaps = abs(core.centre) - half - abs(core.axis) * core.half - splat(radius);
  if (!(largest(face_gaps) < margin)) {
    return;
  }
  const BoxCapsule pair{half, core, radius, margin, contact_slop(min(radius, smallest(half)))};
  const float t = closest_to_box(core, half);
  const Vec3 point = core.at(t);
  const Vec3 offset = point - clamp_to_box(point, half);
  const float distance = length(offset);
  const float rounding = 1e-5F * (core.half + largest(abs(point)));
  if (distance <= min(rounding, 0.5F * radius) + 1e-12F) {
    collide_sunken(pair, face_gaps, t, manifold);
    return;
  }
  const float separation = distance - radius;
  if (!(separation < margin) || skims_rim(face_gaps, separation, pair.slop)) {
    return;
  }
  manifold.normal = {offset.x / distance, offset.y / distance, offset.z / distance};
  if (abs(dot(core.axis, manifold.normal)) < kLying) {
    add_resting_points(pair, manifold);
  }
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    if (manifold.points[i].separation < separation + pair.slop) {
      return;
    }
  }
  pair.add(t, separation, 0, manifold);
}

}  // namespace retick::detail
