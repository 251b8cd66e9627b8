// What controllers ask of the bodies that they meet, and do to them.
#pragma once

#include "sim/world/engine.hpp"

namespace retick::detail {

/// The part of `v` across the unit vector `axis`.
inline Vec3 across(const Vec3& v, const Vec3& axis) { return v - axis * dot(v, axis); }

/// Zero for a vector too short to have a direction.
inline Vec3 direction_of(const Vec3& v) {
  return length_squared(v) > 1e-16F ? normalized(v) : Vec3{};
}

/// Whether the body is of this type, and not parked.
inline bool acts_as(const Body& body, BodyType type) {
  return body.type == type && !body.has(Body::kParked);
}

/// Whether it moves enough that nothing on it should rest.
bool stirs(const Engine& engine, Slot body);
/// That of shape 0, or the default if the game has removed it.
ShapeFilter filter_of(const Tables& tables, BodyId body);
/// Of a point of a shape's surface, with a conveyor's. A body that is about to sleep gives none.
Vec3 surface_velocity(const Engine& engine, Slot shape, std::uint32_t material,
                      const Position& point, const Vec3& normal);

/// Adds to the load of a body if it is dynamic and awake.
void add_load(Tables& tables, Slot body, const Vec3& force, const Vec3& torque);
void add_force_at(Tables& tables, Slot body, const Vec3& force, const Position& point);

/// The velocity that a dynamic body would end the step with, under gravity, its load and the
/// impulses tried so far. An arm runs from its centre of mass.
class Forecast {
 public:
  Forecast(const Engine& engine, Slot body);

  [[nodiscard]] Vec3 spin() const { return angular_; }
  [[nodiscard]] Vec3 velocity_at(const Vec3& arm) const { return linear_ + cross(angular_, arm); }
  /// The spin about a unit axis that a unit angular impulse gives.
  [[nodiscard]] float turnability(const Vec3& axis) const {
    return dot(axis, inverse_inertia_ * axis);
  }
  /// The speed along a unit direction that a unit impulse gives.
  [[nodiscard]] float mobility(const Vec3& arm, const Vec3& direction) const {
    return inverse_mass_ + turnability(cross(arm, direction));
  }

  void push(const Vec3& arm, const Vec3& impulse);
  void twist(const Vec3& impulse);
  /// Adds the impulses to the body's load, spread over the step.
  void commit(Engine& engine) const;

 private:
  Slot body_;
  float inverse_mass_;
  Mat3 inverse_inertia_;
  Vec3 linear_, angular_;
  Vec3 impulse_, angular_impulse_;
};

}  // namespace retick::detail
