// The closest points of two convex shapes.
#pragma once

#include "sim/collision/convex.hpp"

namespace retick::detail {

/// In A's frame.
struct ClosestPoints {
  /// The cores overlap. `distance` is then minus the radii, and `normal` is not known.
  bool cores_overlap = false;
  float distance = 0;  ///< Between the surfaces; negative within the radii.
  Vec3 normal;         ///< From A to B.
  Vec3 on_a;           ///< On A's surface.
};

/// Stops as soon as the shapes are known to be more than `limit` apart. The distance is then only
/// a lower bound above the limit, along the normal.
ClosestPoints closest_points(const ConvexPair& pair, float limit);

}  // namespace retick::detail
