#include "sim/world/settings.hpp"

#include <numbers>

#include "sim/dynamics/integrate.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/arguments.hpp"

namespace retick::detail {
namespace {

constexpr float kJointRate = 0.3F;  ///< Cycles a substep.
constexpr float kJointDampingRatio = 1;

template <class To, class From>
To converted(const From& from) {
  return {canonical(from.gravity),
          from.time_step,
          from.substeps,
          from.sleep != 0,
          canonical(from.sleep_speed),
          from.sleep_delay,
          from.contact_hertz,
          canonical(from.contact_damping_ratio),
          canonical(from.max_push_speed),
          canonical(from.bounce_speed),
          from.max_speed,
          from.max_angular_speed,
          canonical(from.hit_speed)};
}

Softness spring(float hertz, float damping_ratio, float h) {
  const float omega = 2 * std::numbers::pi_v<float> * hertz;
  const float drag = 2 * damping_ratio + h * omega;
  const float stiffness = h * omega * drag;
  return {.bias_rate = omega / drag, .scale = stiffness / (1 + stiffness)};
}

}  // namespace

Status validate(const Settings& s) {
  RETICK_TRY(check("gravity", s.gravity, 1e6F));
  RETICK_TRY(check("time_step", s.time_step, 1e-5F, 1));
  RETICK_TRY(check("substeps", static_cast<float>(s.substeps), 1, 64));
  RETICK_TRY(check("sleep_speed", s.sleep_speed, 0, 1e3F));
  RETICK_TRY(check("sleep_delay", s.sleep_delay, 1e-3F, 100));
  RETICK_TRY(check("contact_hertz", s.contact_hertz, 0.01F, 1e5F));
  RETICK_TRY(check("contact_damping_ratio", s.contact_damping_ratio, 0, 1e3F));
  RETICK_TRY(check("max_push_speed", s.max_push_speed, 0, kSpeedLimit));
  RETICK_TRY(check("bounce_speed", s.bounce_speed, 0, kSpeedLimit));
  RETICK_TRY(check("hit_speed", s.hit_speed, 0, kSpeedLimit));
  RETICK_TRY(check("max_speed", s.max_speed, 1e-3F, kSpeedLimit));
  return check("max_angular_speed", s.max_angular_speed, 1e-3F, kSpeedLimit);
}

SettingsRecord to_record(const Settings& settings) { return converted<SettingsRecord>(settings); }

Settings to_settings(const SettingsRecord& record) { return converted<Settings>(record); }

StepConstants step_constants(const SettingsRecord& s) {
  const float h = s.time_step / static_cast<float>(s.substeps);
  const float hertz = min(s.contact_hertz, 0.25F / h);
  return {.gravity = s.gravity,
          .time_step = s.time_step,
          .substeps = s.substeps,
          .contact = spring(hertz, s.contact_damping_ratio, h),
          // Stiffer, so that a heavy body cannot press a light one into the ground.
          .one_sided_contact = spring(2 * hertz, s.contact_damping_ratio, h),
          // As stiff as the substeps allow.
          .joint = spring(kJointRate / h, kJointDampingRatio, h),
          .max_push_speed = s.max_push_speed,
          .bounce_speed = s.bounce_speed,
          .max_speed = s.max_speed,
          .max_angular_speed = min(s.max_angular_speed, kMaxTurn / s.time_step),
          .sleep_speed = s.sleep_speed,
          .sleep_delay = s.sleep_delay,
          .sleep = s.sleep != 0};
}

}  // namespace retick::detail
