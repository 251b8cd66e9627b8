// Scenes with every type of joint, and joints that change, bend and break.
#include <array>

#include "sim/math/trig.hpp"
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

constexpr Vec3 kUp{0, 1, 0};
constexpr Vec3 kDepth{0, 0, 1};

/// A scene with a floor and a static body to hang things from.
class Rig : public Scene {
 public:
  Rig(std::string name, Tick ticks) : Scene(std::move(name), ticks), floor(add(ground())) {}

  /// Each joint has a spawner to itself, so it keeps its id when an edit keeps another from being
  /// made.
  JointId join(JointDef def, Tick tick = 0) {
    def.by = static_cast<Spawner>(100 + 2 * joints_++);
    at(tick, [def](World& world) { return status_of(world.create_joint(def)); });
    return {BodyId::make(def.by, 1).value};
  }

  /// A bar along x, half a metre long, that starts at `from`.
  BodyId bar(const Position& from, const Vec3& velocity = {}) {
    return add({.position = from + Position{0.25, 0, 0},
                .velocity = velocity,
                .shape = Box{{0.25F, 0.06F, 0.1F}}});
  }

  /// Bars in a row, the first joined to `def.a` at `def.anchor`. Returns the joints and the last
  /// bar.
  std::pair<std::vector<JointId>, BodyId> chain(JointDef def, int links, const Vec3& flick = {}) {
    std::vector<JointId> joints;
    for (int link = 1; link <= links; ++link) {
      def.b = bar(def.anchor, link == links ? flick : Vec3{});
      joints.push_back(join(def));
      def.a = def.b;
      def.anchor.x += 0.5;
    }
    return {joints, def.b};
  }

  BodyId floor;

 private:
  int joints_ = 0;
};

Scene spherical_joints() {
  Rig rig("spherical_joints", 120);
  const BodyId post = rig.add({.type = BodyType::Static});
  const std::array<SphericalJoint, 5> types{{{},
                                             {.cone = 0.5F, .twist = Range{-0.2F, 0.4F}},
                                             {.friction = 8},
                                             {.cone = 0.0F},
                                             {.drive = {.hertz = 4, .max_torque = 150}}}};
  std::vector<JointId> driven;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Position anchor{0, 1.6, 3.0 * static_cast<double>(i)};
    driven = rig.chain({.a = post, .type = types.at(i), .anchor = anchor}, 4, {0, 1, 4}).first;
  }
  rig.each_tick([joint = driven[1]](World& world) {
    const float turn = sin(0.1F * static_cast<float>(world.tick()));
    return world.set_drive(joint, {.hertz = 4, .target = from_axis_angle({1, 2, 0}, turn)});
  });
  rig.at(60, [joint = driven[2]](World& world) { return world.set_drive(joint, {}); });
  return rig;
}

Scene revolute_and_prismatic_joints() {
  Rig rig("revolute_and_prismatic_joints", 120);
  const BodyId post = rig.add({.type = BodyType::Static});
  const std::array<JointAxis, 4> axes{{{},
                                       {.limits = Range{-0.4F, 0.3F}},
                                       {.limits = Range{-1, 1}, .motor = {1, 400}},
                                       {.spring = {.hertz = 3, .damping_ratio = 0.3F}}}};
  double z = 0;
  for (const auto& [limits, motor, spring] : axes) {
    const auto [hinges, door] = rig.chain({.a = post,
                                           .type = RevoluteJoint{limits, motor, spring},
                                           .anchor = {0, 1.2, z},
                                           .axis = kDepth},
                                          3);
    const auto [sliders, ram] = rig.chain({.a = post,
                                           .type = PrismaticJoint{limits, motor, spring},
                                           .anchor = {3, 1.2, z},
                                           .axis = {1, 2, 0}},
                                          2);
    rig.at(50, [joint = hinges[0]](World& world) { return world.set_motor(joint, {-2, 300}); });
    rig.at(70,
           [joint = sliders[1]](World& world) { return world.set_spring(joint, {2, 1, 0.5F}); });
    rig.add(crate({1, 2.2, z}));
    z += 3;
  }
  return rig;
}

Scene distance_joints() {
  Rig rig("distance_joints", 120);
  const BodyId crane = rig.add(platform({0, 4, 0}, {0.2F, 0.1F, 7}, {0.5F, 0, 0}, {0, 0.2F, 0}));
  const std::array<DistanceJoint, 4> types{{{},
                                            {.limits = Range{0, 2.5F}},
                                            {.spring = {2, 0.2F, 1.5F}},
                                            {.limits = Range{1, 3}, .motor = {-0.5F, 3000}}}};
  double z = -4.5;
  for (const DistanceJoint& type : types) {
    const BodyId load = rig.add(crate({1, 2, z}));
    rig.join({.a = crane,
              .b = load,
              .type = type,
              .anchor = {0, 4, z},
              .anchor_b = Position{1.2, 2.5, z},
              .collide = true});
    z += 3;
  }
  rig.at(60, [crane](World& world) { return world.set_velocity(crane, {}, {}); });
  return rig;
}

Scene wheel_joints() {
  Rig rig("wheel_joints", 120);
  const BodyId chassis = rig.add(
      {.position = {0, 0.7, 0}, .shape = Box{{1.2F, 0.2F, 0.6F}}, .material = {.density = 200}});
  for (const double x : {-1.0, 1.0}) {
    for (const double z : {-0.8, 0.8}) {
      const BodyId wheel =
          rig.add({.position = {x, 0.4, z}, .shape = Sphere{0.35F}, .material = {.density = 100}});
      const WheelJoint type{.limits = Range{-0.2F, 0.2F},
                            .max_steering_torque = z < 0 ? 500 : kUnlimited,
                            .motor = {-15, x < 0 ? 150.0F : 0.0F}};
      const JointId joint = rig.join({.a = chassis,
                                      .b = wheel,
                                      .type = type,
                                      .anchor = {x, 0.4, z},
                                      .axis = kUp,
                                      .normal = kDepth});
      if (x > 0) {
        rig.at(50, [joint](World& world) { return world.set_steering(joint, 0.4F); });
      }
    }
  }
  rig.add(slab({3, 0, 0.8}, {0.2F, 0.08F, 0.4F}));
  add_stack(rig, {5, 0, -1}, 2);
  return rig;
}

Scene parallel_six_dof_and_filter_joints() {
  Rig rig("parallel_six_dof_and_filter_joints", 120);
  const BodyId post = rig.add({.type = BodyType::Static});
  double x = 0;
  for (const ParallelJoint& type : {ParallelJoint{}, {.hertz = 2}, {.max_torque = 30}}) {
    const BodyId top =
        rig.add({.position = {x, 1.2, 0}, .angular_velocity = {3, 4, 0}, .shape = Capsule{}});
    rig.join({.a = top, .b = rig.floor, .type = type, .axis = kUp, .collide = true});
    x += 3;
  }
  const JointAxis limited{.limits = Range{-0.3F, 0.2F}};
  const JointAxis driven{.motor = {0.5F, 40}, .spring = {.hertz = 2}};
  rig.chain({.a = post,
             .type = SixDofJoint{kLockedAxis, limited, driven, {}, limited, limited},
             .anchor = {0, 1.5, 4}},
            3, {0, 0, 3});
  rig.chain({.a = post,
             .type = SixDofJoint{limited, kLockedAxis, kLockedAxis, kLockedAxis, driven, {}},
             .anchor = {4, 1.5, 4}},
            3, {0, 0, 3});
  const std::vector<BodyId> stack = add_stack(rig, {0, 0, 8}, 3);
  const JointId filter = rig.join({.a = stack[0], .b = stack[1], .type = FilterJoint{}}, 45);
  rig.at(60, [filter](World& world) { return world.destroy_joint(filter); });
  return rig;
}

Scene joints_break() {
  Rig rig("joints_break", 140);
  const BodyId post = rig.add({.type = BodyType::Static});
  // A bridge that a ball goes through, and a shelf that is too weak for its crate.
  const JointDef plank{.a = post,
                       .type = RevoluteJoint{},
                       .anchor = {0, 1.5, 0},
                       .axis = kDepth,
                       .break_force = 6000};
  rig.join({.a = rig.chain(plank, 6).second,
            .b = post,
            .type = SphericalJoint{},
            .anchor = {3, 1.5, 0},
            .break_force = 6000});
  rig.add(ball({1.4, 3.5, 0}));
  rig.chain({.a = post, .type = WeldJoint{}, .anchor = {0, 1, 3}, .break_torque = 600}, 2);
  rig.add(crate({0.8, 2, 3}));

  // A chain that falls asleep on the floor, loses a link and a joint, and is tied up again.
  const auto [joints, last] =
      rig.chain({.a = post, .type = SphericalJoint{}, .anchor = {0, 0.06, 6}}, 5);
  rig.at(60, [joint = joints[1]](World& world) { return world.destroy_joint(joint); });
  rig.at(70, [last](World& world) { return world.destroy_body(last); });
  const BodyId weight = rig.add(crate({6, 0.5, 6}));
  rig.join({.a = post,
            .b = weight,
            .type = DistanceJoint{.spring = {2, 1, 1}},
            .anchor = {6, 3, 6},
            .anchor_b = Position{6, 1, 6}},
           50);
  rig.at(90, [post](World& world) { return world.set_pose(post, {0, 0.2, 0}, {}); });
  rig.at(125, [post](World& world) { return world.destroy_body(post); });
  return rig;
}

Scene welds_yield() {
  Rig rig("welds_yield", 120);
  const BodyId turntable = rig.add(platform({-0.3, 1.5, 3}, {0.2F, 0.2F, 4}, {}, {0, 0.05F, 0}));
  double z = 0;
  for (const WeldJoint& type : {WeldJoint{}, {.yield_torque = 500}, {500, 0.3F}}) {
    rig.chain({.a = turntable, .type = type, .anchor = {0, 1.5, z}}, 2);
    rig.add(crate({0.9, 2.4, z}));
    z += 3;
  }
  return rig;
}

/// A crane with more substeps swings into a stack and away again, so islands change their number.
Scene island_substeps() {
  Rig rig("island_substeps", 120);
  const BodyId post = rig.add({.type = BodyType::Static});
  const BodyId link =
      rig.chain({.a = post, .type = SphericalJoint{}, .anchor = {0, 3.2, 0}}, 4).second;
  const BodyId weight =
      rig.add({.position = {2.4, 3.2, 0}, .shape = Sphere{0.4F}, .options = {.substeps = 16}});
  rig.join({.a = link, .b = weight, .type = SphericalJoint{}, .anchor = {2, 3.2, 0}});
  add_stack(rig, {-0.8, 0, 0}, 2);
  rig.chain({.a = post, .type = SphericalJoint{}, .anchor = {0, 3.2, 4}}, 4);
  const BodyId lone = add_stack(rig, {6, 0, 0}, 3)[1];
  rig.at(10, [lone](World& world) { return world.set_options(lone, {.substeps = 7}); });
  rig.at(80, [weight](World& world) { return world.set_options(weight, {.parked = true}); });
  rig.at(95, [weight](World& world) { return world.set_options(weight, {}); });
  return rig;
}

/// More joints on one body than there are colours, some of them on bodies with locked axes.
Scene joint_overflow() {
  Rig rig("joint_overflow", 60);
  const BodyId hub = rig.add(
      {.position = {0, 1, 0}, .angular_velocity = {0, 1, 0.5F}, .shape = Box{{4, 0.1F, 0.1F}}});
  for (int i = 0; i < 28; ++i) {
    const Position anchor{0.28 * i - 3.8, 1, 0.1};
    const BodyId bead = rig.add({.position = anchor + Position{0, 0, 0.3},
                                 .shape = Sphere{0.1F},
                                 .options = {.locks = {.about_x = i % 7 == 0}}});
    const JointType type = i % 2 == 0 ? JointType{SphericalJoint{}} : RevoluteJoint{};
    rig.join({.a = hub, .b = bead, .type = type, .anchor = anchor});
  }
  return rig;
}

}  // namespace

std::vector<Scene> joint_scenes() {
  return {spherical_joints(),
          revolute_and_prismatic_joints(),
          distance_joints(),
          wheel_joints(),
          parallel_six_dof_and_filter_joints(),
          joints_break(),
          welds_yield(),
          island_substeps(),
          joint_overflow()};
}

}  // namespace retick::catalogue
