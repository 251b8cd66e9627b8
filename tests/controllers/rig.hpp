// A character or a car in a world of its own, and the scenery that tests put in its way.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "sim/controllers/character.hpp"
#include "sim/controllers/vehicle.hpp"
#include "sim/math/trig.hpp"
#include "tests/conformance/lab.hpp"

namespace retick::catalogue {

inline constexpr double kDegree = std::numbers::pi / 180;

/// Its top rises along +x from the line through `foot`, and it reaches `half` either way.
inline BodyDef ramp(const Position& foot, double degrees, float half = 20) {
  const Quat tilt = from_axis_angle({0, 0, 1}, static_cast<float>(degrees * kDegree));
  BodyDef def = slab(foot + to_position(rotate(tilt, {0, -0.5F, 0})), {half, 0.5F, half});
  def.rotation = tilt;
  return def;
}

/// Its face passes through `point`, and is turned by `degrees` from facing -x.
inline BodyDef wall(const Position& point, double degrees = 0) {
  const Quat turn = from_axis_angle({0, 1, 0}, static_cast<float>(degrees * kDegree));
  BodyDef def = slab(point + to_position(rotate(turn, {0.5F, 0, 0})), {0.5F, 5, 40});
  def.rotation = turn;
  return def;
}

struct Walk {
  /// Scenery is added after the character, which has to cope with any order.
  explicit Walk(const CharacterDef& def = {}, bool floor = true)
      : hero(*create_character(world, def)) {
    if (floor) {
      add(world, ground({def.position.x, 0, def.position.z}));
    }
  }

  void go(int ticks, const CharacterInput& input = {}) {
    for (int i = 0; i < ticks; ++i) {
      move_character(world, hero, input).expect();
      world.step();
    }
  }
  [[nodiscard]] CharacterState now() const { return *character_state(world, hero); }
  [[nodiscard]] Position feet() const { return now().position; }

  World world = make_world();
  BodyId hero;
};

struct Drive {
  explicit Drive(const VehicleDef& def = {.position = {0, 0.64, 0}},
                 const BodyDef& floor = ground({}, 2000))
      : road(add(world, floor)), car(*create_vehicle(world, def)) {}

  void go(int ticks, const VehicleInput& input = {}) {
    for (int i = 0; i < ticks; ++i) {
      drive_vehicle(world, car, input).expect();
      world.step();
    }
  }
  [[nodiscard]] VehicleState now() const { return *vehicle_state(world, car); }
  [[nodiscard]] BodyState body() const { return state(world, car); }
  [[nodiscard]] std::vector<WheelState> wheels() const {
    std::vector<WheelState> out;
    vehicle_wheels(world, car, out).expect();
    return out;
  }

  World world = make_world();
  BodyId road;
  BodyId car;
};

}  // namespace retick::catalogue
