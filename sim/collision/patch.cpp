// Clips one shape's feature to the other's face, or two parallel lines to each other.
#include "sim/collision/patch.hpp"

#include <algorithm>
#include <utility>

#include "sim/collision/contact_points.hpp"
#include "sim/collision/feature.hpp"

namespace retick::detail {
namespace {

using From = ContactAxis::From;
using Points = ShortList<ManifoldPoint, 2 * kMaxHullVertices + 10>;

/// A face with a larger cosine to the axis takes its whole patch, so that nothing rocks on a point.
constexpr float kFlatPatch = 0.99F;
/// With a larger cosine still, it gives the normal as well.
constexpr float kFlat = 0.999999F;
constexpr std::uint32_t kCuttingEdge = 0x200;
constexpr std::uint16_t kSinglePoint = 0x200;  // the two ends of a ridge follow it

/// Keeps what lies below the plane. A corner that is at most `overhang` above it is kept as it is,
/// so that flush faces keep their corners. False, with nothing written, if all are kept.
bool cut(const Outline& in, const Vec3& origin, const Vec3& outward, float overhang,
         std::uint16_t edge, Outline& out) {
  const auto height = [&](const FeatureCorner& c) { return dot(c.position - origin, outward); };
  if (std::all_of(in.begin(), in.end(),
                  [&](const FeatureCorner& c) { return height(c) <= overhang; })) {
    return false;
  }
  out.clear();
  const FeatureCorner* from = &in[in.size() - 1];
  float from_height = height(*from);
  for (const FeatureCorner& to : in) {
    const float to_height = height(to);
    const bool leaving = to_height > overhang;
    if ((from_height > overhang) != leaving) {
      const float t = clamp(from_height / (from_height - to_height), 0.0F, 1.0F);
      out.push({from->position + (to.position - from->position) * t,
                mixed_feature(from->next_edge, edge), leaving ? edge : from->next_edge});
    }
    if (!leaving) {
      out.push(to);
    }
    from = &to;
    from_height = to_height;
  }
  return true;
}

struct Clipping {
  float reference_radius;
  float incident_radius;
  float lean;  ///< The cosine between the reference face and the contact normal.
  float overhang;
  float margin;
};

/// Uses up the incident outline.
void clip_to_face(const Feature& reference, Outline& incident, const Clipping& how,
                  Points& points) {
  Outline spare;
  Outline* kept = &incident;
  Outline* other = &spare;
  LocalBounds bounds;
  const FeatureCorner* from = &reference.outline[reference.outline.size() - 1];
  for (const FeatureCorner& to : reference.outline) {
    const Vec3 outward = cross(to.position - from->position, reference.normal);
    const auto edge = static_cast<std::uint16_t>(kCuttingEdge + from->id);
    if (cut(*kept, from->position, outward, how.overhang * length(outward), edge, *other)) {
      std::swap(kept, other);
    }
    if (kept->empty()) {
      return;
    }
    bounds.grow(to.position);
    from = &to;
  }

  // Past a sharp corner, the overhang of two edges would reach a long way.
  bounds = bounds.widened(2 * how.overhang + 1e-3F * largest(bounds.half()));
  const auto add = [&](const FeatureCorner& corner) {
    const float height = dot(corner.position - from->position, reference.normal);
    const float gap = height - (how.reference_radius + how.incident_radius);
    const Vec3 foot = corner.position - reference.normal * height;
    if (gap * how.lean < how.margin && bounds.overlaps({foot, foot})) {
      points.push({foot + reference.normal * (how.reference_radius + 0.5F * gap), gap * how.lean,
                   corner.id});
    }
  };
  // True corners come first, so that the reduction prefers them to cuts that lie close by.
  for (const bool cuts : {false, true}) {
    for (const FeatureCorner& corner : *kept) {
      if ((corner.id >= kMixedFeatures) == cuts) {
        add(corner);
      }
    }
  }
}

/// Adds the two ends of the stretch along which a round shape lies beside a parallel line.
void clip_ridges(const ConvexPair& pair, const Feature& a, const Feature& b, const Vec3& normal,
                 float margin, float slop, Points& points) {
  const Vec3 line_a = a.ridge[1] - a.ridge[0];
  const Vec3 line_b = b.ridge[1] - b.ridge[0];
  const float size2 = length_squared(line_a);
  const float shared = dot(line_a, line_b);
  if (!(shared * shared > 0.99F * size2 * length_squared(line_b))) {
    return;
  }
  const float start = dot(b.ridge[0] - a.ridge[0], line_a);
  const float low = max(min(-start / shared, (size2 - start) / shared), 0.0F);
  const float high = min(max(-start / shared, (size2 - start) / shared), 1.0F);
  const float radii = pair.a.radius() + pair.b.radius();
  const float curvature = radii + pair.a.core_radius() + pair.b.core_radius();
  for (std::uint32_t end = 0; end < 2 && low < high; ++end) {
    const Vec3 on_b = b.ridge[0] + line_b * (end == 0 ? low : high);
    const Vec3 on_a = a.ridge[0] + line_a * (dot(on_b - a.ridge[0], line_a) / size2);
    const float height = dot(on_b - on_a, normal);
    const Vec3 aside = on_b - on_a - normal * height;
    if (height - radii < margin && length_squared(aside) < curvature * slop) {
      // The contact lies nearer to the sharper of the two.
      const Vec3 midway = on_a + aside * ((pair.a.radius() + pair.a.core_radius()) / curvature) +
                          normal * (pair.a.radius() + 0.5F * (height - radii));
      points.push({midway, height - radii, static_cast<std::uint16_t>(kSinglePoint + 1 + end)});
    }
  }
}

/// Gives the contact normal.
Vec3 clip_features(const ConvexPair& pair, const ContactAxis& axis, float margin, float slop,
                   Points& points) {
  Feature a;
  Feature b;
  if (axis.from == From::FaceOfA) {
    face_feature(pair.a.polytope(), axis.face, kFeaturesOfA, a);
  } else {
    facing_feature(pair.a, axis.normal, kFeaturesOfA, slop, a);
  }
  if (axis.from == From::FaceOfB) {
    face_feature(pair.b.polytope(), axis.face, 0, b);
  } else {
    facing_feature(pair.b, -pair.b_in_a.unturn(axis.normal), 0, slop, b);
  }
  b.place(pair.b_in_a);

  const float flat_a = axis.from == From::FaceOfA ? 1 : dot(a.normal, axis.normal);
  const float flat_b = axis.from == From::FaceOfB ? 1 : -dot(b.normal, axis.normal);
  const bool use_b = axis.from == From::FaceOfB || (flat_a <= kFlat && flat_b > flat_a);
  const float flat = use_b ? flat_b : flat_a;
  if (flat <= kFlatPatch) {
    if (a.has_ridge && b.has_ridge) {
      clip_ridges(pair, a, b, axis.normal, margin, slop, points);
    }
    return axis.normal;
  }
  Clipping how{pair.a.radius(), pair.b.radius(), flat, 0, margin};
  if (flat > kFlat) {
    how.lean = 1;
    how.overhang = slop;
  }
  if (use_b) {
    std::swap(how.reference_radius, how.incident_radius);
    clip_to_face(b, a.outline, how, points);
    return flat > kFlat ? -b.normal : axis.normal;
  }
  clip_to_face(a, b.outline, how, points);
  return flat > kFlat ? a.normal : axis.normal;
}

}  // namespace

void make_features_distinct(Manifold& manifold) {
  for (std::uint32_t i = 1; i < manifold.count; ++i) {
    std::uint16_t& feature = manifold.points[i].feature;
    while (std::ranges::any_of(std::span(manifold.points).first(i),
                               [&](const ManifoldPoint& p) { return p.feature == feature; })) {
      ++feature;
    }
  }
}

void make_patch(const ConvexPair& pair, const ContactAxis& axis, float margin, float slop,
                Manifold& manifold) {
  const bool has_point = axis.from == From::Points || axis.from == From::Sunken;
  if (has_point && pair.b.is_ball()) {
    manifold.normal = axis.normal;
    manifold.points[0] = {axis.point, axis.separation, 0};
    manifold.count = axis.separation < margin ? 1 : 0;
    return;
  }
  Points points;
  manifold.normal = clip_features(pair, axis, margin, slop, points);
  const float facets =
      axis.from == From::Sunken ? 0.01F * (pair.a.core_radius() + pair.b.core_radius()) : 0;
  const auto covers_axis = [&](const ManifoldPoint& point) {
    return point.separation < axis.separation + slop + facets;
  };
  if (has_point && axis.separation < margin &&
      std::none_of(points.begin(), points.end(), covers_axis)) {
    points.push({axis.point, axis.separation, kSinglePoint});
  }
  keep_best_points(points.view(), slop, manifold);
}

}  // namespace retick::detail
