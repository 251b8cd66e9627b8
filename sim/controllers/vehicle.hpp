// Vehicles: a dynamic body on wheels that are cast, not simulated as bodies.
//
// A vehicle goes by its chassis's id. In the chassis's frame, -z is forward, x is right and y is
// up. It rests while the body is parked or not dynamic.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/controllers/character.hpp"

namespace retick {

inline constexpr std::uint32_t kMaxWheels = 16;

struct WheelDef {
  Vec3 position;  ///< Of its centre, with the suspension fully compressed.
  float radius = 0.35F;
  float travel = 0.3F;
  float steering = 0;   ///< Its share of the steering angle; negative for rear steering.
  float drive = 1;      ///< Its share of the drive, beside other wheels with the same load.
  float handbrake = 0;  ///< Its share of the handbrake.
  float grip = 1;       ///< Times the vehicle's. More at the back keeps a car from spinning.

  bool operator==(const WheelDef&) const = default;
};

/// In speeds and accelerations, so that a van and a kart can start from the same numbers.
struct VehicleOptions {
  /// On equally loaded wheels the chassis sags by gravity / (2 pi hertz)^2.
  float suspension_hertz = 1.5F;
  float suspension_damping_ratio = 0.6F;
  float acceleration = 8;  ///< From rest. It fades to nothing at top_speed.
  float top_speed = 40;
  float reverse_speed = 12;
  float braking = 10;         ///< If the tyres can give it. They do not lock.
  float coasting = 0.6F;      ///< How it slows with no throttle.
  float hold_speed = 0.5F;    ///< Slower than this with no throttle, it brakes by itself.
  float max_steering = 0.6F;  ///< At speed, full lock is as much as the tyres can use.
  float steering_rate = 5;    ///< How fast the wheels follow the input, in full locks a second.
  /// The tyres' coefficient of friction. Ground with less than the default friction of 0.6 gives
  /// less in proportion.
  float grip = 1.2F;
  float peak_slip = 0.08F;      ///< Sideways speed over forward speed at which a tyre lets go.
  float handbrake_grip = 0.5F;  ///< The share of its grip that a locked tyre keeps.
  float max_drift = 0.6F;       ///< It resists sliding at a wider angle. 3 lets it spin freely.
  float lean = 0.5F;            ///< 1 rolls the body in turns as physics would, and 0 not at all.

  bool operator==(const VehicleOptions&) const = default;
};

/// The four wheels of the default chassis: front left, front right, rear left, rear right.
std::vector<WheelDef> car_wheels();

struct VehicleDef {
  Position position;  ///< The default car rests with this 0.64 m above the ground.
  Quat rotation;
  Vec3 velocity;
  Geometry shape = Box{{0.9F, 0.3F, 2.1F}};  ///< Shape 0 of the chassis.
  float mass = 1200;
  Vec3 centre{0, -0.15F, 0};     ///< Of mass.
  std::vector<WheelDef> wheels;  ///< With none, car_wheels().
  VehicleOptions options;
  Filter filter;  ///< Of shape 0. It also decides what the wheels roll on.
  Report report;
  Spawner by = Spawner::World;
};

/// What the driver does in the next step. With none the vehicle coasts, and then parks.
struct VehicleInput {
  float throttle = 0;   ///< -1 to 1. Negative slows it, and then reverses.
  float steering = 0;   ///< -1 for left to 1 for right.
  float brake = 0;      ///< 0 to 1.
  float handbrake = 0;  ///< 0 to 1.

  bool operator==(const VehicleInput&) const = default;
};

struct WheelState {
  Vec3 position;  ///< In the chassis's frame, like `rotation`. The axle is its x.
  Quat rotation;
  float compression = 0;  ///< Of the suspension, from 0 to its travel.
  float steering = 0;     ///< The angle to the right.
  float spin = 0;         ///< In radians a second; positive when it rolls forward.
  float load = 0;         ///< In newtons.
  float skid = 0;         ///< How fast the tyre slides, for smoke and sound; 0 while it grips.
  std::optional<Ground> ground;
};

struct VehicleState {
  float speed = 0;  ///< Forward.
  float drift = 0;  ///< The angle from its nose to its path; positive if it slides to the right.
  std::uint32_t wheels_on_ground = 0;
};

Result<BodyId> create_vehicle(World& world, const VehicleDef& def);
/// Replaces any input given since the last step. The next step uses it up. A value past its range
/// counts as the end of it.
Status drive_vehicle(World& world, BodyId vehicle, const VehicleInput& input);
Result<VehicleState> vehicle_state(const World& world, BodyId vehicle);
/// In the order given, as the last step found them.
Status vehicle_wheels(const World& world, BodyId vehicle, std::vector<WheelState>& out);
Result<VehicleOptions> vehicle_options(const World& world, BodyId vehicle);
Status set_vehicle_options(World& world, BodyId vehicle, const VehicleOptions& options);

}  // namespace retick
