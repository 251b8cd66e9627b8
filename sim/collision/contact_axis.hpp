// The direction in which two convex shapes are farthest apart, or overlap least.
#pragma once

#include "sim/collision/convex.hpp"

namespace retick::detail {

/// In A's frame.
struct ContactAxis {
  enum class From : std::uint8_t {
    FaceOfA,
    FaceOfB,
    Points,  ///< Two edges, or closest points: `point` and `separation` are a true contact.
    Sunken,  ///< A round shape's core overlaps the other: `point` is only near the contact.
  };

  From from = From::FaceOfA;
  std::uint32_t face = 0;
  Vec3 normal;    ///< From A to B.
  float gap = 0;  ///< Along the normal.
  Vec3 point;     ///< Midway between the surfaces.
  float separation = 0;
};

/// A is not a sphere or a capsule.
/// Of an axis whose gap is not below `margin`, only the normal and the gap are set.
ContactAxis find_contact_axis(const ConvexPair& pair, float margin, float slop);

}  // namespace retick::detail
