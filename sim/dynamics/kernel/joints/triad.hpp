// Three linear or three angular axes of a joint. Each has a spring, a motor and limits of its own,
// and those that are locked are solved as one block.
#pragma once

#include <array>

#include "sim/dynamics/kernel/joints/parts.hpp"

namespace retick::detail {

template <class F>
class Triad {
 public:
  using Settings = std::array<AxisSettings, 3> JointAxes::*;
  using Forces = PartForces AxisForces::*;

  RETICK_PASS void prepare(const JointTask* tasks, Settings settings, Forces forces,
                           const JointContext& context) {
    const auto stored = [&](Vec3 PartForces::* part) {
      return T::gather4([&](auto i) { return &(tasks[i].axis_forces->*forces.*part); }).xyz *
             F(context.h);
    };
    const Vector3<F> hold = stored(&PartForces::hold);
    const Vector3<F> motor = stored(&PartForces::motor);
    const Vector3<F> spring = stored(&PartForces::spring);
    for (std::size_t k = 0; k < 3; ++k) {
      const auto quad = [&](float AxisSettings::* first) {
        return T::gather4([&](auto i) { return &((tasks[i].axes->*settings)[k].*first); });
      };
      const auto at = kComponents[k];
      locked_.*at = axes_[k].prepare(quad(&AxisSettings::low), quad(&AxisSettings::hertz),
                                     {hold.*at, motor.*at, spring.*at}, context.h);
    }
    hold_ = scale(hold, locked_);
    lock_mass_ = {};
    has_locks_ = any(F(0.0F) < locked_.x + locked_.y + locked_.z);
    has_springs_ = axes_[0].has_spring || axes_[1].has_spring || axes_[2].has_spring;
    soft_ = {context.soft.bias_rate, context.soft.scale};
    rigid_ = 1.0F;
    most_ = kNoLimit;
    has_cap_ = false;
    yielding_ = 0.0F;
  }

  /// Turns the locks into a spring where `hertz` is not 0, and limits their force.
  void soften_locks(const F& hertz, const F& damping_ratio, const F& force, float h) {
    const Tuning<F> tuning = Tuning<F>::of(hertz, damping_ratio, h);
    const auto springy = F(0.0F) < hertz;
    soft_ = {select(springy, tuning.rate, soft_.rate),
             select(springy, F(1.0F) / (tuning.give + 1.0F), soft_.scale)};
    rigid_ = select(springy, F(0.0F), F(1.0F));
    most_ = force * h;
    has_cap_ = any(force < F(kNoLimit));
  }

  [[nodiscard]] bool used() const {
    return has_locks_ || axes_[0].used() || axes_[1].used() || axes_[2].used();
  }
  [[nodiscard]] bool has_springs() const { return has_springs_; }
  /// 1 where all three axes are locked, and otherwise 0.
  [[nodiscard]] F all_locked() const { return locked_.x * locked_.y * locked_.z; }
  [[nodiscard]] const Inverse<F>& lock_mass() const { return lock_mass_; }
  [[nodiscard]] const F& yielding() const { return yielding_; }
  /// The middle of each axis's range.
  [[nodiscard]] Vector3<F> centres() const {
    return {axes_[0].centre, axes_[1].centre, axes_[2].centre};
  }

  /// `response` is along the three axes, and none of its eigenvalues is below `floor`.
  RETICK_PASS void locate(const Vector3<F>& values, const Symmetric<F>& response, const F& floor) {
    values_ = values;
    response_ = response.full();
    if (has_locks_) {
      lock_mass_ = {response, locked_, floor};
      error_ = scale(values - centres(), locked_);
    }
    const F noise = response.trace() * kNoResponse;
    for (std::size_t k = 0; k < 3; ++k) {
      if (axes_[k].has_limits || axes_[k].has_motor) {
        axes_[k].mass = reciprocal_above(response_.*kColumns[k].*kComponents[k], noise);
      }
    }
  }

  /// Tunes each spring to what is left of `response` once the locked axes hold.
  RETICK_PASS void tune(const Symmetric<F>& response) {
    const Inverse<F> locks(response, locked_, 0.0F);
    const Matrix3<F> columns = response.full();
    const F noise = (response_.x.x + response_.y.y + response_.z.z) * kNoResponse;
    for (std::size_t k = 0; k < 3; ++k) {
      const Vector3<F>& column = columns.*kColumns[k];
      const F tuned = max(column.*kComponents[k] - dot(column, locks * column), 0.0F);
      axes_[k].spring.tune(response_.*kColumns[k].*kComponents[k], tuned, noise);
    }
  }

  /// Returns the impulse to add along each axis.
  RETICK_PASS Vector3<F> solve(Vector3<F> speeds, const JointContext& context, bool soft) {
    Vector3<F> added;
    const auto solve_axis = [&](Axis& axis, const F& value, const F& speed,
                                const Vector3<F>& column, const F& response, F& impulse) {
      if (axis.used()) {
        impulse = axis.solve(value, speed, response, context, soft);
        speeds += column * impulse;
      }
    };
    solve_axis(axes_[0], values_.x, speeds.x, response_.x, response_.x.x, added.x);
    solve_axis(axes_[1], values_.y, speeds.y, response_.y, response_.y.y, added.y);
    solve_axis(axes_[2], values_.z, speeds.z, response_.z, response_.z.z, added.z);
    if (!has_locks_) {
      return added;
    }
    const Vector3<F> before = hold_;
    hold_ = soft ? (before - lock_mass_ * (speeds + error_ * soft_.rate)) * soft_.scale
                 : before - (lock_mass_ * speeds) * rigid_;
    if (has_cap_) {
      yielding_ = select(most_ < length(hold_), F(1.0F), soft ? F(0.0F) : yielding_);
      hold_ = within_ball(hold_, most_);
    }
    return added + (hold_ - before);
  }

  void add_to_locks(const Vector3<F>& impulse) { hold_ += impulse; }

  /// Of all the parts together.
  [[nodiscard]] Vector3<F> impulse() const {
    return hold_ + Vector3<F>{axes_[0].impulse(), axes_[1].impulse(), axes_[2].impulse()};
  }

  RETICK_PASS void finish(const JointTask* tasks, Forces forces, float per_h) const {
    const auto each = [&](auto part) {
      return Vector3<F>{(axes_[0].*part).impulse, (axes_[1].*part).impulse,
                        (axes_[2].*part).impulse};
    };
    const Vector3<F> hold = canonical((hold_ + each(&Axis::limit)) * F(per_h));
    const Vector3<F> motor = canonical(each(&Axis::motor) * F(per_h));
    const Vector3<F> spring = canonical(each(&Axis::spring) * F(per_h));
    const auto from = [&](std::size_t first) {
      return [=](std::size_t i) {
        return reinterpret_cast<float*>(&(tasks[i].axis_forces->*forces)) + first;
      };
    };
    scatter_twist<F>({hold, motor}, from(0));
    T::scatter4({{motor.z, spring.x, spring.y}, spring.z}, from(5));
  }

 private:
  using T = Transpose<F>;

  static constexpr std::array kComponents{&Vector3<F>::x, &Vector3<F>::y, &Vector3<F>::z};
  static constexpr std::array kColumns{&Matrix3<F>::x, &Matrix3<F>::y, &Matrix3<F>::z};

  struct Axis {
    LimitPart<F> limit;
    MotorPart<F> motor;
    SpringPart<F> spring;
    F mass;
    F centre;  ///< Of its range; if it has none, the spring's target.
    bool has_limits, has_motor, has_spring;

    /// Takes the two halves of AxisSettings and the three impulses, and returns 1 if it is locked.
    F prepare(const Quad<F>& first, const Quad<F>& second, const Vector3<F>& impulses, float h) {
      const F& low = first.xyz.x;
      const F& high = first.xyz.y;
      const auto locked = high <= low;
      const auto bounded = (F(-kNoLimit) < low) | (high < F(kNoLimit));
      const auto limited = bounded & (low < high);
      const F motor_most = select(locked, F(0.0F), first.w * h);
      const F spring_most = select(locked | (second.xyz.x <= F(0.0F)), F(0.0F), second.w * h);
      limit = {select(limited, low, F(-kNoLimit)), select(limited, high, F(kNoLimit)),
               select(limited, impulses.x, F(0.0F))};
      motor = {first.xyz.z, motor_most, clamp(impulses.y, -motor_most, motor_most)};
      spring.target = second.xyz.z;
      spring.most = spring_most;
      spring.impulse = clamp(impulses.z, -spring_most, spring_most);
      spring.tuning = Tuning<F>::of(second.xyz.x, second.xyz.y, h);
      centre = select(bounded, (low + high) * 0.5F, spring.target);
      has_limits = any(limited);
      has_motor = any(F(0.0F) < motor_most);
      has_spring = any(F(0.0F) < spring_most);
      return select(locked, F(1.0F), F(0.0F));
    }

    [[nodiscard]] bool used() const { return has_limits || has_motor || has_spring; }
    [[nodiscard]] F impulse() const { return spring.impulse + motor.impulse + limit.impulse; }

    /// The limits come last, so that they win. A spring's force is settled in the soft pass.
    F solve(const F& value, const F& speed, const F& response, const JointContext& context,
            bool soft) {
      F added = 0.0F;
      if (has_spring && soft) {
        added = spring.solve(value, speed);
      }
      if (has_motor) {
        added += motor.solve(speed + response * added, mass);
      }
      if (has_limits) {
        added += limit.solve(value, speed + response * added, mass, context, soft);
      }
      return added;
    }
  };

  struct LockSoftness {
    F rate, scale;
  };

  std::array<Axis, 3> axes_;
  Vector3<F> values_;
  Matrix3<F> response_;
  Vector3<F> locked_;  ///< 1 or 0
  Vector3<F> error_, hold_;
  Inverse<F> lock_mass_;
  LockSoftness soft_;
  F rigid_;  ///< 0 where the locks are a spring, which the rigid pass leaves alone.
  F most_, yielding_;
  bool has_locks_, has_springs_, has_cap_;
};

}  // namespace retick::detail
