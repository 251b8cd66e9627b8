// A character against scenery that stands still, with case P4.
#include "tests/conformance/shared_model.hpp"
#include "tests/controllers/rig.hpp"

namespace retick::catalogue {
namespace {

/// Case P4: the default character, at a stroll and at a run.
class StepsAndSlopes : public testing::TestWithParam<float> {
 protected:
  /// For long enough to cover the distance if nothing is in the way, and half a second more.
  void walk(double distance) {
    for (int i = 0; i < 30 + 60 * distance / GetParam(); ++i) {
      walk_.go(1, {.velocity = {GetParam(), 0, 0}});
      ASSERT_TRUE(walk_.now().ground) << "at x = " << walk_.feet().x;
      highest_ = std::max(highest_, walk_.feet().y);
    }
  }

  void expect_stopped_at(double x) {
    EXPECT_NEAR(walk_.feet().x, x, 0.002);
    EXPECT_LT(highest_, 0.002);
    const Position stopped = walk_.feet();
    walk(1);
    EXPECT_LT(length(walk_.feet() - stopped), 1e-4);
  }

  /// The file's stairs rise along +x, by 0.5 m and then four times by 0.375 m.
  bool add_stairs_obj(float size) {
    std::optional<Model> obj = shared_model("stairs");
    if (obj) {
      for (Vec3& vertex : obj->vertices) {
        vertex = (vertex + Vec3{1.423823F, -0.037575F, 0}) * size + Vec3{1, 0, 0};
      }
      const Mesh mesh = *Mesh::from_triangles({.vertices = obj->vertices, .indices = obj->indices});
      add(walk_.world, {.type = BodyType::Static, .shape = mesh});
      // A landing, level with the top step.
      add(walk_.world, slab({1 + 2.847646 * size + 10, 1.875 * size - 0.5, 0}, {10, 0.5F, 1}));
    }
    return obj.has_value();
  }

  Walk walk_;
  double highest_ = 0;
};

INSTANTIATE_TEST_SUITE_P(P4, StepsAndSlopes, testing::Values(0.5F, 5.0F),
                         [](const auto& test) { return test.param < 1 ? "Slowly" : "Quickly"; });

TEST_P(StepsAndSlopes, ClimbsEightStairsAtFullSpeedAndComesDownOnItsFeet) {
  for (int i = 0; i < 8; ++i) {
    add(walk_.world, slab({11 + 0.3 * i, 0.1 + 0.2 * i, 0}, {10, 0.1F, 2}));
  }
  walk(4);
  EXPECT_NEAR(walk_.feet().y, 1.6, 0.002);
  EXPECT_GT(walk_.feet().x, 4);
  while (walk_.feet().x > 0 && walk_.world.tick() < 2000) {
    walk_.go(1, {.velocity = {-GetParam(), 0, 0}});
    ASSERT_TRUE(walk_.now().ground) << "at x = " << walk_.feet().x;
  }
  EXPECT_NEAR(walk_.feet().y, 0, 0.002);
}

TEST_P(StepsAndSlopes, IsStoppedByAHalfMetreLedge) {
  add(walk_.world, slab({11, 0.25, 0}, {10, 0.25F, 2}));
  walk(3);
  expect_stopped_at(0.7);
}

TEST_P(StepsAndSlopes, ClimbsA35DegreeRampAndIdlesOnIt) {
  add(walk_.world, ramp({1, 0, 0}, 35));
  walk(3);
  walk_.go(10);
  const Position rest = walk_.feet();
  EXPECT_GT(rest.x, 3);
  // A ball on a slope has its lowest point r (sec - 1) above it.
  EXPECT_NEAR(rest.y, (rest.x - 1) * std::tan(35 * kDegree) + 0.3 / std::cos(35 * kDegree) - 0.3,
              0.002);
  walk_.go(300);
  EXPECT_EQ(walk_.feet(), rest);
  EXPECT_NEAR(walk_.now().ground->normal.y, std::cos(35 * kDegree), 1e-3);
}

TEST_P(StepsAndSlopes, IsStoppedByA55DegreeRamp) {
  add(walk_.world, ramp({1, 0, 0}, 55));
  walk(3);
  expect_stopped_at(1 - 0.3 * std::tan(27.5 * kDegree));
}

TEST_P(StepsAndSlopes, ClimbsStairsObjScaledToRisersOf20Centimetres) {
  if (!add_stairs_obj(0.2F / 0.375F)) {
    GTEST_SKIP() << "the shared data is absent";
  }
  walk(4);
  EXPECT_NEAR(walk_.feet().y, 1, 0.002);
  EXPECT_GT(walk_.feet().x, 4);
}

TEST_P(StepsAndSlopes, ClimbsStairsObjAtFullSizeOnlyWithAHigherStepLimit) {
  if (!add_stairs_obj(1)) {
    GTEST_SKIP() << "the shared data is absent";
  }
  walk(3);
  expect_stopped_at(0.7);
  set_character_options(walk_.world, walk_.hero, {.step_height = 0.38F}).expect();
  walk(4);
  EXPECT_NEAR(walk_.feet().y, 1.875, 0.002);
}

TEST_P(StepsAndSlopes, ClimbsAKerbWithASteepFace) {
  const std::array<Vec3, 8> corners{{{1, 0, -2},
                                     {1, 0, 2},
                                     {1.15F, 0.3F, -2},
                                     {1.15F, 0.3F, 2},
                                     {20, 0, -2},
                                     {20, 0, 2},
                                     {20, 0.3F, -2},
                                     {20, 0.3F, 2}}};
  add(walk_.world, {.type = BodyType::Static, .shape = *Hull::from_points(corners)});
  walk(3);
  EXPECT_NEAR(walk_.feet().y, 0.3, 0.002);
}

TEST_P(StepsAndSlopes, StepsOverAThresholdUnderALowLintel) {
  add(walk_.world, slab({1.1, 0.06, 0}, {0.1F, 0.06F, 2}));
  add(walk_.world, slab({1.1, 2.5, 0}, {0.1F, 0.5F, 2}));
  walk(3);
  EXPECT_GT(walk_.feet().x, 2.5);
}

TEST(Walking, SlidesAlongAWallAtThePartOfItsSpeedThatLiesAlongIt) {
  Walk walk;
  add(walk.world, wall({1, 0, 0}));
  walk.go(60, {.velocity = {4, 0, 3}});
  const Position from = walk.feet();
  walk.go(60, {.velocity = {4, 0, 3}});
  EXPECT_NEAR(walk.feet().z - from.z, 3, 0.01);
  EXPECT_NEAR(walk.feet().x, 0.7, 0.001);
}

TEST(Walking, ComesToRestInACornerOfAnyAngle) {
  for (const double half : {10, 30, 45, 70, 85}) {
    Walk walk;
    add(walk.world, wall({3, 0, 0}, 90 - half));
    add(walk.world, wall({3, 0, 0}, half - 90));
    const CharacterInput input{.velocity = {5, 0, 0.2F}};
    walk.go(120, input);
    const Position rest = walk.feet();
    EXPECT_NEAR(rest.x, 3 - 0.3 / std::sin(half * kDegree), 0.005) << half;
    for (int i = 0; i < 60; ++i) {
      walk.go(1, input);
      ASSERT_LT(length(walk.feet() - rest), 1e-4) << half;
    }
    walk.go(30, {.velocity = {-5, 0, 0}});
    EXPECT_LT(walk.feet().x, rest.x - 2) << half;
  }
}

TEST(Walking, CrossesSeamsAndKeepsItsSpeedFarFromTheOrigin) {
  constexpr Position kSite{30'000, 0, -30'000};
  Walk walk({.position = kSite}, false);
  for (int i = 0; i < 14; ++i) {
    add(walk.world, slab(kSite + Position{1.0 * i, -0.5, 0}, {0.5F, 0.5F, 0.5F}));
  }
  walk.go(20, {.velocity = {4, 0, 0}});
  for (int i = 0; i < 150; ++i) {
    const Position from = walk.feet();
    walk.go(1, {.velocity = {4, 0, 0}});
    ASSERT_LT(length(walk.feet() - from - Position{4.0 / 60, 0, 0}), 1e-5);
  }
}

TEST(Walking, KeepsToADownhillButFallsOffACliff) {
  Walk walk({.position = {0, 0.1, 0}}, false);
  add(walk.world, ramp({}, 40, 10));
  walk.go(20);
  while (walk.feet().x > -7.5) {
    walk.go(1, {.velocity = {-8, 0, 0}});
    ASSERT_TRUE(walk.now().ground);
  }
  walk.go(30, {.velocity = {-8, 0, 0}});
  EXPECT_FALSE(walk.now().ground);
  EXPECT_GT(walk.now().air_time, 0.3F);
}

TEST(Walking, SlidesDownASteepSlopeAndCannotJumpUpIt) {
  Walk walk({.position = {2, 3.2, 0}});
  add(walk.world, ramp({}, 55));
  for (int i = 0; i < 600; ++i) {
    walk.go(1, {.velocity = {5, 0, 0}, .jump = true});
    ASSERT_TRUE(i < 200 || walk.feet().y < 1.3) << i;
  }
}

TEST(Walking, StandsBetweenTwoSteepSlopesAndCanJump) {
  Walk walk({.position = {0.2, 2, 0}}, false);
  add(walk.world, ramp({}, 60));
  add(walk.world, ramp({}, -60));
  walk.go(90);
  ASSERT_TRUE(walk.now().ground);
  EXPECT_NEAR(walk.feet().y, 0.3, 0.003);
  walk.go(15, {.jump = true});
  EXPECT_GT(walk.feet().y, 1);
}

TEST(Walking, StopsWhereARampMeetsACeiling) {
  Walk walk;
  add(walk.world, ramp({1, 0, 0}, 20));
  add(walk.world, slab({0, 3, 0}, {20, 0.5F, 20}));
  walk.go(120, {.velocity = {5, 0, 0}});
  EXPECT_NEAR(walk.feet().y, 0.7, 0.003);
  walk.go(60, {.velocity = {3, 0, 3}});
  EXPECT_GT(walk.feet().z, 2.5);
}

TEST(Walking, NeverPassesAThinWallHoweverFast) {
  Walk walk({.options = {.acceleration = 1e6F}});
  add(walk.world, slab({20, 0, 0}, {0.005F, 5, 5}));
  walk.go(30, {.velocity = {400, 0, 0}});
  EXPECT_NEAR(walk.feet().x, 19.695, 0.002);
}

TEST(Walking, ClimbsOutOfWhatItWasMadeIn) {
  Walk walk({.position = {0, -0.7, 0}});
  walk.go(10);
  EXPECT_NEAR(walk.feet().y, 0, 0.002);
  EXPECT_TRUE(walk.now().ground);
}

TEST(Walking, TakesUpFromItsOwnRotation) {
  Walk walk({.position = {0, 0, 1}, .rotation = from_axis_angle({1, 0, 0}, 1.5707964F)}, false);
  walk.world.set_settings({.gravity = {0, 0, -9.81F}}).expect();
  add(walk.world, slab({0, 0, -1}, {20, 20, 1}));
  add(walk.world, slab({0, 12, 0}, {20, 10, 0.3F}));
  walk.go(120, {.velocity = {0, 3, 0}});
  EXPECT_NEAR(walk.feet().z, 0.3, 0.002);
  EXPECT_GT(walk.feet().y, 5);
}

}  // namespace
}  // namespace retick::catalogue
