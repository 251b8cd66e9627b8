// How far chains stretch, and what substeps do about it.
#include <gtest/gtest.h>

#include <cstdio>

#include "tests/joints/rig.hpp"

namespace retick::catalogue {
namespace {

constexpr int kLinks = 10;
constexpr double kLength = 0.5 * kLinks;

/// Hangs straight down from `top`. A `ratio` adds a weight of that many links, which asks for
/// `substeps` and is set swinging.
std::vector<JointId> hang_chain(World& world, const Position& top, float ratio = 0,
                                std::uint32_t substeps = 0) {
  std::vector<JointId> joints;
  JointDef def{.a = add_post(world), .type = SphericalJoint{}, .anchor = top};
  for (int link = 0; link < kLinks; ++link) {
    def.b =
        add(world, {.position = def.anchor - Position{0, 0.25, 0}, .shape = Capsule{0.05F, 0.2F}});
    joints.push_back(join(world, def));
    def.a = def.b;
    def.anchor.y -= 0.5;
  }
  if (ratio != 0) {
    def.b = add(world, {.position = def.anchor - Position{0, 0.5, 0},
                        .velocity = {1, 0, 0},
                        .shape = Sphere{},
                        .options = {.substeps = substeps},
                        .mass = {.mass = ratio * world.mass(def.a)->mass}});
    joints.push_back(join(world, def));
  }
  return joints;
}

/// The largest sum of the joints' gaps over the ticks.
double stretch(World& world, const std::vector<JointId>& joints, int ticks) {
  double worst = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    double sum = 0;
    for (const JointId joint : joints) {
      sum += length(world.joint_state(joint)->offset);
    }
    worst = std::max(worst, sum);
  }
  return worst;
}

TEST(Chain, StretchesUnderEightMillimetresAtFourSubstepsAndTwoAtEight) {
  for (const auto& [substeps, most] : {std::pair{4U, 0.008}, {8U, 0.002}}) {
    World world = make_world({.substeps = substeps, .sleep = false});
    const std::vector<JointId> joints = hang_chain(world, {});
    const double at_first = stretch(world, joints, 120);
    const double settled = stretch(world, joints, 60);
    std::printf("%u substeps: %.2f mm, and %.2f mm as it is let go\n", substeps, 1e3 * settled,
                1e3 * at_first);
    EXPECT_LT(settled, most);
  }
}

TEST(Chain, HoldsAThousandTimesItsLinksMassAtThirtyTwoSubsteps) {
  World world = make_world();
  const double worst = stretch(world, hang_chain(world, {}, 1000, 32), 600);
  std::printf("stretch %.2f%%\n", 100 * worst / kLength);
  EXPECT_LT(worst, 0.01 * kLength);
}

TEST(Chain, HoldsAsManyLinksAsTheSquareOfItsSubsteps) {
  for (const std::uint32_t substeps : {4U, 8U, 16U, 64U}) {
    World world = make_world();
    const auto ratio = static_cast<float>(substeps * substeps);
    EXPECT_LT(stretch(world, hang_chain(world, {}, ratio, substeps), 300), 0.01 * kLength)
        << substeps;
  }
}

TEST(Substeps, OfOneBodyServeItsIslandAndNoOther) {
  World mixed = make_world();
  World fine = make_world({.substeps = 16});
  World coarse = make_world();
  std::vector<JointId> crane;
  std::vector<JointId> other;
  for (World* world : {&mixed, &fine, &coarse}) {
    crane = hang_chain(*world, {}, 20, world == &mixed ? 16 : 0);
    other = hang_chain(*world, {20, 0, 0}, 20);
    run(*world, 30);
  }
  const auto gap = [](const World& world, JointId id) { return world.joint_state(id)->offset; };
  EXPECT_EQ(gap(mixed, crane[0]), gap(fine, crane[0]));
  EXPECT_EQ(gap(mixed, other[0]), gap(coarse, other[0]));
  EXPECT_LT(length(gap(mixed, crane[0])), length(gap(mixed, other[0])) / 8);
}

TEST(Substeps, CanChangeUnderARestingStackWithoutShakingIt) {
  World world = make_world({.sleep = false});
  add(world, ground());
  const std::vector<BodyId> stack = add_stack(world, {}, 5);
  run(world, 120);
  for (const std::uint32_t substeps : {64U, 0U}) {
    world.set_options(stack[0], {.substeps = substeps}).expect();
    for (int tick = 0; tick < 30; ++tick) {
      world.step();
      ASSERT_LT(length(state(world, stack.back()).velocity), 0.02) << substeps << ", " << tick;
    }
  }
}

}  // namespace
}  // namespace retick::catalogue
