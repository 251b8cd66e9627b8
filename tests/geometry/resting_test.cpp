// The exact poses of stacks, floors and seams, which random poses never hit.
#include <gtest/gtest.h>

#include <set>

#include "sim/collision/manifold.hpp"
#include "sim/math/trig.hpp"
#include "tests/geometry/fixtures.hpp"
#include "tests/geometry/oracle.hpp"

namespace retick::test {
namespace {

using detail::Collider;
using detail::Manifold;
using detail::ShapeKind;

constexpr Collider kCube{ShapeKind::Box, {0.5F, 0.5F, 0.5F}};
constexpr Collider kPill{ShapeKind::Capsule, {0.25F, 1, 0}};
constexpr Vec3 kUp{0, 1, 0};
constexpr auto kQuarterTurn = static_cast<float>(kPi / 2);

Manifold touch(const Collider& a, const Collider& b, const Transform& pose) {
  detail::SeparationHint hint;
  Manifold manifold;
  collide(a, b, pose, 0.02F, hint, manifold);
  return manifold;
}

std::set<int> features(const Manifold& manifold) {
  std::set<int> found;
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    found.insert(manifold.points[i].feature);
  }
  return found;
}

Transform shaken(const Transform& pose, Dice& dice) {
  const Vec3 axis = dice.direction();
  return {pose.position + dice.in_cube(1e-5F), from_axis_angle(axis, 1e-5F) * pose.rotation};
}

void expect_steady_stack(const Collider& shape) {
  Dice dice(1);
  for (const Transform& pose :
       {Transform{kUp}, Transform{{0.5F, 1, 0}}, Transform{{-0.5F, 1, 0.5F}},
        Transform{kUp, from_axis_angle(kUp, kQuarterTurn)},
        Transform{kUp, from_axis_angle(kUp, kQuarterTurn / 2)},
        Transform{kUp, from_axis_angle(kUp, 0.2F)}}) {
    const std::set<int> ids = features(touch(shape, shape, pose));
    ASSERT_EQ(ids.size(), 4U);
    for (int trial = 0; trial < 200; ++trial) {
      const Manifold manifold = touch(shape, shape, shaken(pose, dice));
      ASSERT_EQ(manifold.normal, kUp);
      ASSERT_EQ(features(manifold), ids);
    }
  }
}

TEST(Resting, StackedBoxesKeepFourPointsAndTheirIdsWhenShaken) { expect_steady_stack(kCube); }

TEST(Resting, StackedHullsKeepFourPointsAndTheirIdsWhenShaken) {
  const Hull cube = box_hull(kCube.size);
  expect_steady_stack(*detail::to_collider(cube));
}

TEST(Resting, CylindersStandOnFourPointsAndLieOnTwo) {
  const Collider drum{ShapeKind::Cylinder, {0.4F, 0.5F, 0}};
  const Quat lying = from_axis_angle({0, 0, 1}, kQuarterTurn);
  Dice dice(5);
  for (const Collider& below : {kCube, drum}) {
    const Transform standing{{0, 0.9999F, 0}};
    const std::set<int> ids = features(touch(below, drum, standing));
    ASSERT_EQ(ids.size(), 4U);
    for (int trial = 0; trial < 100; ++trial) {
      EXPECT_EQ(features(touch(below, drum, shaken(standing, dice))), ids);
      EXPECT_EQ(touch(below, drum, shaken({{0, 0.8999F, 0}, lying}, dice)).count, 2U);
    }
  }
  EXPECT_EQ(touch(drum, drum, shaken({{0.7999F, 0.2F, 0}}, dice)).count, 2U);
}

TEST(Resting, AnOctagonalPatchKeepsItsLargestSquare) {
  const Manifold manifold = touch(kCube, kCube, {kUp, from_axis_angle(kUp, kQuarterTurn / 2)});
  ASSERT_EQ(manifold.count, 4U);
  const auto& p = manifold.points;
  const float area =
      length(cross(p[1].position - p[0].position, p[3].position - p[2].position)) / 2;
  EXPECT_NEAR(area, 2 - sqrt(2.0F), 0.005F);
}

TEST(Resting, BoxesThatShareOnlyAnEdgeOrACornerDoNotTouch) {
  Dice dice(2);
  for (const Vec3& offset : {Vec3{1, 1, 0}, Vec3{0, -1, 1}, Vec3{1, 1, 1}, Vec3{-1, 0.3F, 1}}) {
    EXPECT_EQ(touch(kCube, kCube, {offset}).count, 0U);
    EXPECT_EQ(touch(kCube, kCube, shaken({offset}, dice)).count, 0U);
  }
}

TEST(Resting, ASmallBoxOnAVastSlabIsAccurate) {
  const Collider slab{ShapeKind::Box, {200, 0.5F, 200}};
  const Collider crate{ShapeKind::Box, {0.25F, 0.25F, 0.25F}};
  Dice dice(3);
  for (int trial = 0; trial < 200; ++trial) {
    const Transform pose{{dice.between(-199, 199), 0.749F, dice.between(-199, 199)},
                         from_axis_angle(kUp, dice.between(-3, 3))};
    const Manifold manifold = touch(slab, crate, pose);
    const Manifold swapped = touch(crate, slab, inverse(pose));
    ASSERT_EQ(manifold.count, 4U);
    ASSERT_EQ(swapped.count, 4U);
    EXPECT_EQ(manifold.normal, kUp);
    for (std::uint32_t i = 0; i < 4; ++i) {
      EXPECT_NEAR(manifold.points[i].separation, -0.001F, 1e-6F);
      EXPECT_NEAR(swapped.points[i].separation, -0.001F, 1e-4F);
    }
  }
}

TEST(Resting, CrossedEdgesTouchAtOnePoint) {
  const Quat a = from_axis_angle({1, 0, 0}, kQuarterTurn / 2);
  const Quat b = from_axis_angle({0, 0, 1}, kQuarterTurn / 2);
  const Transform pose = inverse(Transform{{}, a}) * Transform{{0, sqrt(2.0F) - 0.01F, 0}, b};
  const Manifold manifold = touch(kCube, kCube, pose);
  ASSERT_EQ(manifold.count, 1U);
  EXPECT_NEAR(rotate(a, manifold.normal).y, 1, 1e-6F);
  EXPECT_NEAR(manifold.points[0].separation, -0.01F, 1e-6F);
}

TEST(Resting, ACapsuleLyingOnAFaceAnEdgeOrAnotherCapsuleHasTwoPoints) {
  const Quat lying = from_axis_angle({0, 0, 1}, kQuarterTurn);
  const Collider floor{ShapeKind::Box, {5, 0.5F, 5}};
  Dice dice(4);
  for (int trial = 0; trial < 100; ++trial) {
    const std::set<int> ends{1, 2};
    EXPECT_EQ(features(touch(floor, kPill, shaken({{0, 0.749F, 0}, lying}, dice))), ends);
    EXPECT_EQ(features(touch(kCube, kPill, shaken({{0, 0.749F, 0}, lying}, dice))), ends);
    EXPECT_EQ(features(touch(kCube, kPill, shaken({{0.67F, 0, 0.67F}}, dice))), ends);
    EXPECT_EQ(features(touch(kPill, kPill, shaken({{0.499F, 0.5F, 0}}, dice))), ends);
  }
}

TEST(Resting, NothingThatSlidesTowardsAFlushBoxIsStoppedByItsRim) {
  const Collider ball{ShapeKind::Sphere, {0.25F, 0, 0}};
  const Collider pill{ShapeKind::Capsule, {0.15F, 0.1F, 0}};
  const Collider crate{ShapeKind::Box, {0.25F, 0.25F, 0.25F}};
  const Collider drum{ShapeKind::Cylinder, {0.25F, 0.25F, 0}};
  const Hull block = box_hull({0.25F, 0.25F, 0.25F});
  for (const Collider& slider : {ball, pill, crate, drum, *detail::to_collider(block)}) {
    for (const float yaw : {0.0F, 0.4F}) {
      for (int step = 0; step < 500; ++step) {
        const Vec3 position{-0.9F + 0.001F * static_cast<float>(step), 0.7499F, 0};
        const Manifold manifold = touch(kCube, slider, {position, from_axis_angle(kUp, yaw)});
        ASSERT_TRUE(manifold.count == 0 || manifold.normal.y > 0.999F) << position.x;
        ASSERT_TRUE(manifold.count > 0 || position.x < -0.5F) << position.x;
      }
    }
  }
}

}  // namespace
}  // namespace retick::test
