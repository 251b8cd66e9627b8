// Axis-aligned boxes in world space.
#pragma once

#include "sim/math/vec.hpp"

namespace retick::detail {

struct Bounds {
  Vec3 low, high;
};

/// Rounds outward, so that the box holds the exact one however far it is from the origin.
inline Bounds bounds_around(const Position& centre, const Vec3& half) {
  constexpr float kTwoUlps = 0x1p-22F;
  const Vec3 middle = to_vec3(centre);
  const Vec3 reach = half + (abs(middle) + half) * kTwoUlps;
  return {middle - reach, middle + reach};
}

// These two use & because their outcome is hard to predict and each test is cheaper than a branch.

inline bool overlap(const Bounds& a, const Bounds& b) {
  return (int{a.low.x <= b.high.x} & int{b.low.x <= a.high.x} & int{a.low.y <= b.high.y} &
          int{b.low.y <= a.high.y} & int{a.low.z <= b.high.z} & int{b.low.z <= a.high.z}) != 0;
}

inline bool contains(const Bounds& outer, const Bounds& inner) {
  return (int{outer.low.x <= inner.low.x} & int{inner.high.x <= outer.high.x} &
          int{outer.low.y <= inner.low.y} & int{inner.high.y <= outer.high.y} &
          int{outer.low.z <= inner.low.z} & int{inner.high.z <= outer.high.z}) != 0;
}

inline Bounds merged(const Bounds& a, const Bounds& b) {
  return {min(a.low, b.low), max(a.high, b.high)};
}

/// Half the surface area.
inline float area(const Bounds& bounds) {
  const Vec3 side = bounds.high - bounds.low;
  return side.x * side.y + side.y * side.z + side.z * side.x;
}

}  // namespace retick::detail
