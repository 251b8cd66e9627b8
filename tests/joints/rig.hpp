// A few words for setting up experiments on joints.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "tests/conformance/lab.hpp"

namespace retick::catalogue {

inline constexpr double kTurn = 2 * std::numbers::pi;
inline constexpr Vec3 kUp{0, 1, 0};
inline constexpr Vec3 kDepth{0, 0, 1};

inline BodyId add_post(World& world) { return add(world, {.type = BodyType::Static}); }

inline JointId join(World& world, const JointDef& def) { return *world.create_joint(def); }

/// A 10 kg bar that reaches from the origin to x = 1.
inline BodyDef bar() { return {.position = {0.5, 0, 0}, .shape = Box{{0.5F, 0.05F, 0.05F}}}; }
inline constexpr double kBarMass = 10;
/// About its end, across its length.
inline constexpr double kBarInertia = kBarMass * ((1 + 0.01) / 12 + 0.25);

/// A body joined to a post.
struct Hung {
  Hung(World made, const BodyDef& body_def, JointDef def) : world(std::move(made)) {
    post = def.a = add_post(world);
    body = def.b = add(world, body_def);
    joint = join(world, def);
  }

  [[nodiscard]] JointState now() const { return *world.joint_state(joint); }

  World world;
  BodyId post, body;
  JointId joint;
};

/// Steps the world, and returns the mean time between `measure`'s upward crossings of zero.
template <class Measure>
double period_of(World& world, int ticks, Measure measure) {
  std::vector<double> crossings;
  double before = measure();
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    const double value = measure();
    if (before < 0 && value >= 0) {
      crossings.push_back((tick + before / (before - value)) * kTickSeconds);
    }
    before = value;
  }
  return crossings.size() < 2
             ? 0
             : (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
}

inline std::vector<WorldEvent> breaks(const World& world) {
  std::vector<WorldEvent> events;
  world.events(events);
  std::erase_if(events, [](const WorldEvent& e) { return e.type != WorldEventType::JointBroke; });
  return events;
}

}  // namespace retick::catalogue
