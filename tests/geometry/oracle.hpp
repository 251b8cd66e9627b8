// Slow, plain geometry in double, which shares no method with the code that it checks.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "sim/geometry/collider.hpp"

namespace retick::test {

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  float between(float low, float high);
  std::uint32_t below(std::uint32_t count);
  Vec3 in_cube(float half);
  Vec3 direction();
  Quat rotation();
  /// Level, or a quarter turn from it, or slightly off either: the poses of things at rest.
  Quat resting_rotation();
  /// Of a convex kind. The dice keep a hull's block alive.
  detail::Collider convex(detail::ShapeKind kind);
  detail::Collider any_convex();

 private:
  std::mt19937 engine_;
  std::vector<Hull> hulls_;
};

/// The hull of `vertices`, swept by a disc and then by a ball.
struct Solid {
  std::vector<Position> vertices;
  std::vector<std::array<std::size_t, 2>> edges;
  std::vector<Position> normals;
  double radius = 0;
  double disc_radius = 0;
  Position disc_axis{0, 1, 0};
};

/// A cylinder's rims are sharp unless `as_in_contacts`.
Solid solid_of(const detail::Collider& collider, const Transform& pose = {},
               bool as_in_contacts = false);
Solid solid_of(const std::array<Vec3, 3>& triangle);
Solid solid_of(const Position& point);

/// How far B lies beyond A along a unit direction.
double gap_along(const Solid& a, const Solid& b, const Position& direction);

/// The distance, or minus the depth: the widest gap along any direction that features can define.
/// With a disc there are too many, so the best of a sample is refined, to about 0.1 mm.
double signed_distance(const Solid& a, const Solid& b);
double signed_distance(const Solid& a, const Vec3& point);

}  // namespace retick::test
