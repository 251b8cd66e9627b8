// Clips a face of one box to a face of another.
#pragma once

#include <array>
#include <cstdint>

#include "sim/collision/manifold.hpp"
#include "sim/geometry/axes.hpp"

namespace retick::detail {

/// Two boxes in the frame of the reference box, whose face does the clipping.
struct BoxFaces {
  Vec3 reference_half;
  Axis face = 0;
  float side = 1;
  Vec3 incident_half;
  Vec3 incident_centre;
  Mat3 incident_axes;
  /// The contact normal: the face's own, or one that leans a little from it.
  Vec3 normal;
  /// How far past the face's rim a point may lie. Flush faces then keep their four corners and
  /// their feature ids, whichever way rounding goes.
  float overhang = 0;
  std::uint32_t feature_tag = 0;
};

/// Fills the manifold, in the reference box's frame.
void clip_box_faces(const BoxFaces& boxes, float margin, float slop, Manifold& manifold);

}  // namespace retick::detail
