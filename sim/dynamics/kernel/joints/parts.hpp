// The parts that joints are assembled from. Each takes a speed and returns the impulse to add.
//
// A part that a lane does not use only ever adds zeros, so a vector may skip the parts that none of
// its lanes use, and a joint gives the same bits whichever others share its vector.
#pragma once

#include "sim/dynamics/kernel/joints/linkage.hpp"

namespace retick::detail {

/// A damped spring, integrated implicitly. With K the response that its frequency is tuned to:
///   dC/dt + rate C + give K impulse = 0
/// Catto, "Soft Constraints: Reinventing the Spring" (2011).
template <class F>
struct Tuning {
  F rate, give;

  static Tuning of(const F& hertz, const F& damping_ratio, float h) {
    const F omega = max(hertz, F(1e-3F)) * (2 * kHalfTurn);
    const F drag = damping_ratio * 2.0F + omega * h;
    return {omega / drag, F(1.0F) / (omega * h * drag)};
  }
};

/// low <= C <= high. One impulse serves both stops: it is positive at the low one.
template <class F>
struct LimitPart {
  F low, high, impulse;

  F solve(const F& value, const F& speed, const F& mass, const JointContext& context, bool soft) {
    const F rate = soft ? context.soft.bias_rate : 0.0F;
    const F scale = soft ? context.soft.scale : 1.0F;
    // Short of a stop, the axis may move just fast enough to reach it within the substep.
    const auto stop = [&](const F& room, const F& held, const F& leaving) {
      const auto clear = F(0.0F) < room;
      const F wanted = held - mass * (leaving + room * select(clear, F(context.per_h), rate));
      return max(wanted, 0.0F) * select(clear, F(1.0F), scale);
    };
    const F before = impulse;
    impulse = stop(value - low, before, speed) - stop(high - value, -before, -speed);
    return impulse - before;
  }
};

/// dC/dt = target, with a limited impulse.
template <class F>
struct MotorPart {
  F target, most, impulse;

  F solve(const F& speed, const F& mass) {
    const F before = impulse;
    impulse = clamp(before - mass * (speed - target), -most, most);
    return impulse - before;
  }
};

/// Pulls C towards a target, with a limited impulse.
template <class F>
struct SpringPart {
  Tuning<F> tuning;
  F target, most, impulse;
  F give, mass;

  /// `response` is the axis's own, and `tuned` what is left of it once the joint's locks hold.
  void tune(const F& response, const F& tuned, const F& noise) {
    give = tuning.give * tuned;
    mass = reciprocal_above(select(noise < response, response + give, F(0.0F)), F(0.0F));
  }

  F solve(const F& value, const F& speed) {
    const F before = impulse;
    const F excess = speed + tuning.rate * (value - target) + give * before;
    impulse = clamp(before - mass * excess, -most, most);
    return impulse - before;
  }
};

/// w = 0 about every axis, with a limited impulse.
template <class F>
struct FrictionPart {
  Inverse<F> mass;
  Vector3<F> impulse;
  F most;

  Vector3<F> solve(const Vector3<F>& spin) {
    const Vector3<F> before = impulse;
    impulse = within_ball(before - mass * spin, most);
    return impulse - before;
  }
};

/// A spring about every axis, on the rotation vector from a target to B's frame.
template <class F>
struct DrivePart {
  Tuning<F> tuning;
  Quaternion<F> target;
  Symmetric<F> give;
  Inverse<F> mass;
  Vector3<F> bias, impulse;
  F most;

  void aim(const Quaternion<F>& frame_a, const Quaternion<F>& frame_b, const Symmetric<F>& response,
           const Symmetric<F>& tuned) {
    bias = rotation_vector(frame_b * conjugate(frame_a * target)) * tuning.rate;
    give = tuned * tuning.give;
    mass = {response + give, {1.0F, 1.0F, 1.0F}, 0.0F};
  }

  Vector3<F> solve(const Vector3<F>& spin) {
    const Vector3<F> before = impulse;
    impulse = within_ball(before - mass * (spin + bias + give * before), most);
    return impulse - before;
  }
};

}  // namespace retick::detail
