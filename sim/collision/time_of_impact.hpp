// When a moving shape must stop so as not to pass into another.
#pragma once

#include <optional>

#include "sim/geometry/collider.hpp"

namespace retick::detail {

/// A shape's motion over a tick, in a frame near it. The pivot, usually the body's centre of mass,
/// moves in a straight line while the shape turns about it the short way round.
struct ShapeSweep {
  Transform from;
  Transform to;
  Vec3 pivot;  ///< In the shape's frame.
};

/// The pose at a fraction of the sweep. Put a stopped body here, and nowhere else.
Transform pose_at(const ShapeSweep& sweep, float fraction);

/// In the sweeps' frame.
struct Impact {
  float fraction = 0;
  Vec3 point;   ///< On the target.
  Vec3 normal;  ///< Out of the target.
  std::uint32_t triangle = kNoTriangle;
  std::uint8_t material = 0;
};

/// The first fraction below `max_fraction` at which the convex `shape` comes within 2 mm of
/// `target`, which may be of any kind. Two things are left to the contacts:
///
/// - A shape that goes no deeper than a quarter of its inner radius past a face is not stopped, so
///   it slides along a floor and over its seams.
/// - A shape that already touches a convex target or a triangle is stopped only to keep its centre
///   of mass from entering it.
std::optional<Impact> time_of_impact(const Collider& target, const ShapeSweep& target_sweep,
                                     const Collider& shape, const ShapeSweep& shape_sweep,
                                     float max_fraction = 1);

}  // namespace retick::detail
