// Poses between ticks, against motion at a constant velocity.
#include "client-wasm/module/pose_track.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace retick::abi {
namespace {

/// One body that moves 1 m and turns 0.1 rad about y in each tick.
class Drifting : public testing::Test {
 protected:
  World world_ = *World::create({.settings = {.gravity = {}}});
  BodyId body_ = *world_.create_body(
      {.velocity = {60, 0, 0}, .angular_velocity = {0, 6, 0}, .shape = Sphere{}});
  PoseTrack track_;
};

TEST_F(Drifting, AQuarterOfTheWayIsAQuarterOfTheMoveAndOfTheTurn) {
  track_.remember(world_);
  world_.step();
  const Poses& poses = track_.blend(world_, 0.25F, {});
  EXPECT_NEAR(poses.positions[0], 0.25, 1e-5);
  EXPECT_NEAR(poses.rotations[1], std::sin(0.025 / 2), 1e-4);
}

TEST_F(Drifting, ANegatedQuaternionIsNoTurn) {
  world_.set_velocity(body_, {}, {}).expect();
  track_.remember(world_);
  world_.set_pose(body_, {}, {0, 0, 0, -1}).expect();
  world_.step();
  EXPECT_NEAR(std::abs(track_.blend(world_, 0.5F, {}).rotations[3]), 1, 1e-6);
}

TEST_F(Drifting, ABodyThatWasPlacedDoesNotStreakThere) {
  track_.remember(world_);
  world_.set_pose(body_, {0, 40, 0}, {}).expect();
  world_.step();
  EXPECT_EQ(track_.blend(world_, 0.5F, {}).positions[1], 40);
}

TEST_F(Drifting, ACorrectionIsEasedOutByTheShareThatIsAskedFor) {
  track_.blend(world_, 1, {});
  world_.set_pose(body_, {0, 0.4, 0}, {}).expect();
  track_.correct(world_);
  for (const double drawn : {0.2, 0.3, 0.35}) {
    EXPECT_NEAR(track_.blend(world_, 1, {}, 0.5F).positions[1], drawn, 1e-6);
  }
  EXPECT_EQ(track_.blend(world_, 1, {}, 0).positions[1], 0.4);
}

TEST_F(Drifting, AnOlderTickIsNotBlendedWith) {
  track_.remember(world_);
  world_.step();
  world_.step();
  EXPECT_NEAR(track_.blend(world_, 0, {}).positions[0], 2, 1e-5);
}

TEST_F(Drifting, NewBodiesAreListedAndFlaggedInIdOrderAndDeadOnesAreNot) {
  track_.remember(world_);
  world_.destroy_body(body_).expect();
  const BodyId theirs = *world_.create_body({.position = {0, 0, 7}, .by = Spawner{1}});
  const BodyId ours = *world_.create_body({.position = {0, 0, 5}});
  world_.step();
  const Poses& poses = track_.blend(world_, 0.5F, std::array{theirs});
  EXPECT_EQ(poses.ids,
            (std::vector{static_cast<double>(ours.value), static_cast<double>(theirs.value)}));
  EXPECT_EQ(poses.positions, (std::vector<double>{0, 0, 5, 0, 0, 7}));
  EXPECT_EQ(poses.solved_again, (std::vector<std::uint8_t>{0, 1}));
}

}  // namespace
}  // namespace retick::abi
