// An axis-aligned box in a shape's own frame.
#pragma once

#include "sim/math/vec.hpp"

namespace retick::detail {

/// Empty until it grows.
struct LocalBounds {
  Vec3 low{1e30F, 1e30F, 1e30F};
  Vec3 high{-1e30F, -1e30F, -1e30F};

  void grow(const Vec3& point) { grow(LocalBounds{point, point}); }
  void grow(const LocalBounds& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] Vec3 centre() const { return (low + high) * 0.5F; }
  [[nodiscard]] Vec3 half() const { return (high - low) * 0.5F; }
  [[nodiscard]] LocalBounds widened(float by) const {
    return {low - Vec3{by, by, by}, high + Vec3{by, by, by}};
  }
  [[nodiscard]] bool overlaps(const LocalBounds& other) const {
    // With &, because each test is cheaper than a branch that cannot be predicted.
    return (int{low.x <= other.high.x} & int{other.low.x <= high.x} & int{low.y <= other.high.y} &
            int{other.low.y <= high.y} & int{low.z <= other.high.z} & int{other.low.z <= high.z}) !=
           0;
  }
};

}  // namespace retick::detail
