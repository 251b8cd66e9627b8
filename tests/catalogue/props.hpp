// The bodies that most scenes and tests are made of.
#pragma once

#include <vector>

#include "sim/world/defs.hpp"
#include "tests/catalogue/scene.hpp"

namespace retick::catalogue {

inline BodyDef crate(const Position& position, const Vec3& velocity = {}) {
  return {.position = position, .velocity = velocity, .shape = Box{}, .material = {.density = 100}};
}

inline BodyDef ball(const Position& position, const Vec3& velocity = {}) {
  return {.position = position, .velocity = velocity, .shape = Sphere{}};
}

inline BodyDef slab(const Position& position, const Vec3& half_extents) {
  return {.type = BodyType::Static, .position = position, .shape = Box{half_extents}};
}

/// A slab whose top has its middle at `top`.
inline BodyDef ground(const Position& top = {}, float half_width = 60) {
  return slab(top - Position{0, 1, 0}, {half_width, 1, half_width});
}

inline BodyDef platform(const Position& position, const Vec3& half_extents, const Vec3& velocity,
                        const Vec3& angular_velocity = {}) {
  return {.type = BodyType::Kinematic,
          .position = position,
          .velocity = velocity,
          .angular_velocity = angular_velocity,
          .shape = Box{half_extents}};
}

/// Crates on top of each other, from the bottom up.
inline std::vector<BodyId> add_stack(Scene& scene, const Position& base, int height) {
  std::vector<BodyId> ids;
  ids.reserve(height);
  for (int level = 0; level < height; ++level) {
    ids.push_back(scene.add(crate(base + Position{0.02 * (level % 2), level + 0.5, 0})));
  }
  return ids;
}

/// The error of a Result, whose value a script has no use for.
template <class T>
Status status_of(const Result<T>& result) {
  return result ? Status{} : Status{result.error()};
}

}  // namespace retick::catalogue
