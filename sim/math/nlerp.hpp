// Blends two rotations, for drawing.
#pragma once

#include "sim/math/vec.hpp"

namespace retick {

/// The shorter way round. For a small turn, a normalised straight line is close enough.
inline Quat nlerp(const Quat& a, const Quat& b, float t) {
  const float s = (1 - t) * sign(dot(a, b));
  return normalized(
      Quat{a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t});
}

}  // namespace retick
