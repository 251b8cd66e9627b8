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
  detail::Collider primitive(detail::ShapeKind kind);

 private:
  std::mt19937 engine_;
};

/// The points within `radius` of the hull of `vertices`.
struct Solid {
  std::vector<Position> vertices;
  std::vector<std::array<std::size_t, 2>> edges;
  std::vector<Position> normals;
  double radius = 0;
};

Solid solid_of(const detail::Collider& collider, const Transform& pose = {});
Solid solid_of(const Position& point);

/// How far B lies beyond A along a unit direction.
double gap_along(const Solid& a, const Solid& b, const Position& direction);

/// The distance, or minus the depth: the widest gap along any direction that features can define.
double signed_distance(const Solid& a, const Solid& b);
double signed_distance(const Solid& a, const Vec3& point);

}  // namespace retick::test
