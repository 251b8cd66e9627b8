// The records that belong to a world as a whole.
#pragma once

#include <array>
#include <cstdint>

#include "sim/state/record.hpp"
#include "sim/world/defs.hpp"

namespace retick::detail {

/// Settings, with no padding. There is one, with key 0.
struct SettingsRecord {
  Vec3 gravity;
  float time_step = 0;
  std::uint32_t substeps = 0;
  std::uint32_t sleep = 0;
  float sleep_speed = 0;
  float sleep_delay = 0;
  float contact_hertz = 0;
  float contact_damping_ratio = 0;
  float max_push_speed = 0;
  float bounce_speed = 0;
  float max_speed = 0;
  float max_angular_speed = 0;
  float hit_speed = 1;
};

template <>
struct Record<SettingsRecord> {
  using Type = SettingsRecord;
  static constexpr const char* kName = "$settings";
  static constexpr std::array kFields{
      RETICK_FIELD(gravity),        RETICK_FIELD(time_step),
      RETICK_FIELD(substeps),       RETICK_FIELD(sleep),
      RETICK_FIELD(sleep_speed),    RETICK_FIELD(sleep_delay),
      RETICK_FIELD(contact_hertz),  RETICK_FIELD(contact_damping_ratio),
      RETICK_FIELD(max_push_speed), RETICK_FIELD(bounce_speed),
      RETICK_FIELD(max_speed),      RETICK_FIELD(max_angular_speed),
      RETICK_FIELD(hit_speed)};
};

/// There is one, with key 0.
struct Clock {
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
};

template <>
struct Record<Clock> {
  using Type = Clock;
  static constexpr const char* kName = "$clock";
  static constexpr std::array kFields{RETICK_FIELD(tick), RETICK_FIELD(seed)};
};

/// Keyed by the spawner's number. One that has done nothing yet has no record.
struct SpawnerRecord {
  std::uint64_t serial = 0;  ///< Of its newest body or joint.
  std::uint64_t draws = 0;   ///< From its random stream.
};

template <>
struct Record<SpawnerRecord> {
  using Type = SpawnerRecord;
  static constexpr const char* kName = "$spawner";
  static constexpr std::array kFields{RETICK_FIELD(serial), RETICK_FIELD(draws)};
};

/// Keyed by a kinematic body whose velocity came from World::move_to and lasts for one step.
struct TargetRecord {
  std::uint64_t reached = 0;
};

template <>
struct Record<TargetRecord> {
  using Type = TargetRecord;
  static constexpr const char* kName = "$target";
  static constexpr std::array kFields{RETICK_FIELD(reached)};
};

}  // namespace retick::detail
