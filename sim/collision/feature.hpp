// The part of a convex shape that faces a direction: a face, a segment or a point.
#pragma once

#include "sim/collision/convex.hpp"
#include "sim/collision/short_list.hpp"

namespace retick::detail {

struct FeatureCorner {
  Vec3 position;
  std::uint16_t id = 0;
  std::uint16_t next_edge = 0;  ///< Names the line to the next corner.
};

/// Clipping one face to another can give the corners of both.
using Outline = ShortList<FeatureCorner, 2 * kMaxHullVertices + 8>;

/// On the shape's core.
struct Feature {
  Outline outline;
  Vec3 normal;  ///< Zero unless it is a face.
  /// The flattest line through the foremost point, if `has_ridge`.
  std::array<Vec3, 2> ridge;
  bool has_ridge = false;

  void place(const Placement& placement);
};

/// Corners' ids are below 256, plus `tag`.
void face_feature(const Polytope& solid, std::uint32_t face, std::uint32_t tag, Feature& feature);
void facing_feature(const Convex& shape, const Vec3& direction, std::uint32_t tag, float slop,
                    Feature& feature);

}  // namespace retick::detail
