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

inline bool moves(const Motion& motion) {
  return motion.velocity != Vec3{} || motion.angular_velocity != Vec3{};
}

/// Keeps what the body's type and locks allow, and wakes it if it can be awake. Takes doubles,
/// because an impulse on a tiny body can pass the range of a float before the cap.
inline void set_velocity(Motion& motion, const Body& body, const SettingsRecord& settings,
                         const Position& linear, const Position& angular) {
  const bool dynamic = body.type == BodyType::Dynamic;
  const unsigned locks = dynamic ? body.locks : (body.type == BodyType::Static ? ~0U : 0U);
  const auto allowed = [](Position v, unsigned locked, double limit) {
    v = {(locked & 1U) != 0 ? 0 : v.x, (locked & 2U) != 0 ? 0 : v.y, (locked & 4U) != 0 ? 0 : v.z};
    if (length_squared(v) > limit * limit) {
      cap_length(v, limit);
    }
    return canonical(to_vec3(v));
  };
  motion.velocity = allowed(linear, locks, settings.max_speed);
  motion.angular_velocity = allowed(angular, locks >> 3U, settings.max_angular_speed);
  motion.awake = !body.has(Body::kParked) && (dynamic || moves(motion)) ? 1 : 0;
  motion.rest_time = 0;
}

}  // namespace retick::detail
