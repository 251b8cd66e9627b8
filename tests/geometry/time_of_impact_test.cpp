// Fast shapes are stopped in time, and sliding ones are left alone.
#include "sim/collision/time_of_impact.hpp"

#include <gtest/gtest.h>

#include "sim/collision/shape_queries.hpp"
#include "sim/math/trig.hpp"
#include "tests/geometry/fixtures.hpp"
#include "tests/geometry/lone_body.hpp"

namespace retick::test {
namespace {

using detail::Collider;
using detail::ShapeKind;
using detail::ShapeSweep;

ShapeSweep tumbling(const Vec3& from, const Vec3& to, float most_turn, Dice& dice) {
  const Quat start = dice.rotation();
  const Vec3 axis = dice.direction();
  const Quat end = from_axis_angle(axis, dice.between(0, most_turn)) * start;
  return {{from, start}, {to, end}, dice.in_cube(0.1F)};
}

TEST(TimeOfImpact, TumblingShapesStopJustShortAndNeverSinkBefore) {
  Dice dice(1);
  const Mesh mesh = mesh_of(Terrain(4, 0.6F, 0.3F, dice).triangles);
  int hits = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    SCOPED_TRACE(trial);
    const Collider target = trial % 4 == 0 ? *detail::to_collider(mesh) : dice.any_convex();
    const Collider shape = dice.any_convex();
    const ShapeSweep still = trial % 3 == 0 ? ShapeSweep{} : tumbling({}, dice.in_cube(1), 1, dice);
    const Vec3 line = dice.direction() * 7;
    const ShapeSweep fast = tumbling(line, dice.in_cube(2) - line * 0.3F, 2.5F, dice);
    const auto impact = time_of_impact(target, still, shape, fast);

    // Checked against the static query, which has an oracle of its own. A ball at the centre
    // shows a pass through; the whole shape may graze.
    const auto relative = [&](float t) { return inverse(pose_at(still, t)) * pose_at(fast, t); };
    const Vec3 centre = mass_properties(shape).centre;
    for (int step = 0; step <= 60; ++step) {
      const Transform pose =
          relative((impact ? impact->fraction : 1) * static_cast<float>(step) / 60);
      ASSERT_FALSE(closest_point(target, pose * centre, 0.74F * inner_radius(shape)));
      if (!is_surface(target.kind) && step % 10 == 0) {
        const Solid solid = solid_of(shape, pose);
        ASSERT_TRUE(!shapes_overlap(target, shape, pose) ||
                    signed_distance(solid_of(target), solid) > -0.25 * inner_radius(shape) - 0.005);
      }
    }
    if (impact) {
      ++hits;
      EXPECT_LT(shape_distance(target, shape, relative(impact->fraction), 100)->distance, 0.0021F);
      EXPECT_FALSE(time_of_impact(target, still, shape, fast, impact->fraction * 0.9F));
    }
  }
  EXPECT_GT(hits, 500);
}

TEST(TimeOfImpact, P3AFastBoxNeverPassesATiltedTriangle) {
  const Quat tilt = from_axis_angle({0, 0, 1}, static_cast<float>(25 * kPi / 180));
  const Mesh mesh = mesh_of({{rotate(tilt, {-10, 0, -5.77F}), rotate(tilt, {0, 0, 11.55F}),
                              rotate(tilt, {10, 0, -5.77F})}});
  const Vec3 normal = rotate(tilt, {0, 1, 0});
  for (int i = 0; i < 20; ++i) {
    LoneBody box{*detail::to_collider(mesh),
                 {ShapeKind::Box, {0.15F, 0.15F, 0.15F}},
                 {0, 5 + 0.075F * static_cast<float>(i), 0},
                 {},
                 {0, -90, 0}};
    for (int tick = 0; tick < 12; ++tick) {
      box.step();
      ASSERT_GT(dot(box.centre, normal), 0.05F) << "height " << i << ", tick " << tick;
    }
    EXPECT_GT(box.velocity.y, -45);
  }
}

TEST(TimeOfImpact, ATinyFastBallStopsAtAThinWallThatIsFixedOrComing) {
  const Collider wall{ShapeKind::Box, {0.012F, 2, 2}};
  const Collider ball{ShapeKind::Sphere, {0.005F, 0, 0}};
  for (const float wall_travel : {0.0F, -0.5F}) {
    for (int i = 0; i < 200; ++i) {
      const float start = -0.017F - 0.0048F * static_cast<float>(i);
      const auto impact = time_of_impact(wall, {{}, {{wall_travel, 0, 0}}}, ball,
                                         {{{start, 0, 0}}, {{start + 1, 0.1F, 0}}});
      ASSERT_TRUE(impact) << i;
      const float gap = (wall_travel - 1) * impact->fraction - start - 0.017F;
      EXPECT_NEAR(gap, 0, i == 0 ? 0.003F : 0.00051F) << i;
      EXPECT_EQ(impact->normal, (Vec3{-1, 0, 0}));
    }
  }
}

TEST(TimeOfImpact, SlidingAndRollingAlongAFloorIsNotAnImpact) {
  Dice dice(2);
  const Mesh mesh = mesh_of(Terrain(16, 0.5F, 0, dice).triangles);
  const Collider next_slab{ShapeKind::Box, {1, 1, 8}};
  const Transform slab_pose{{5, -1, 0}};
  for (int trial = 0; trial < 100; ++trial) {
    const Collider shape = dice.any_convex();
    const float height = -rotated_bounds(shape, {}).low.y - 0.001F;
    const Vec3 axis = shape.kind == ShapeKind::Sphere ? Vec3{0, 0, -1} : Vec3{0, 1, 0};
    const ShapeSweep slide{{{2, height, 3}}, {{5, height, 4}, from_axis_angle(axis, 0.7F)}};
    EXPECT_FALSE(time_of_impact(*detail::to_collider(mesh), {}, shape, slide)) << trial;
    EXPECT_FALSE(time_of_impact(next_slab, {slab_pose, slab_pose}, shape, slide)) << trial;
  }
}

}  // namespace
}  // namespace retick::test
