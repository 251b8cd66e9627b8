// Joints against the textbook.
#include <gtest/gtest.h>

#include <cstdio>

#include "sim/math/trig.hpp"
#include "tests/joints/rig.hpp"

namespace retick::catalogue {
namespace {

World awake_world() { return make_world({.sleep = false}); }

/// A ball of 5 cm radius, 1 m from the pivot.
class Pendulum : public Hung {
 public:
  Pendulum(double degrees, const JointType& type)
      : Hung(awake_world(), {.position = place(degrees), .shape = Sphere{0.05F}},
             {.type = type,
              .anchor_b = std::holds_alternative<DistanceJoint>(type) ? place(degrees) : Position{},
              .axis = kDepth}) {}

  /// For each kilogram, above that of hanging still.
  [[nodiscard]] double energy() const {
    const BodyState bob = state(world, body);
    return kGravity * (1 + bob.position.y / length(bob.position)) +
           length_squared(to_position(bob.velocity)) / 2 +
           0.4 * 0.05 * 0.05 * length_squared(to_position(bob.angular_velocity)) / 2;
  }

  /// The share lost in a swing there and back, over ten of them.
  double loss(double period) {
    const double before = energy();
    run(world, static_cast<int>(std::lround(10 * period / kTickSeconds)));
    return 1 - std::pow(energy() / before, 0.1);
  }

 private:
  static Position place(double degrees) {
    return {std::sin(degrees * kTurn / 360), -std::cos(degrees * kTurn / 360), 0};
  }
};

TEST(Pendulum, KeepsItsPeriodAndItsEnergyAtFiveDegrees) {
  const double swing = 5 * kTurn / 360;
  const double period = kTurn * std::sqrt(1 / kGravity) * (1 + swing * swing / 16);
  for (const JointType& type :
       {JointType{SphericalJoint{}}, {RevoluteJoint{}}, {DistanceJoint{}}}) {
    Pendulum timed(5, type);
    const double measured =
        period_of(timed.world, 1200, [&] { return state(timed.world, timed.body).position.x; });
    const double loss = Pendulum(5, type).loss(period);
    std::printf("period off by %.3f%%, loss %.4f%%\n", 100 * (measured / period - 1), 100 * loss);
    EXPECT_NEAR(measured, period, 0.005 * period);
    EXPECT_LT(std::abs(loss), 0.0005);
  }
}

TEST(Pendulum, KeepsItsEnergyAtSixtyDegrees) {
  const double loss = Pendulum(60, SphericalJoint{}).loss(2.15);
  std::printf("loss %.4f%%\n", 100 * loss);
  EXPECT_LT(std::abs(loss), 0.0005);
}

TEST(Spring, HasItsFrequencyOnEveryAxisWhateverTheMass) {
  const Spring spring{.hertz = 2, .damping_ratio = 0};
  const auto expect_two_hertz = [](const BodyDef& body, const JointDef& def, auto measure) {
    Hung rig(make_space(), body, def);
    const double period = period_of(rig.world, 150, [&] { return measure(rig.now()); });
    EXPECT_NEAR(period, 0.5, 0.005) << "joint type " << def.type.index();
  };
  for (const float density : {1.0F, 5000.0F}) {
    BodyDef pushed = bar();
    pushed.material.density = density;
    pushed.velocity = {0, 0.5F, 0};
    expect_two_hertz(pushed, {.type = PrismaticJoint{.spring = spring}, .axis = kUp},
                     [](const JointState& s) { return s.offset.x; });
    expect_two_hertz(pushed, {.type = RevoluteJoint{.spring = spring}, .axis = kDepth},
                     [](const JointState& s) { return s.angles.x; });
    expect_two_hertz(pushed, {.type = SphericalJoint{.drive = {2, 0}}},
                     [](const JointState& s) { return s.angles.z; });
    expect_two_hertz(pushed,
                     {.type = DistanceJoint{.spring = {2, 0, 1}},
                      .anchor = {0.5, 1, 0},
                      .anchor_b = pushed.position},
                     [](const JointState& s) { return length(s.offset) - 1; });
    pushed.angular_velocity = {0, 0, 1};
    expect_two_hertz(pushed, {.type = ParallelJoint{2, 0}},
                     [](const JointState& s) { return s.angles.z; });
  }
}

TEST(Spring, SagsByGravityOverItsFrequencySquared) {
  Hung rig(awake_world(), ball({}), {.type = WheelJoint{.suspension = {.hertz = 2}}, .axis = kUp});
  run(rig.world, 120);
  EXPECT_NEAR(rig.now().offset.x, -kGravity / (4 * kTurn * kTurn), 1e-4);
}

TEST(Motor, AcceleratesADoorAtItsTorqueLimitAndThenHoldsItsSpeed) {
  Hung rig(make_space(), bar(), {.type = RevoluteJoint{.motor = {3, 5}}, .axis = kUp});
  run(rig.world, 60);
  EXPECT_NEAR(rig.now().angular_velocity.x, 5 / kBarInertia, 0.01 * 5 / kBarInertia);
  EXPECT_NEAR(rig.now().torque.y, 5, 0.01);
  run(rig.world, 120);
  EXPECT_NEAR(rig.now().angular_velocity.x, 3, 1e-3);
}

TEST(Motor, HoldsALoadOnlyUpToItsLimit) {
  const auto weight = static_cast<float>(kBarMass * kGravity);
  for (const float share : {0.97F, 1.03F}) {
    Hung hinge(awake_world(), bar(),
               {.type = RevoluteJoint{.motor = {0, share * weight / 2}}, .axis = kDepth});
    Hung slider(awake_world(), bar(),
                {.type = PrismaticJoint{.motor = {0, share * weight}}, .axis = kUp});
    Hung socket(awake_world(), bar(), {.type = SphericalJoint{.friction = share * weight / 2}});
    for (Hung* rig : {&hinge, &slider, &socket}) {
      run(rig->world, 60);
      const double drop = -state(rig->world, rig->body).position.y;
      EXPECT_TRUE(share > 1 ? drop < 0.01 : drop > 0.05) << share << " drops " << drop;
    }
  }
}

TEST(Limits, StopEveryAxisAtBothEnds) {
  const Range range{-0.3F, 3.1F};
  for (const float speed : {-5.0F, 5.0F}) {
    const float end = speed < 0 ? range.low : range.high;
    const Motor motor{speed, 200};
    Hung hinge(make_space(), bar(), {.type = RevoluteJoint{range, motor}, .axis = kUp});
    Hung slider(make_space(), bar(), {.type = PrismaticJoint{range, motor}, .axis = kUp});
    run(hinge.world, 90);
    run(slider.world, 90);
    EXPECT_NEAR(hinge.now().angles.x, end, 2e-3);
    EXPECT_NEAR(slider.now().offset.x, end, 2e-3);
  }
}

TEST(Limits, KeepATumblingBarInItsConeAndItsTwist) {
  BodyDef tumbling = bar();
  tumbling.velocity = {0, 2, 3};
  tumbling.angular_velocity = {8, -6, 4};
  Hung rig(awake_world(), tumbling, {.type = SphericalJoint{0.7F, Range{-0.2F, 0.4F}}});
  double widest = 0;
  double twist = 0;
  for (int tick = 0; tick < 300; ++tick) {
    rig.world.step();
    const Vec3 along = rotate(state(rig.world, rig.body).rotation, Vec3{1, 0, 0});
    widest = std::max<double>(widest, std::acos(along.x));
    twist = std::max(twist, std::abs(rig.now().angles.x - 0.1));
  }
  EXPECT_NEAR(widest, 0.7, 0.01);
  EXPECT_NEAR(twist, 0.3, 0.01);
}

TEST(Rope, IsSlackUntilItsLengthAndThenCarriesTheWeight) {
  Hung rig(awake_world(), crate({0, -1, 0}),
           {.type = DistanceJoint{.limits = Range{0, 2}}, .anchor_b = Position{0, -1, 0}});
  run(rig.world, 20);
  EXPECT_EQ(rig.now().force, Vec3{});
  run(rig.world, 60);
  EXPECT_NEAR(length(rig.now().offset), 2, 1e-3);
  EXPECT_NEAR(rig.now().force.y, 100 * kGravity, 1);
}

TEST(SixDof, DrivesEachAxisToItsOwnTarget) {
  const auto to = [](float target) { return JointAxis{.spring = {.hertz = 5, .target = target}}; };
  Hung rig(make_space(), crate({}),
           {.type = SixDofJoint{
                to(0.1F), {Range{0.2F, 0.2F}}, to(-0.3F), to(0.5F), to(0.9F), to(-1.2F)}});
  run(rig.world, 120);
  const BodyState body = state(rig.world, rig.body);
  EXPECT_LT(length(body.position - Position{0.1, 0.2, -0.3}), 1e-3);
  const Quat expected = from_axis_angle({0, 0.9F, -1.2F}, 1.5F) * from_axis_angle({1, 0, 0}, 0.5F);
  EXPECT_GT(std::abs(dot(body.rotation, expected)), std::cos(0.002));
}

TEST(Wheel, KeepsItsSteeringAngleWhileItSpinsFast) {
  for (const float torque : {kUnlimited, 2000.0F}) {
    Hung rig(awake_world(), {.shape = Box{{0.3F, 0.3F, 0.1F}}},
             {.type = WheelJoint{.max_steering_torque = torque, .motor = {90, 500}},
              .axis = kUp,
              .normal = kDepth});
    run(rig.world, 60);
    rig.world.set_steering(rig.joint, 0.5F).expect();
    run(rig.world, 60);
    const BodyState wheel = state(rig.world, rig.body);
    const Vec3 axle{std::sin(0.5F), 0, std::cos(0.5F)};
    EXPECT_LT(length(rotate(wheel.rotation, kDepth) - axle), 0.005);
    EXPECT_NEAR(dot(wheel.angular_velocity, axle), 90, 0.1);
    EXPECT_NEAR(rig.now().angles.x, 0.5, 0.005);
  }
}

TEST(Weld, ReportsTheWeightAndTheMomentOfACantilever) {
  Hung rig(make_world(), bar(), {.type = WeldJoint{}});
  run(rig.world, 60);
  EXPECT_FALSE(state(rig.world, rig.body).awake);
  EXPECT_NEAR(rig.now().force.y, kBarMass * kGravity, 0.1);
  EXPECT_NEAR(rig.now().torque.z, kBarMass * kGravity / 2, 0.1);
  EXPECT_NEAR(state(rig.world, rig.body).position.y, 0, 1e-3);
}

TEST(Joints, KeepTheMomentumOfAFreePair) {
  for (const JointType& type : {JointType{SphericalJoint{0.4F}},
                                {RevoluteJoint{.motor = {2, 30}}},
                                {PrismaticJoint{Range{-1, 1}}},
                                {WeldJoint{}}}) {
    World world = make_space();
    const BodyId a = add(world, crate({}, {0, 1, 0}));
    const BodyId b = add(world, ball({1.5, 0, 0}, {0.2F, 0, 0.5F}));
    join(world, {.a = a, .b = b, .type = type, .anchor = {0.7, 0.2, 0}});
    const auto totals = [&] {
      const auto about_origin = [&](BodyId id) {
        return cross(state(world, id).position, momentum(world, id)) + spin_momentum(world, id);
      };
      return std::pair{momentum(world, a) + momentum(world, b), about_origin(a) + about_origin(b)};
    };
    const auto [linear, angular] = totals();
    run(world, 180);
    EXPECT_LT(length(totals().first - linear), 1e-4 * length(linear));
    EXPECT_LT(length(totals().second - angular), 0.01 * length(angular)) << type.index();
  }
}

TEST(Breaking, HappensWithinFivePercentOfTheStatedLoad) {
  for (const bool torque : {false, true}) {
    JointDef def{.type = torque ? JointType{RevoluteJoint{}} : SphericalJoint{},
                 .anchor = {0.5, 0, 0}};
    (torque ? def.break_torque : def.break_force) = 1000;
    Hung rig(make_space(), bar(), def);
    float load = 0;
    while (rig.world.contains(rig.joint) && load < 2000) {
      load += 5;
      (torque ? rig.world.apply_torque(rig.body, kUp * load)
              : rig.world.apply_force(rig.body, kUp * load))
          .expect();
      rig.world.step();
    }
    std::printf("broke at %.0f\n", load);
    EXPECT_NEAR(load, 1000, 50);
    ASSERT_EQ(breaks(rig.world).size(), 1U);
    const WorldEvent event = breaks(rig.world)[0];
    EXPECT_EQ(event.joint, rig.joint);
    EXPECT_EQ(event.shape.body, rig.body);
    EXPECT_EQ(event.other.body, rig.post);
    EXPECT_LT(length(event.point - def.anchor), 0.01);
    rig.world.step();
    EXPECT_TRUE(breaks(rig.world).empty());
  }
}

TEST(Breaking, SparesAWeightJustUnderTheLimitThatIsHungAllAtOnce) {
  for (const float share : {0.95F, 1.05F}) {
    Hung rig(make_world(), crate({0, -1, 0}),
             {.type = SphericalJoint{}, .break_force = share * 981});
    run(rig.world, 60);
    EXPECT_EQ(rig.world.contains(rig.joint), share > 1);
  }
}

TEST(Yielding, AbsorbsAnImpactAtTheYieldTorqueAndStaysBent) {
  BodyDef struck = bar();
  struck.velocity = {0, 2, 0};
  struck.angular_velocity = {0, 0, 4};
  Hung rig(make_space(), struck, {.type = WeldJoint{.yield_torque = 50}});
  const double bend = kBarInertia * 4 * 4 / 2 / 50;
  run(rig.world, 60);
  EXPECT_NEAR(rig.now().angles.z, bend, 0.03 * bend);
  const float bent = rig.now().angles.z;
  for (int tick = 0; tick < 120; ++tick) {
    rig.world.apply_torque(rig.body, {0, 0, -45}).expect();
    rig.world.step();
  }
  EXPECT_NEAR(rig.now().angles.z, bent, 0.002);
}

TEST(Yielding, TearsAtTheStatedAngle) {
  Hung rig(make_world(), bar(), {.type = WeldJoint{.yield_torque = 45, .tear_angle = 0.3F}});
  while (rig.world.contains(rig.joint) && rig.world.tick() < 300) {
    rig.world.step();
  }
  EXPECT_EQ(breaks(rig.world).size(), 1U);
  EXPECT_NEAR(2 * std::acos(state(rig.world, rig.body).rotation.w), 0.3, 0.015);
}

}  // namespace
}  // namespace retick::catalogue
