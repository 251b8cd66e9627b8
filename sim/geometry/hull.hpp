// A hull in memory. Its block's fields are:
//
//   u32 vertices   u32 faces   f32 tolerance   Vec3 vertex[]   FacePlane plane[]
//   u8 corners in each face[]   u8 each face's vertex indices[]
#pragma once

#include <vector>

#include "sim/geometry/axes.hpp"
#include "sim/geometry/block.hpp"
#include "sim/geometry/polytope.hpp"

namespace retick::detail {

struct HullBlock : Block {
  std::vector<Vec3> vertices;
  std::vector<PackedPoints> packs;
  std::vector<FacePlane> planes;
  std::vector<PolytopeEdge> edges;
  std::vector<std::uint16_t> face_starts;
  std::vector<std::uint8_t> corners;
  float tolerance = 0;
  MassProperties mass;
  Polytope polytope;  ///< Of the vectors above.
};

inline const HullBlock& as_hull(const Block& block) {
  RETICK_ASSERT(block.kind == ShapeKind::Hull);
  return static_cast<const HullBlock&>(block);  // NOLINT(*-static-cast-downcast): no RTTI
}

/// The rounding error of points within these bounds.
inline double rounding_within(const LocalBounds& bounds) {
  return 2.5e-7 * largest(max(abs(bounds.low), abs(bounds.high)));
}

/// Points of a cloud with these bounds are level, or the same, when they are this close.
inline double hull_resolution(const LocalBounds& bounds) {
  return 2e-4 * largest(bounds.half()) + rounding_within(bounds);
}

}  // namespace retick::detail
