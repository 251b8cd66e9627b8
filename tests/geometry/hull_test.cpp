// Building hulls from tidy, untidy and hopeless clouds.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <limits>

#include "sim/collision/shape_queries.hpp"
#include "sim/math/trig.hpp"
#include "tests/geometry/fixtures.hpp"

namespace retick::test {
namespace {

using testing::HasSubstr;
using Cloud = std::vector<Vec3>;

detail::LocalBounds bounds_of(const Cloud& cloud) {
  detail::LocalBounds bounds;
  for (const Vec3& point : cloud) {
    bounds.grow(point);
  }
  return bounds;
}

double farthest_outside(const Hull& hull, const Cloud& cloud) {
  const detail::Collider collider = *detail::to_collider(hull);
  float farthest = 0;
  for (const Vec3& point : cloud) {
    farthest = max(farthest, closest_point(collider, point, 1e5F)->distance);
  }
  return farthest;
}

TEST(Hull, ATiltedGridOfPointsGivesABoxWithItsExactMass) {
  Dice dice(1);
  const detail::Collider box{detail::ShapeKind::Box, {1, 0.5F, 0.25F}};
  for (int trial = 0; trial < 50; ++trial) {
    const Transform pose{dice.in_cube(3), trial == 0 ? Quat{} : dice.rotation()};
    Cloud cloud;
    for (const float x : {0.0F, -1.0F, 0.5F, 1.0F}) {
      for (const float y : {0.3F, 1.0F, -1.0F, 1.0F}) {
        for (const float z : {0.0F, -1.0F, -0.5F, 1.0F}) {
          cloud.push_back(pose * scale({x, y, z}, box.size));
        }
      }
    }
    const Hull hull = *Hull::from_points(cloud);
    ASSERT_EQ(hull.vertices().size(), 8U) << trial;
    ASSERT_EQ(hull.face_count(), 6U);
    const detail::MassProperties mass = mass_properties(*detail::to_collider(hull));
    const Mat3 turn = to_matrix(pose.rotation);
    const Mat3 inertia = turn * mass_properties(box).inertia * transposed(turn);
    EXPECT_NEAR(mass.volume, 1, 1e-5);
    EXPECT_LT(length(mass.centre - pose.position), 1e-5F);
    EXPECT_LT(length(mass.inertia.x - inertia.x) + length(mass.inertia.y - inertia.y) +
                  length(mass.inertia.z - inertia.z),
              1e-5F);
  }
}

TEST(Hull, APrismKeepsEachCapAsOneFace) {
  Cloud cloud;
  for (int i = 0; i < 120; ++i) {
    const auto angle = static_cast<float>(kPi * (i - i % 2) / 60);
    cloud.push_back({sin(angle), i % 2 == 0 ? 0.00125F : -0.00125F, cos(angle)});
  }
  EXPECT_EQ(Hull::from_points(cloud)->face_count(), 62U);
}

TEST(Hull, ABigCloudIsSimplifiedToTheLimitAndSaysByHowMuch) {
  Dice dice(2);
  Cloud cloud(5000);
  std::ranges::generate(cloud, [&] { return dice.direction(); });
  for (const std::uint32_t limit : {4U, 24U, kMaxHullVertices}) {
    const Hull hull = *Hull::from_points(cloud, {limit});
    EXPECT_EQ(hull.vertices().size(), limit);
    EXPECT_NEAR(hull.tolerance() / farthest_outside(hull, cloud), 1, 0.05);
    EXPECT_LT(hull.tolerance(), 8.0 / limit);
  }
}

TEST(Hull, P5CloudsWithoutVolumeAreRefusedWithTheCause) {
  Dice dice(3);
  const Transform tilt{{3, 4, 5}, dice.rotation()};
  Cloud line(50);
  Cloud plane(200);
  std::ranges::generate(line, [&] { return tilt * scale(dice.in_cube(2), {1, 0, 0}); });
  std::ranges::generate(plane, [&] { return tilt * scale(dice.in_cube(2), {1, 0, 1}); });
  EXPECT_THAT(refusal(Hull::from_points(Cloud(1))), HasSubstr("at least 4 points"));
  EXPECT_THAT(refusal(Hull::from_points(Cloud(9))), HasSubstr("in one place"));
  EXPECT_THAT(refusal(Hull::from_points(line)), HasSubstr("on one line"));
  EXPECT_THAT(refusal(Hull::from_points(plane)), HasSubstr("in one plane"));
  EXPECT_THAT(refusal(Hull::from_points(plane, {3})), HasSubstr("max_vertices"));
  plane[7].y = std::numeric_limits<float>::infinity();
  EXPECT_THAT(refusal(Hull::from_points(plane)), HasSubstr("point 7 is not finite"));
}

/// The least width of a cloud among the planes through its first point and two others.
double thinnest(const Cloud& cloud) {
  double least = 1e9;
  for (const Vec3& b : cloud) {
    for (const Vec3& c : cloud) {
      const Position a = to_position(cloud[0]);
      const Position normal = cross(to_position(b) - a, to_position(c) - a);
      if (length(normal) > 0) {
        const auto height = [&](const Vec3& p) { return dot(normal, to_position(p) - a); };
        const auto [low, high] = std::ranges::minmax(cloud, {}, height);
        least = min(least, (height(high) - height(low)) / length(normal));
      }
    }
  }
  return least;
}

TEST(Hull, EveryCloudOfAGameIsHeldOrIsFlat) {
  std::ifstream file(shared_data("convex_hulls.bin"), std::ios::binary);
  if (!file) {
    GTEST_SKIP() << "convex_hulls.bin is absent";
  }
  int clouds = 0;
  int flat = 0;
  for (std::uint32_t count = 0; file.read(reinterpret_cast<char*>(&count), 4); ++clouds) {
    Cloud cloud(count);
    file.read(reinterpret_cast<char*>(cloud.data()), std::streamsize{12} * count);
    const detail::LocalBounds bounds = bounds_of(cloud);
    const double size = 2 * length(bounds.half());
    const double rounding = 1e-6 * length(bounds.centre());
    if (const Result<Hull> hull = Hull::from_points(cloud)) {
      EXPECT_LT(farthest_outside(*hull, cloud), 5e-4 * size + rounding) << clouds;
      EXPECT_LT(hull->tolerance(), 5e-4 * size + rounding) << clouds;
    } else {
      ++flat;
      EXPECT_LT(thinnest(cloud), 4e-4 + 2e-5 * size + 2 * rounding) << clouds << refusal(hull);
    }
  }
  EXPECT_EQ(clouds, 6755);
  EXPECT_GE(flat, 25);
}

}  // namespace
}  // namespace retick::test
