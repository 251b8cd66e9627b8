// Triangles that show a shape in another program.
#pragma once

#include <vector>

#include "sim/geometry/shapes.hpp"

namespace retick::cli {

/// Three corners for each triangle, anticlockwise from outside.
struct Surface {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
};

Surface surface_of(const Geometry& shape);

}  // namespace retick::cli
