// The triangles of a cloud's convex hull, exact for the cloud snapped to a fine grid.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/base/result.hpp"
#include "sim/geometry/local_bounds.hpp"

namespace retick::detail {

struct HullTriangle {
  std::array<std::uint32_t, 3> corners;  ///< Indices into the cloud, anticlockwise from outside.
  Position area;                         ///< Outward, and twice the snapped triangle's area long.
};

struct TriangleHull {
  std::vector<HullTriangle> triangles;
  double thickness = 0;  ///< Within a small factor of the cloud's least width.
};

/// `bounds` are those of the points, which are finite. Refuses a cloud without volume.
Result<TriangleHull> quickhull(std::span<const Vec3> points, const LocalBounds& bounds,
                               std::uint32_t max_vertices);

}  // namespace retick::detail
