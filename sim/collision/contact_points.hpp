// What the manifold routines share: their tolerances, and the choice of points to keep.
#pragma once

#include <cstdint>
#include <span>

#include "sim/collision/manifold.hpp"

namespace retick::detail {

/// The length below which a pair's features count as level with each other: 1 mm, or less for
/// thin shapes. `thinnest` is the smallest radius or half extent of the two.
constexpr float contact_slop(float thinnest) { return min(0.001F, 0.05F * thinnest); }

/// A shape that reaches less than this many slops past the plane of a face only grazes the face's
/// rim. The rim gives it no contact, or it would trip on every seam between flush boxes.
inline constexpr float kGrazeSlops = 2;

/// The cosine of the angle within which a round shape's further point may share the normal.
inline constexpr float kSharesNormal = 0.998F;

/// The sine of the steepest angle at which a capsule lies on something, rather than stands on it.
inline constexpr float kLying = 0.2F;

inline void add_point(Manifold& manifold, const Vec3& position, float separation,
                      std::uint32_t feature) {
  RETICK_ASSERT(manifold.count < kMaxManifoldPoints);
  manifold.points[manifold.count++] = {position, separation, static_cast<std::uint16_t>(feature)};
}

/// The candidate with the best score, or null if none is above `floor`. Symmetric patches are full
/// of ties, so a later candidate has to win by 2%.
template <class Score>
const ManifoldPoint* clear_winner(std::span<const ManifoldPoint> candidates, float floor,
                                  const Score& score) {
  const ManifoldPoint* winner = nullptr;
  for (const ManifoldPoint& candidate : candidates) {
    const float value = score(candidate);
    if (value > floor) {
      winner = &candidate;
      floor = value * 1.02F;
    }
  }
  return winner;
}

/// Sets the manifold's points to the deepest candidate and up to three more that span the largest
/// area across its normal. Candidates within `slop` of each other count as one.
void keep_best_points(std::span<const ManifoldPoint> candidates, float slop, Manifold& manifold);

/// Restates a manifold of B against A, in B's frame, as one of A against B in A's.
inline void swap_shapes(const Transform& b_in_a, Manifold& manifold) {
  if (manifold.count == 0) {
    return;
  }
  manifold.normal = -rotate(b_in_a.rotation, manifold.normal);
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    manifold.points[i].position = b_in_a * manifold.points[i].position;
  }
}

}  // namespace retick::detail
