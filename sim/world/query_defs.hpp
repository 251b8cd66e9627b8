// What spatial queries ask and answer. Answers depend on the records alone, so rules may use them.
#pragma once

#include <cstdint>

#include "sim/geometry/shapes.hpp"
#include "sim/math/vec.hpp"
#include "sim/state/id.hpp"

namespace retick {

/// Which shapes a query can find. With the three numbers of a shape's Filter, it finds what that
/// shape would meet. No query finds a parked body.
struct QueryFilter {
  /// Passes over shapes whose mask has none of these bits. With 0, their masks do not matter.
  std::uint32_t category = 0;
  /// Passes over shapes whose category has none of these bits.
  std::uint32_t mask = 0xFFFFFFFF;
  /// Shapes of this group skip both tests: they are found if it is positive, and not if negative.
  std::int32_t group = 0;
  bool static_bodies = true;
  bool kinematic_bodies = true;
  bool dynamic_bodies = true;
  bool sensors = false;
  BodyId ignore;
};

/// A convex shape that holds the origin is not hit. Triangles are hit from both sides.
struct Ray {
  Position origin;
  Vec3 direction;  ///< Normalised for you; refused if zero.
  float max_distance = 1000;
  QueryFilter filter;
};

/// A convex shape that moves without turning, and stops within 0.1 mm of what it hits. What it
/// overlaps at the start is hit at distance 0; what it only touches is hit if it moves inward.
struct ShapeCast {
  Geometry shape;
  Position position;
  Quat rotation;
  Vec3 direction;  ///< Normalised for you; refused if zero.
  float max_distance = 1000;
  QueryFilter filter;
};

/// A convex shape that stands still.
struct Overlap {
  Geometry shape;
  Position position;
  Quat rotation;
  QueryFilter filter;
};

/// A point inside a convex shape is its own closest point, at distance 0 and with no normal.
struct PointQuery {
  Position point;
  float max_distance = 1000;
  QueryFilter filter;
};

/// QueryHit::triangle of a shape that has none.
inline constexpr std::uint32_t kNotATriangle = 0xFFFFFFFF;

struct QueryHit {
  ShapeId shape;
  Position point;  ///< On `shape`.
  Vec3 normal;     ///< Out of `shape`.
  float distance = 0;
  /// Of a mesh or a height field; the lowest, if several are as near.
  std::uint32_t triangle = kNotATriangle;
  std::uint8_t material = 0;  ///< The triangle's number in ShapeDef::materials.

  bool operator==(const QueryHit&) const = default;
};

/// Kicks each dynamic body within the radius once, at its nearest point and away from the centre.
/// Walls give no shelter. The two strengths add up.
struct Explosion {
  Position centre;
  float radius = 1;
  float impulse = 0;  ///< In N s, so light bodies fly farther. A negative one pulls.
  float speed = 0;    ///< In m/s, whatever a body weighs.
  bool fade = true;   ///< The strength falls evenly, from full at the centre to 0 at the radius.
  QueryFilter filter;
};

}  // namespace retick
