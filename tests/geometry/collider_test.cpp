// What can be asked of one shape: its checks, mass and rays.
#include "sim/geometry/collider.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "tests/geometry/oracle.hpp"

namespace retick::test {
namespace {

using detail::Collider;
using detail::ShapeKind;
using testing::HasSubstr;

constexpr std::array kKinds{ShapeKind::Sphere, ShapeKind::Capsule, ShapeKind::Box,
                            ShapeKind::Cylinder, ShapeKind::Hull};

std::string why_invalid(const Geometry& geometry) {
  const Result<Collider> result = detail::to_collider(geometry);
  return result.ok() ? "accepted" : result.error().message;
}

TEST(Collider, BadSizesAreRefusedByName) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(why_invalid({}), HasSubstr("no shape"));
  EXPECT_THAT(why_invalid(Sphere{kNan}), HasSubstr("sphere's radius is not finite"));
  EXPECT_THAT(why_invalid(Sphere{0}), HasSubstr("at least"));
  EXPECT_THAT(why_invalid(Capsule{1, -1}), HasSubstr("half height must not be negative"));
  EXPECT_THAT(why_invalid(Capsule{1, kNan}), HasSubstr("half height is not finite"));
  EXPECT_THAT(why_invalid(Box{{1, 1, 1e6F}}), HasSubstr("in z must be at most"));
  EXPECT_THAT(why_invalid(Cylinder{1, 0}), HasSubstr("cylinder's half height must be at least"));
  EXPECT_FALSE(validate(Collider{ShapeKind::Hull}).ok());
  EXPECT_EQ(why_invalid(Capsule{1, 0}), "accepted");
  EXPECT_FALSE(validate(Collider{ShapeKind::Sphere, {1, 1, 0}}).ok());
  EXPECT_FALSE(validate(Collider{std::bit_cast<ShapeKind>(99U), {1, 1, 1}}).ok());
}

TEST(Collider, GeometrySurvivesARoundTrip) {
  Dice dice(1);
  for (const ShapeKind kind : kKinds) {
    const Collider collider = dice.convex(kind);
    const Collider again = *detail::to_collider(to_geometry(collider));
    EXPECT_EQ(again.kind, kind);
    EXPECT_EQ(again.size, collider.size);
    EXPECT_EQ(again.block, collider.block);
  }
}

/// The area of the section at height y, and its integrals of x^2 and z^2.
std::array<double, 3> section_moments(const Collider& collider, double y) {
  const Position size = to_position(collider.size);
  if (collider.kind == ShapeKind::Box) {
    const double area = 4 * size.x * size.z;
    return {area, area * size.x * size.x / 3, area * size.z * size.z / 3};
  }
  const double past = max(abs(y) - size.y, 0.0);
  const double radius2 = size.x * size.x - past * past;
  const double area = std::acos(-1.0) * radius2;
  return {area, area * radius2 / 4, area * radius2 / 4};
}

TEST(Collider, MassPropertiesEqualASumOverThinSlices) {
  Dice dice(2);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    const Collider collider = dice.convex(kKinds[trial % 4]);
    constexpr int kSlices = 4000;
    const double top = half_bounds(collider, {}).y;
    const double thickness = 2 * top / kSlices;
    double volume = 0;
    Position second;
    for (int slice = 0; slice < kSlices; ++slice) {
      const double y = -top + (slice + 0.5) * thickness;
      const auto [area, xx, zz] = section_moments(collider, y);
      volume += area * thickness;
      second += Position{xx, area * y * y, zz} * thickness;
    }
    const detail::MassProperties mass = mass_properties(collider);
    EXPECT_NEAR(mass.volume / volume, 1, 1e-5);
    EXPECT_NEAR(mass.inertia.x.x / (second.y + second.z), 1, 1e-5);
    EXPECT_NEAR(mass.inertia.y.y / (second.z + second.x), 1, 1e-5);
    EXPECT_NEAR(mass.inertia.z.z / (second.x + second.y), 1, 1e-5);
  }
}

TEST(Collider, RotatedBoundsTouchTheShapeOnEverySide) {
  Dice dice(5);
  for (int trial = 0; trial < 200; ++trial) {
    const Collider collider = dice.any_convex();
    const Quat rotation = dice.rotation();
    const Solid solid = solid_of(collider, {{}, rotation});
    const detail::LocalBounds bounds = rotated_bounds(collider, rotation);
    for (const Position& axis : {Position{1, 0, 0}, Position{0, 1, 0}, Position{0, 0, 1}}) {
      EXPECT_NEAR(gap_along(solid, solid_of(to_position(bounds.high)), axis), 0, 1e-5);
      EXPECT_NEAR(gap_along(solid, solid_of(to_position(bounds.low)), -axis), 0, 1e-5);
    }
  }
}

/// Where the ray enters a cylinder, by bisection towards its deepest point. Negative for a miss.
double bisect_cylinder(const Collider& cylinder, const Vec3& origin, const Vec3& direction,
                       double limit) {
  const auto outside = [&](double t) {
    const Position p = to_position(origin) + to_position(direction) * t;
    return max(std::hypot(p.x, p.z) - cylinder.size.x, abs(p.y) - cylinder.size.y);
  };
  double low = 0;
  double high = limit;
  for (int i = 0; i < 100; ++i) {
    const double third = (high - low) / 3;
    if (outside(low + third) < outside(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  if (outside(high) > 0) {
    return -1;
  }
  low = 0;
  for (int i = 0; i < 60; ++i) {
    (outside((low + high) / 2) > 0 ? low : high) = (low + high) / 2;
  }
  return high;
}

/// Walks along the ray by the distance that is known to be clear. Negative for a miss.
double march(const Solid& solid, const Vec3& origin, const Vec3& direction, double limit) {
  for (double t = 0; t < limit;) {
    const Position point = to_position(origin) + to_position(direction) * t;
    const double clear = signed_distance(solid, solid_of(point));
    if (clear < 1e-7) {
      return t;
    }
    t += clear * 0.999;  // the direction is a unit vector only to float precision
  }
  return -1;
}

TEST(Collider, RaysHitWhereMarchingDoesFromNearAndFar) {
  Dice dice(3);
  int hits = 0;
  for (std::size_t trial = 0; trial < 900; ++trial) {
    SCOPED_TRACE(trial);
    const Collider collider = dice.convex(kKinds[trial % 5]);
    const Solid solid = solid_of(collider);
    const float range = trial % 2 == 0 ? 4 : 20000;
    const Vec3 direction = trial % 7 == 0 ? Vec3{0, -1, 0} : dice.direction();
    const Vec3 origin = dice.in_cube(0.8F) - direction * range;
    const double expected = collider.kind == ShapeKind::Cylinder
                                ? bisect_cylinder(collider, origin, direction, 2 * range)
                                : march(solid, origin, direction, 2 * range);
    const auto hit = cast_ray(collider, origin, direction, 2 * range);
    ASSERT_EQ(hit.has_value(), expected >= 0);
    if (hit) {
      ++hits;
      EXPECT_NEAR(hit->distance, expected, 1e-5 + 1e-7 * range);
      const Solid point = solid_of(to_position(origin) + to_position(direction) * expected);
      EXPECT_NEAR(gap_along(solid, point, to_position(hit->normal)), 0, 1e-5);
      EXPECT_FALSE(cast_ray(collider, origin, direction, hit->distance - 0.01F));
      EXPECT_FALSE(cast_ray(collider, origin, -direction, 2 * range));
    }
  }
  EXPECT_GT(hits, 300);
}

TEST(Collider, RaysThatStartInsideMiss) {
  Dice dice(4);
  for (std::size_t trial = 0; trial < 1500; ++trial) {
    const Collider collider = dice.convex(kKinds[trial % 5]);
    const Vec3 origin = dice.in_cube(1);
    const Vec3 direction = trial % 7 == 0 ? Vec3{0, 1, 0} : dice.direction();
    if (signed_distance(solid_of(collider), origin) < 0) {
      ASSERT_FALSE(cast_ray(collider, origin, direction, 100)) << trial;
    }
  }
}

}  // namespace
}  // namespace retick::test
