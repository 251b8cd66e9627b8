// Every manifold routine against the oracle, on seeded poses.
#include "sim/collision/manifold.hpp"

#include <gtest/gtest.h>

#include <string>
#include <tuple>

#include "sim/collision/shape_queries.hpp"
#include "tests/geometry/oracle.hpp"

namespace retick::test {
namespace {

using detail::Collider;
using detail::Manifold;
using detail::SeparationHint;
using detail::ShapeKind;

constexpr float kMargin = 0.02F;
/// Two of the narrow phase's 1 mm slops, and rounding.
constexpr double kSlack = 0.0021;

struct Scene {
  Collider a, b;
  Transform pose;

  [[nodiscard]] Solid solid_a() const { return solid_of(a, {}, true); }
  [[nodiscard]] Solid solid_b() const { return solid_of(b, pose, true); }

  /// A cylinder that has sunk past its rounding finds its normal as a prism of 16 sides.
  [[nodiscard]] double facet_error(double distance) const {
    const auto of = [](const Collider& c) {
      return c.kind == ShapeKind::Cylinder ? 0.02 * c.size.x : 0;
    };
    return distance < -0.0049 ? of(a) + of(b) : 0;
  }

  [[nodiscard]] Manifold collide(std::uint32_t axis = 0) const {
    SeparationHint hint{axis};
    Manifold manifold;
    detail::collide(a, b, pose, kMargin, hint, manifold);
    return manifold;
  }
};

class Pair : public testing::TestWithParam<std::tuple<ShapeKind, ShapeKind>> {
 protected:
  /// A pose in which the shapes are about `gap` apart.
  Scene scene_with_gap(float gap) {
    Scene scene{dice_.convex(std::get<0>(GetParam())), dice_.convex(std::get<1>(GetParam()))};
    scene.pose.rotation = dice_.below(2) == 0 ? dice_.rotation() : dice_.resting_rotation();
    const Vec3 line = dice_.direction();
    // The cast only picks a pose. The oracle judges it.
    const auto hit = cast_shape(scene.a, scene.b, {line * 4, scene.pose.rotation}, -line, 8);
    scene.pose.position = hit ? line * (4 - hit->distance) + hit->normal * gap : line;
    return scene;
  }

  Dice dice_{7};
};

void expect_well_formed(const Manifold& manifold) {
  ASSERT_LE(manifold.count, 4U);
  EXPECT_NEAR(length(manifold.normal), 1, 1e-5);
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    EXPECT_TRUE(is_finite(manifold.points[i].position));
    EXPECT_LT(manifold.points[i].separation, kMargin);
    for (std::uint32_t j = 0; j < i; ++j) {
      EXPECT_NE(manifold.points[i].feature, manifold.points[j].feature);
      EXPECT_GT(length(manifold.points[i].position - manifold.points[j].position), 5e-4F);
    }
  }
}

double deepest(const Manifold& manifold) {
  float least = manifold.points[0].separation;
  for (std::uint32_t i = 1; i < manifold.count; ++i) {
    least = min(least, manifold.points[i].separation);
  }
  return least;
}

TEST_P(Pair, OverlapsGiveTheOraclesDepthAndPointsOnBothSurfaces) {
  int overlaps = 0;
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const Scene scene =
        scene_with_gap(trial % 2 == 0 ? dice_.between(-0.06F, 0) : dice_.between(-0.005F, -0.002F));
    const Solid a = scene.solid_a();
    const Solid b = scene.solid_b();
    const double distance = signed_distance(a, b);
    if (distance > -kSlack) {
      continue;
    }
    ++overlaps;
    const Manifold manifold = scene.collide();
    ASSERT_GT(manifold.count, 0U);
    expect_well_formed(manifold);
    EXPECT_NEAR(deepest(manifold), distance,
                kSlack - 0.05 * distance + scene.facet_error(distance));
    EXPECT_NEAR(gap_along(a, b, to_position(manifold.normal)), distance,
                kSlack + scene.facet_error(distance));
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
      const auto& [position, separation, feature] = manifold.points[i];
      const Vec3 half = manifold.normal * (separation / 2);
      const double tolerance = 2 * kSlack + 0.15 * abs(separation) + scene.facet_error(distance);
      // Under the raised end of a tilted capsule, the point is inside it by r (1 - cos tilt).
      const double inside = tolerance - min(separation, 0.0F) + 0.03 * max(a.radius, b.radius);
      EXPECT_GT(signed_distance(a, position - half), -inside);
      EXPECT_GT(signed_distance(b, position + half), -inside);
      EXPECT_LT(signed_distance(a, position - half), tolerance);
      EXPECT_LT(signed_distance(b, position + half), tolerance);
    }
  }
  EXPECT_GT(overlaps, 250);
}

TEST_P(Pair, ShapesApartAreNeverReportedCloserThanTheyAre) {
  int near = 0;
  int found = 0;
  for (int trial = 0; trial < 300 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const Scene scene = scene_with_gap(dice_.between(0, 2 * kMargin));
    const double distance = signed_distance(scene.solid_a(), scene.solid_b());
    const Manifold manifold = scene.collide();
    near += distance < kMargin ? 1 : 0;
    if (manifold.count > 0) {
      ++found;
      expect_well_formed(manifold);
      EXPECT_GT(deepest(manifold), distance - kSlack);
    }
  }
  // Corners that pass each other are found only once they overlap.
  EXPECT_GT(found, near * 85 / 100);
}

TEST_P(Pair, DeepOverlapsAndCoincidentCentresLeaveByTheShortestWay) {
  for (int trial = 0; trial < 300 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    Scene scene{dice_.convex(std::get<0>(GetParam())), dice_.convex(std::get<1>(GetParam()))};
    scene.pose = {dice_.in_cube(trial % 3 == 0 ? 0 : 0.1F),
                  trial % 2 == 0 ? dice_.rotation() : dice_.resting_rotation()};
    const Solid a = scene.solid_a();
    const Solid b = scene.solid_b();
    if (signed_distance(a, b) > -kSlack) {
      continue;  // a hull need not hold its origin
    }
    const Manifold manifold = scene.collide();
    ASSERT_GT(manifold.count, 0U);
    expect_well_formed(manifold);
    EXPECT_LT(deepest(manifold), 0);
    EXPECT_NEAR(gap_along(a, b, to_position(manifold.normal)), signed_distance(a, b),
                2 * kSlack + scene.facet_error(-1));
  }
}

bool same(const Manifold& a, const Manifold& b) {
  bool equal = a.count == b.count && (a.count == 0 || a.normal == b.normal);
  for (std::uint32_t i = 0; equal && i < a.count; ++i) {
    equal = a.points[i].position == b.points[i].position &&
            a.points[i].separation == b.points[i].separation &&
            a.points[i].feature == b.points[i].feature;
  }
  return equal;
}

TEST_P(Pair, NoHintChangesAResult) {
  for (int trial = 0; trial < 200; ++trial) {
    const Scene scene = scene_with_gap(kMargin + dice_.between(-0.005F, 0.012F));
    const Manifold cold = scene.collide();
    SeparationHint earlier;
    Manifold ignored;
    collide(scene.a, scene.b, {scene.pose.position * 1.01F, scene.pose.rotation}, kMargin, earlier,
            ignored);
    ASSERT_TRUE(same(cold, scene.collide(earlier.axis))) << "trial " << trial;
    for (std::uint32_t axis = 1; axis < 40; ++axis) {
      const std::uint32_t hint = axis < 20 ? axis : dice_.below(0xFFFFFFFFU);
      ASSERT_TRUE(same(cold, scene.collide(hint))) << "trial " << trial << ", hint " << hint;
    }
  }
}

const auto kPairKinds = testing::Values(ShapeKind::Sphere, ShapeKind::Capsule, ShapeKind::Box,
                                        ShapeKind::Cylinder, ShapeKind::Hull);

std::string pair_name(const testing::TestParamInfo<Pair::ParamType>& info) {
  const std::array<std::string, 5> names{"Sphere", "Capsule", "Box", "Cylinder", "Hull"};
  return names.at(static_cast<std::size_t>(std::get<0>(info.param))) +
         names.at(static_cast<std::size_t>(std::get<1>(info.param)));
}

INSTANTIATE_TEST_SUITE_P(Manifold, Pair, testing::Combine(kPairKinds, kPairKinds), pair_name);

}  // namespace
}  // namespace retick::test
