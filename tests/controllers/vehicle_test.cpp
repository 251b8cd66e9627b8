// Scripted drives, against closed forms where there are any.
#include <algorithm>

#include "tests/controllers/rig.hpp"

namespace retick::catalogue {
namespace {

double sag(double hertz) { return kGravity / std::pow(2 * std::numbers::pi * hertz, 2); }

VehicleDef rolling_at(float speed, const VehicleOptions& options = {}) {
  return {.position = {0, 0.64, 0}, .velocity = {0, 0, -speed}, .options = options};
}

double tilt_of(const BodyState& body) {
  return std::acos(std::min(rotate(body.rotation, {0, 1, 0}).y, 1.0F));
}

TEST(Vehicle, RidesAtTheHeightOfItsSpringsWhateverItWeighs) {
  for (const auto& [mass, hertz] : {std::pair{1200.0F, 1.5F}, {40.0F, 1.0F}, {3e4F, 8.0F}}) {
    Drive drive({.position = {0, 1, 0}, .mass = mass, .options = {.suspension_hertz = hertz}});
    drive.world.set_settings({.sleep_delay = 3}).expect();
    drive.go(400);
    EXPECT_NEAR(drive.body().position.y, 0.1 + 0.3 + 0.35 - sag(hertz), 1e-4) << mass;
    EXPECT_FALSE(drive.body().awake);
    for (const WheelState& wheel : drive.wheels()) {
      EXPECT_NEAR(wheel.load, mass * kGravity / 4, mass * 0.02);
      EXPECT_NEAR(drive.body().position.y + wheel.position.y, 0.35, 0.001);
    }
  }
}

TEST(Vehicle, StopsInTheDistanceThatItsBrakesOrItsTyresAllow) {
  struct Case {
    float braking, friction;
    double slowing;
  };
  // On ice, tyres of grip 1 get a sixth of it.
  for (const auto& [braking, friction, slowing] :
       {Case{10, 0.6F, 10}, Case{4, 0.6F, 4}, Case{30, 0.1F, kGravity / 6}}) {
    BodyDef road = ground({}, 2000);
    road.material.friction = friction;
    VehicleDef def = rolling_at(25, {.braking = braking, .grip = friction < 0.6F ? 1 : 1.2F});
    def.wheels = car_wheels();
    def.wheels[2].grip = def.wheels[3].grip = 1;
    Drive drive(def, road);
    drive.go(1200, {.brake = 1});
    const double expected = 25 * 25 / (2 * slowing);
    EXPECT_NEAR(-drive.body().position.z, expected, 0.01 * expected) << braking;
    EXPECT_NEAR(drive.body().position.x, 0, 0.05);
  }
}

TEST(Vehicle, GathersSpeedAsItsCurveSaysAndReverses) {
  Drive drive;
  drive.go(240, {.throttle = 1});
  EXPECT_NEAR(drive.now().speed, 40 * std::tanh(8.0 * 4 / 40), 0.2);
  EXPECT_NEAR(drive.wheels()[0].spin * 0.35, drive.now().speed, 0.05);
  EXPECT_NEAR(drive.body().position.x, 0, 0.05);
  drive.go(900, {.throttle = -1});
  EXPECT_NEAR(drive.now().speed, -12, 0.1);
}

TEST(Vehicle, TurnsRightOnTheCircleOfItsWheelbase) {
  Drive drive(rolling_at(3, {.coasting = 0}));
  drive.go(120, {.steering = 1});
  EXPECT_NEAR(drive.now().speed / -drive.body().angular_velocity.y, 2.7 / std::tan(0.6), 0.1);
}

TEST(Vehicle, CornersHardAndSwervesAtAnySpeedWithoutRollingOrSpinning) {
  for (const float speed : {10.0F, 15.0F, 25.0F, 39.0F}) {
    for (const VehicleInput& pedals : {VehicleInput{}, {.throttle = 1}, {.brake = 0.5F}}) {
      Drive drive(rolling_at(speed));
      double hardest = 0;
      for (int i = 0; i < 360; ++i) {
        const Vec3 before = drive.body().velocity;
        VehicleInput input = pedals;
        input.steering = i < 180 || i / 40 % 2 == 0 ? 1 : -1;
        drive.go(1, input);
        const BodyState body = drive.body();
        hardest = std::max<double>(hardest, unrotate(body.rotation, body.velocity - before).x * 60);
        SCOPED_TRACE(testing::Message() << speed << " " << pedals.throttle << " " << pedals.brake);
        ASSERT_EQ(drive.now().wheels_on_ground, 4U);
        ASSERT_LT(tilt_of(body), 6 * kDegree);
        ASSERT_LT(abs(drive.now().drift), 22 * kDegree) << i;
      }
      EXPECT_GT(hardest, 0.8 * kGravity) << speed;
    }
  }
}

TEST(Vehicle, DriftsWithTheHandbrakeAndIsCaughtByCountersteering) {
  Drive gripping(rolling_at(20));
  gripping.go(40, {.steering = 1});
  EXPECT_LT(abs(gripping.now().drift), 6 * kDegree);

  Drive drive(rolling_at(20));
  drive.go(40, {.steering = 1, .handbrake = 1});
  EXPECT_LT(drive.now().drift, -20 * kDegree);
  EXPECT_GT(drive.wheels()[2].skid, 10);
  EXPECT_EQ(drive.wheels()[2].spin, 0);
  for (int i = 0; i < 120; ++i) {
    drive.go(1, {.throttle = 0.7F, .steering = 3 * drive.now().drift});
    ASSERT_GT(drive.now().speed, 3) << "it spun";
  }
  EXPECT_LT(abs(drive.now().drift), 2 * kDegree);
}

TEST(Vehicle, HoldsALongDriftAtItsLimitAndSpinsWithoutOne) {
  for (const float limit : {0.6F, 3.0F}) {
    Drive drive(rolling_at(30, {.max_drift = limit}));
    drive.go(90, {.throttle = 1, .steering = 1, .handbrake = 1});
    EXPECT_EQ(drive.now().speed > 10 && abs(drive.now().drift + 0.6F) < 0.05F, limit < 1);
  }
}

TEST(Vehicle, HoldsStillOnASlopeWhicheverWayItFaces) {
  for (const float facing : {0.0F, 0.8F, 1.57F, -1.57F}) {
    for (const VehicleInput& input : {VehicleInput{.brake = 1}, {.handbrake = 1}, {}}) {
      const BodyDef slope = ramp({}, 20);
      Drive drive({.position = to_position(rotate(slope.rotation, {0, 0.65F, 0})),
                   .rotation = slope.rotation * from_axis_angle({0, 1, 0}, facing),
                   .options = {.hold_speed = input == VehicleInput{} ? 0.5F : 0}},
                  slope);
      drive.world.set_settings({.sleep = false}).expect();
      drive.go(180, input);
      const Position rest = drive.body().position;
      drive.go(600, input);
      EXPECT_LT(length(drive.body().position - rest), 0.001) << facing << " " << input.handbrake;
    }
  }
}

TEST(Vehicle, RollsAwayWhenTheBrakeIsLetGoIfItDoesNotHoldItself) {
  const BodyDef slope = ramp({}, 10, 100);
  Drive drive({.position = {0, 0.7, 0},
               .rotation = slope.rotation * from_axis_angle({0, 1, 0}, 1.5707964F),
               .options = {.coasting = 0, .hold_speed = 0}},
              slope);
  drive.go(200, {.brake = 1});
  ASSERT_FALSE(drive.body().awake);
  drive.go(120);
  EXPECT_NEAR(drive.now().speed, 2 * kGravity * std::sin(10 * kDegree), 0.05);
}

TEST(Vehicle, LandsAJumpAndRidesOverAKerb) {
  Drive drive({.position = {0, 4, 0}, .velocity = {0, 0, -12}});
  add(drive.world, slab({0, 0, -60}, {20, 0.15F, 30}));
  for (int i = 0; i < 240; ++i) {
    drive.go(1, {.throttle = 0.1F});
    ASSERT_GT(drive.body().position.y, 0.4);
    ASSERT_LT(tilt_of(drive.body()), 10 * kDegree);
  }
  EXPECT_NEAR(drive.body().position.y, 0.79, 0.01);
  EXPECT_GT(drive.now().speed, 12);
}

TEST(Vehicle, WakesWhenItsGroundMovesOrGoes) {
  Drive drive({.position = {0, 0.64, 0}}, platform({0, -1, 0}, {5, 1, 5}, {}));
  drive.go(120);
  ASSERT_FALSE(drive.body().awake);
  drive.world.set_velocity(drive.road, {0.3F, 0, 0.3F}, {}).expect();
  drive.go(300);
  EXPECT_NEAR(drive.body().position.x, 1.5, 0.02);
  EXPECT_NEAR(drive.body().position.z, 1.5, 0.02);
  drive.world.set_velocity(drive.road, {}, {}).expect();
  drive.go(200);
  ASSERT_FALSE(drive.body().awake);
  drive.world.destroy_body(drive.road).expect();
  drive.go(60);
  EXPECT_LT(drive.body().position.y, -4);
}

TEST(Vehicle, WeighsOnDynamicGroundAndSleepsWithIt) {
  Drive drive({.position = {0, 1.2, 0}});
  const BodyId raft = add(
      drive.world, {.position = {0, 0.25, 0}, .shape = Box{{2, 0.25F, 3}}, .mass = {.mass = 2000}});
  drive.go(300);
  EXPECT_EQ(count_awake(drive.world, {raft, drive.car}), 0);
  std::vector<Contact> contacts;
  drive.world.contacts(raft, contacts).expect();
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_NEAR(contacts[0].impulse / kTickSeconds, 3200 * kGravity, 300);
}

TEST(Vehicle, GainsNoForceWhileACulledStepLeavesItOut) {
  Drive drive;
  for (int i = 0; i < 20; ++i) {
    drive.world.step({.focus = Focus{{500, 0, 0}, 1}}).expect();
  }
  drive.go(1);
  EXPECT_LT(length(drive.body().velocity), 0.05);
}

}  // namespace
}  // namespace retick::catalogue
