// Writing a Motion from outside a step, so that it stays within the world's limits.
#pragma once

#include "sim/dynamics/integrate.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/records.hpp"

namespace retick::detail {

inline Position origin_of(const Motion& motion, const Body& body) {
  return body.centre == Vec3{}
             ? motion.position
             : motion.position - to_position(rotate(motion.rotation, body.centre));
}

inline void set_origin(Motion& motion, const Body& body, const Position& origin,
                       const Quat& rotation) {
  motion.position = canonical(moved(origin, rotate(rotation, body.centre)));
  motion.rotation = rotation;
}

/// Takes doubles, because an impulse on a tiny body can pass the range of a float before the cap.
inline void set_velocity(Motion& motion, const SettingsRecord& settings, Position linear,
                         Position angular) {
  const auto capped = [](Position v, double limit) {
    if (length_squared(v) > limit * limit) {
      cap_length(v, limit);
    }
    return canonical(to_vec3(v));
  };
  motion.velocity = capped(linear, settings.max_speed);
  motion.angular_velocity = capped(angular, settings.max_angular_speed);
}

inline bool moves(const Motion& motion) {
  return motion.velocity != Vec3{} || motion.angular_velocity != Vec3{};
}

}  // namespace retick::detail
