// The best separating axis of two polytopes.
#pragma once

#include "sim/collision/contact_axis.hpp"

namespace retick::detail {

struct Polytopes {
  const Polytope& a;
  const Polytope& b;
  const Placement& b_in_a;

  [[nodiscard]] float b_starts(const Vec3& normal) const {
    return dot(normal, b_in_a.origin) - b.reach(-b_in_a.unturn(normal));
  }
};

/// A's faces win ties with B's, and faces with edges, so that rounding cannot flip the choice.
ContactAxis separate(const Polytopes& pair, float margin, float slop);

}  // namespace retick::detail
