// The records of characters, vehicles and air. Options seldom change and are kept apart from what
// does. A record of input lasts until the next step.
#pragma once

#include <array>
#include <cstdint>

#include "sim/controllers/air.hpp"
#include "sim/controllers/vehicle.hpp"
#include "sim/state/record.hpp"

namespace retick::detail {

/// The values that the elements of a field may take. Each record lists one for each field.
struct Limits {
  float low, high;
};

/// Of what a step works out: wide enough for any world, and safe to multiply.
inline constexpr Limits kAnySize{-1e18F, 1e18F};
inline constexpr Limits kAnySpeed{-1e7F, 1e7F};
inline constexpr Limits kShare{0, 1};
inline constexpr Limits kSignedShare{-1, 1};
/// For a field that is not a float.
inline constexpr Limits kWhole{0, 0};

// With `std::array kFields`, MinGW puts some copies among writable data and then cannot merge them.

/// Keyed by the body's id, as is every record here unless it says otherwise.
template <>
struct Record<CharacterOptions> {
  using Type = CharacterOptions;
  static constexpr const char* kName = "$character";
  static constexpr auto kFields =
      std::array{RETICK_FIELD(radius),        RETICK_FIELD(height),
                 RETICK_FIELD(crouch_height), RETICK_FIELD(step_height),
                 RETICK_FIELD(max_slope),     RETICK_FIELD(snap_distance),
                 RETICK_FIELD(acceleration),  RETICK_FIELD(air_acceleration),
                 RETICK_FIELD(jump_speed),    RETICK_FIELD(gravity_scale),
                 RETICK_FIELD(mass),          RETICK_FIELD(push_force)};
  static constexpr std::array<Limits, kFields.size()> kLimits{{{0.05F, 50},
                                                               {0.1F, 100},
                                                               {0.1F, 100},
                                                               {0, 50},
                                                               {0, 1.5F},
                                                               {0, 50},
                                                               {0, 1e6F},
                                                               {0, 1e6F},
                                                               {0, 1e3F},
                                                               {0, 1e3F},
                                                               {1e-3F, 1e9F},
                                                               {0, 1e12F}}};
};

struct CharacterOrders {
  static constexpr std::uint32_t kJump = 1;
  static constexpr std::uint32_t kCrouch = 2;

  Vec3 velocity;
  float turn = 0;
  Vec3 launch;
  std::uint32_t buttons = 0;

  bool operator==(const CharacterOrders&) const = default;
};

template <>
struct Record<CharacterOrders> {
  using Type = CharacterOrders;
  static constexpr const char* kName = "$character_input";
  static constexpr auto kFields = std::array{RETICK_FIELD(velocity), RETICK_FIELD(turn),
                                             RETICK_FIELD(launch), RETICK_FIELD(buttons)};
  static constexpr std::array<Limits, kFields.size()> kLimits{
      {{-1e6F, 1e6F}, {-1e6F, 1e6F}, {-1e6F, 1e6F}, kWhole}};
};

struct CharacterMotion {
  /// Surroundings::fingerprint when it last had nothing to do, or 0.
  std::uint64_t rested = 0;
  std::uint64_t ground = 0;  ///< A shape_key, or 0 in the air.
  Vec3 point;                ///< Of the ground, from its feet.
  Vec3 normal;
  Vec3 ground_velocity;  ///< In the air, that of the ground that it left, in whose frame it steers.
  Vec3 velocity;         ///< As in CharacterState.
  float level = 0;       ///< Of its ground above its feet, from which a step is measured.
  float air_time = 0;
  std::uint32_t material = 0;
  std::uint32_t crouching = 0;
};

template <>
struct Record<CharacterMotion> {
  using Type = CharacterMotion;
  static constexpr const char* kName = "$character_motion";
  static constexpr auto kFields =
      std::array{RETICK_FIELD(rested),   RETICK_FIELD(ground),          RETICK_FIELD(point),
                 RETICK_FIELD(normal),   RETICK_FIELD(ground_velocity), RETICK_FIELD(velocity),
                 RETICK_FIELD(level),    RETICK_FIELD(air_time),        RETICK_FIELD(material),
                 RETICK_FIELD(crouching)};
  static constexpr std::array<Limits, kFields.size()> kLimits{{kWhole,
                                                               kWhole,
                                                               kAnySpeed,
                                                               {-2, 2},
                                                               kAnySpeed,
                                                               kAnySpeed,
                                                               kAnySpeed,
                                                               {0, 1e9F},
                                                               kWhole,
                                                               kWhole}};
};

template <>
struct Record<VehicleOptions> {
  using Type = VehicleOptions;
  static constexpr const char* kName = "$vehicle";
  static constexpr auto kFields = std::array{RETICK_FIELD(suspension_hertz),
                                             RETICK_FIELD(suspension_damping_ratio),
                                             RETICK_FIELD(acceleration),
                                             RETICK_FIELD(top_speed),
                                             RETICK_FIELD(reverse_speed),
                                             RETICK_FIELD(braking),
                                             RETICK_FIELD(coasting),
                                             RETICK_FIELD(hold_speed),
                                             RETICK_FIELD(max_steering),
                                             RETICK_FIELD(steering_rate),
                                             RETICK_FIELD(grip),
                                             RETICK_FIELD(peak_slip),
                                             RETICK_FIELD(handbrake_grip),
                                             RETICK_FIELD(max_drift),
                                             RETICK_FIELD(lean)};
  static constexpr std::array<Limits, kFields.size()> kLimits{{{0.1F, 30},
                                                               {0, 10},
                                                               {0, 1e3F},
                                                               {0.01F, 1e3F},
                                                               {0.01F, 1e3F},
                                                               {0, 1e3F},
                                                               {0, 1e3F},
                                                               {0, 1e3F},
                                                               {0, 1.2F},
                                                               {0.01F, 1e3F},
                                                               {0, 100},
                                                               kShare,
                                                               kShare,
                                                               {0, 4},
                                                               kShare}};
};

template <>
struct Record<VehicleInput> {
  using Type = VehicleInput;
  static constexpr const char* kName = "$vehicle_input";
  static constexpr auto kFields = std::array{RETICK_FIELD(throttle), RETICK_FIELD(steering),
                                             RETICK_FIELD(brake), RETICK_FIELD(handbrake)};
  static constexpr std::array<Limits, kFields.size()> kLimits{
      {kSignedShare, kSignedShare, kShare, kShare}};
};

struct VehicleMotion {
  std::uint64_t rested = 0;  ///< As in CharacterMotion.
  float steering = 0;        ///< It trails the input.
  float brake = 0;           ///< In the last step. Easing either brake wakes the vehicle.
  float handbrake = 0;
  std::uint32_t wheels = 0;
};

template <>
struct Record<VehicleMotion> {
  using Type = VehicleMotion;
  static constexpr const char* kName = "$vehicle_motion";
  static constexpr auto kFields =
      std::array{RETICK_FIELD(rested), RETICK_FIELD(steering), RETICK_FIELD(brake),
                 RETICK_FIELD(handbrake), RETICK_FIELD(wheels)};
  static constexpr std::array<Limits, kFields.size()> kLimits{
      {kWhole, kSignedShare, kShare, kShare, kWhole}};
};

/// Keyed by (chassis, number), as is WheelMotion.
template <>
struct Record<WheelDef> {
  using Type = WheelDef;
  static constexpr const char* kName = "$wheel";
  static constexpr auto kFields = std::array{
      RETICK_FIELD(position), RETICK_FIELD(radius),    RETICK_FIELD(travel), RETICK_FIELD(steering),
      RETICK_FIELD(drive),    RETICK_FIELD(handbrake), RETICK_FIELD(grip)};
  static constexpr std::array<Limits, kFields.size()> kLimits{
      {{-1e3F, 1e3F}, {0.01F, 50}, {0.001F, 50}, kSignedShare, kShare, kShare, {0, 100}}};
};

struct WheelMotion {
  std::uint64_t ground = 0;  ///< A shape_key, or 0 in the air.
  Vec3 point;                ///< Of the ground, from the centre of mass, in world axes.
  Vec3 normal;
  Vec3 ground_velocity;
  Vec3 force;  ///< Rolling, sideways and normal. The next step starts from it.
  float compression = 0;
  float steering = 0;
  float angle = 0;
  float spin = 0;
  float skid = 0;
  std::uint32_t material = 0;
};

template <>
struct Record<WheelMotion> {
  using Type = WheelMotion;
  static constexpr const char* kName = "$wheel_motion";
  static constexpr auto kFields = std::array{RETICK_FIELD(ground),   RETICK_FIELD(point),
                                             RETICK_FIELD(normal),   RETICK_FIELD(ground_velocity),
                                             RETICK_FIELD(force),    RETICK_FIELD(compression),
                                             RETICK_FIELD(steering), RETICK_FIELD(angle),
                                             RETICK_FIELD(spin),     RETICK_FIELD(skid),
                                             RETICK_FIELD(material)};
  static constexpr std::array<Limits, kFields.size()> kLimits{{kWhole,
                                                               kAnySpeed,
                                                               {-2, 2},
                                                               kAnySpeed,
                                                               kAnySize,
                                                               {0, 100},
                                                               {-4, 4},
                                                               {-7, 7},
                                                               kAnySpeed,
                                                               kAnySpeed,
                                                               kWhole}};
};

/// It has key 0. A world whose air is the default has none.
template <>
struct Record<Air> {
  using Type = Air;
  static constexpr const char* kName = "$air";
  static constexpr auto kFields = std::array{RETICK_FIELD(wind), RETICK_FIELD(density)};
  static constexpr std::array<Limits, kFields.size()> kLimits{{{-1e6F, 1e6F}, {0, 1e6F}}};
};

struct Sail {
  float drag = 0;

  bool operator==(const Sail&) const = default;
};

template <>
struct Record<Sail> {
  using Type = Sail;
  static constexpr const char* kName = "$sail";
  static constexpr auto kFields = std::array{RETICK_FIELD(drag)};
  static constexpr std::array<Limits, kFields.size()> kLimits{{{0, 1e3F}}};
};

}  // namespace retick::detail
