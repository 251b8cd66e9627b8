// The forces between a vehicle's tyres and the ground, solved together for the end of the step.
//
// Because they answer gravity and each other before the step is taken, a braked car stands still on
// a slope, and no stiffness of spring or tyre makes it shake.
#pragma once

#include <span>

#include "sim/controllers/bodies.hpp"

namespace retick::detail {

/// A wheel on the ground. Impulses and speeds are rolling, sideways and normal, in that order.
struct Tyre {
  Mat3 axes;
  Vec3 arm;
  Vec3 side_arm;  ///< Where the sideways impulse acts: nearer the centre of mass, for less lean.
  Vec3 ground_velocity;

  float spring = 0;      ///< The suspension's impulse is this,
  float damper = 0;      ///< less this times the normal speed.
  float stop_speed = 0;  ///< At a lower normal speed it would pass its bump stop.
  float friction = 0;
  float creep = 0;  ///< The sideways speed at which it uses all of its grip.
  float drive = 0;  ///< Its share.
  float lock = 0;   ///< From 0, rolling, to 1.

  Vec3 impulse;
  bool sliding = false;

  [[nodiscard]] Vec3 speed(const Forecast& chassis) const {
    const Vec3 velocity = chassis.velocity_at(arm) - ground_velocity;
    return {dot(velocity, axes.x), dot(chassis.velocity_at(side_arm) - ground_velocity, axes.y),
            dot(velocity, axes.z)};
  }
};

/// `drive` and `brake` are impulses for the whole vehicle, which the tyres share by their loads.
void solve_tyres(std::span<Tyre> tyres, Forecast& chassis, float drive, float brake);

}  // namespace retick::detail
