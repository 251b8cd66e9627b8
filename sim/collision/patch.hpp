// The points at which two convex shapes meet, given the axis between them.
#pragma once

#include "sim/collision/contact_axis.hpp"
#include "sim/collision/manifold.hpp"

namespace retick::detail {

/// Feature ids below this name a corner of B alone. The rest involve A.
inline constexpr std::uint32_t kFeaturesOfA = 0x100;

inline constexpr std::uint32_t kMixedFeatures = 0x8000;

/// A digest of two numbers, from kMixedFeatures up.
constexpr std::uint16_t mixed_feature(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint16_t>(
      kMixedFeatures | (((a * 0x9E3779B1U) ^ (b * 0x85EBCA6BU + a)) * 0xC2B2AE35U) >> 17U);
}

/// Digests can collide.
void make_features_distinct(Manifold& manifold);

/// The least separation of a manifold that has points.
inline float least_separation(const Manifold& manifold) {
  float least = manifold.points[0].separation;
  for (std::uint32_t i = 1; i < manifold.count; ++i) {
    least = min(least, manifold.points[i].separation);
  }
  return least;
}

/// Fills the manifold, in A's frame. Its feature ids may not yet be distinct.
void make_patch(const ConvexPair& pair, const ContactAxis& axis, float margin, float slop,
                Manifold& manifold);

}  // namespace retick::detail
