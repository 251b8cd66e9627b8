// A few words for setting up experiments on a World.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/world/world.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {

inline constexpr double kGravity = 9.81;
inline constexpr double kTickSeconds = 1.0 / 60;
inline constexpr double kSubstepSeconds = kTickSeconds / 4;

/// Unoptimised and sanitized builds run the heavy experiments on a smaller scale.
#ifdef NDEBUG
inline constexpr bool kFullSize = true;
#else
inline constexpr bool kFullSize = false;
#endif

inline World make_world(const Settings& settings = {}) {
  return *World::create({.settings = settings});
}

/// No gravity, and nothing sleeps.
inline World make_space() { return make_world({.gravity = {}, .sleep = false}); }

inline BodyId add(World& world, const BodyDef& def) { return *world.create_body(def); }

inline std::vector<BodyId> add_stack(World& world, const Position& base, int height) {
  std::vector<BodyId> ids;
  ids.reserve(height);
  for (int level = 0; level < height; ++level) {
    ids.push_back(add(world, crate(base + Position{0, level + 0.5, 0})));
  }
  return ids;
}

inline void run(World& world, int ticks) {
  for (int i = 0; i < ticks; ++i) {
    world.step();
  }
}

inline BodyState state(const World& world, BodyId id) { return *world.body(id); }

inline std::ptrdiff_t count_awake(const World& world, const std::vector<BodyId>& ids) {
  return std::ranges::count_if(ids, [&](BodyId id) { return state(world, id).awake; });
}

inline Position momentum(const World& world, BodyId id) {
  return to_position(state(world, id).velocity * world.mass(id)->mass);
}

/// About the centre of mass, in world axes.
inline Position spin_momentum(const World& world, BodyId id) {
  const BodyState body = state(world, id);
  const Vec3 local = world.mass(id)->inertia * unrotate(body.rotation, body.angular_velocity);
  return to_position(rotate(body.rotation, local));
}

}  // namespace retick::catalogue
