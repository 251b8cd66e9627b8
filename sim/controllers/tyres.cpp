#include "sim/controllers/tyres.hpp"

#include <utility>

namespace retick::detail {
namespace {

constexpr int kIterations = 8;

void change_impulse(Tyre& tyre, Forecast& chassis, const Vec3& impulse) {
  const Vec3 change = impulse - tyre.impulse;
  chassis.push(tyre.arm, tyre.axes.x * change.x + tyre.axes.z * change.z);
  chassis.push(tyre.side_arm, tyre.axes.y * change.y);
  tyre.impulse = impulse;
}

/// An implicit spring and damper, which only push:   impulse = spring - damper * speed
void solve_suspension(Tyre& tyre, Forecast& chassis) {
  const float mobility = chassis.mobility(tyre.arm, tyre.axes.z);
  const float unloaded = tyre.speed(chassis).z - mobility * tyre.impulse.z;
  const float sprung = (tyre.spring - tyre.damper * unloaded) / (1 + tyre.damper * mobility);
  const float stopped = (tyre.stop_speed - unloaded) / mobility;
  change_impulse(tyre, chassis, {tyre.impulse.x, tyre.impulse.y, max(max(sprung, stopped), 0.0F)});
}

/// Sideways:   impulse = -grip * speed / creep,   which is rigid at a standstill.
/// Rolling, it is the drive and as much of the brake as would stop the wheel. The two together
/// stay within the circle of its grip.
void solve_grip(Tyre& tyre, Forecast& chassis, float drive, float brake) {
  const float grip = tyre.friction * tyre.impulse.z;
  // One mass for both directions, so that a locked tyre's force ends up against its slide.
  const float mass = 1 / max(chassis.mobility(tyre.arm, tyre.axes.x),
                             chassis.mobility(tyre.side_arm, tyre.axes.y));
  const Vec3 to_stop = tyre.impulse - tyre.speed(chassis) * mass;
  const float hold = brake + tyre.lock * (grip + tyre.lock * abs(to_stop.x));
  const float give = mass * tyre.creep * (1 - tyre.lock);
  Vec3 wanted{drive + clamp(to_stop.x - drive, -hold, hold),
              give > 0 ? to_stop.y * grip / (grip + give) : to_stop.y, 0};
  const float size = length(wanted);
  tyre.sliding = size > grip;
  wanted = tyre.sliding ? wanted * (grip / size) : wanted;
  change_impulse(tyre, chassis, {wanted.x, wanted.y, tyre.impulse.z});
}

}  // namespace

void solve_tyres(std::span<Tyre> tyres, Forecast& chassis, float drive, float brake) {
  for (Tyre& tyre : tyres) {
    const Vec3 last = std::exchange(tyre.impulse, {});
    change_impulse(tyre, chassis, last);
  }
  for (int i = 0; i < kIterations; ++i) {
    float load = 1e-20F;
    float driven_load = 1e-20F;
    for (Tyre& tyre : tyres) {
      solve_suspension(tyre, chassis);
      load += tyre.impulse.z;
      driven_load += tyre.impulse.z * tyre.drive;
    }
    for (Tyre& tyre : tyres) {
      solve_grip(tyre, chassis, drive * (tyre.impulse.z * tyre.drive / driven_load),
                 brake * (tyre.impulse.z / load));
    }
  }
}

}  // namespace retick::detail
