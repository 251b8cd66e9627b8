// Every joint but a plain ball and socket, for one vector of joints: a linear and an angular triad.
//
// An angular impulse moves the anchors apart, and the linear locks then undo part of its effect. So
// the angular parts work on the Schur complement of those locks,
//   K' = K_angular - coupling K_linear^-1 transpose(coupling)
// and hand the locks their share at once. A motor thus feels a door's inertia about its hinge
// rather than about its centre, and a weld is solved as a whole.
#pragma once

#include <array>

#include "sim/dynamics/kernel/joints/angles.hpp"
#include "sim/dynamics/kernel/joints/triad.hpp"

namespace retick::detail {

template <class F>
class AxesJoint {
 public:
  RETICK_PASS void prepare(const JointTask* tasks, const JointContext& context) {
    linkage_.prepare(tasks, context.arrays);
    linear_.prepare(tasks, &JointAxes::linear, &AxisForces::linear, context);
    angular_.prepare(tasks, &JointAxes::angular, &AxisForces::angular, context);
    const Quad<F> lock = T::gather4([&](std::size_t i) { return &tasks[i].axes->lock_hertz; });
    angular_.soften_locks(lock.xyz.x, lock.xyz.y, lock.xyz.z, context.h);
    frame_a_ = gather_rotation<F>([&](std::size_t i) { return &tasks[i].joint->rotation_a; }) *
               gather_rotation<F>([&](std::size_t i) { return &tasks[i].axes->bend; });
    frame_b_ = gather_rotation<F>([&](std::size_t i) { return &tasks[i].joint->rotation_b; });
    prepare_ball(tasks, context.h);

    std::array<std::array<float, 4>, F::kWidth> kinds;
    for (std::size_t i = 0; i < F::kWidth; ++i) {
      const JointKind kind = tasks[i].joint->kind;
      const AxisSettings& swing = tasks[i].axes->angular[1];
      kinds[i] = {kind == JointKind::Distance ? 1.0F : 0.0F, kind == JointKind::Wheel ? 1.0F : 0.0F,
                  kind == JointKind::Spherical && swing.low < swing.high ? 1.0F : 0.0F, 0.0F};
    }
    const Vector3<F> is = T::gather4([&](std::size_t i) { return kinds[i].data(); }).xyz;
    distance_ = F(0.0F) < is.x;
    wheel_ = F(0.0F) < is.y;
    cone_ = F(0.0F) < is.z;
    // Locks away from the origin need the frame's axes too.
    framed_ = (linear_.all_locked() <= F(0.0F)) | (F(0.0F) < length_squared(linear_.centres()));
    has_frames_ = any(framed_);
    has_angles_ = angular_.used();
    turns_ = has_angles_ || has_friction_ || has_drive_;
    total_ = {};
  }

  RETICK_PASS void locate(const JointContext& context) {
    const auto place = linkage_.locate(context.poses);
    const Quaternion<F> frame_a = place.rotation_a * frame_a_;
    const Matrix3<F> axes = to_matrix(frame_a);
    const Matrix3<F> coupling = locate_linear(place.gap, axes);
    if (!turns_) {
      return;
    }
    // The soft pass's locks take only `scale` of their share.
    const Matrix3<F> rows = transposed(coupling);
    const Inverse<F>& locks = linear_.lock_mass();
    const Matrix3<F> share{locks * rows.x, locks * rows.y, locks * rows.z};
    const Symmetric<F> lost = Symmetric<F>::of(coupling * share);
    const F part = -context.soft.scale;
    coupling_ = coupling;
    share_ = {share.x * part, share.y * part, share.z * part};
    response_ = linkage_.inverse_inertia() + lost * part;

    const Quaternion<F> frame_b = place.rotation_b * frame_b_;
    const auto tuned = [&] { return linkage_.inverse_inertia() + lost * F(-0.9999F); };
    if (has_angles_) {
      locate_angular(conjugate(frame_a) * frame_b, axes);
      if (angular_.has_springs()) {
        angular_.tune(tuned().along(angular_axes_));
      }
    }
    if (has_friction_) {
      friction_.mass = {response_, {1.0F, 1.0F, 1.0F}, 0.0F};
    }
    if (has_drive_) {
      drive_.aim(frame_a, frame_b, response_, tuned());
    }
  }

  RETICK_PASS void solve(const JointContext& context, bool soft) {
    const auto change = linkage_.gather(context.arrays.change);
    const Twist<F> speeds = linkage_.speeds(change);
    Vector3<F> push = linear_.solve(
        has_frames_ ? transposed_times(linear_axes_, speeds.linear) : speeds.linear, context, soft);
    Vector3<F> turn;
    if (turns_) {
      turn = solve_angular(speeds.angular + coupling_ * push, context, soft);
      const Vector3<F> share = share_ * turn;
      linear_.add_to_locks(share);
      push += share;
    }
    linkage_.apply(linkage_.wrench(Twist<F>{in_world(push), turn}), change, context.arrays.change);
    if (!soft) {
      const Twist<F> now = impulse();
      total_ = {total_.linear + now.linear, total_.angular + now.angular};
    }
  }

  RETICK_PASS void finish(const JointTask* tasks, const JointContext& context,
                          float time_step) const {
    linear_.finish(tasks, &AxisForces::linear, context.per_h);
    angular_.finish(tasks, &AxisForces::angular, context.per_h);
    const F per_h = context.per_h;
    const F per_step = 1 / time_step;
    scatter_twist<F>({canonical(total_.linear * per_step), {}},
                     [&](std::size_t i) { return reinterpret_cast<float*>(tasks[i].forces); });
    scatter_twist<F>(
        {canonical(friction_.impulse * per_h), canonical(drive_.impulse * per_h)},
        [&](std::size_t i) { return reinterpret_cast<float*>(&tasks[i].axis_forces->friction); });
    T::scatter4({canonical(total_.angular * per_step), angular_.yielding()},
                [&](std::size_t i) { return &tasks[i].axis_forces->mean_torque; });
  }

  [[nodiscard]] const Linkage<F>& linkage() const { return linkage_; }
  RETICK_PASS [[nodiscard]] Wrench<F> wrench() const { return linkage_.wrench(impulse()); }

 private:
  using T = Transpose<F>;
  using Mask = typename F::Mask;

  void prepare_ball(const JointTask* tasks, float h) {
    const Quad<F> ball = T::gather4([&](std::size_t i) { return &tasks[i].axes->drive_hertz; });
    const Twist<F> stored = gather_twist<F>(
        [&](std::size_t i) { return reinterpret_cast<float*>(&tasks[i].axis_forces->friction); });
    friction_.most = ball.w * h;
    friction_.impulse = within_ball(stored.linear * F(h), friction_.most);
    drive_.most = select(F(0.0F) < ball.xyz.x, ball.xyz.z * h, F(0.0F));
    drive_.impulse = within_ball(stored.angular * F(h), drive_.most);
    has_friction_ = any(F(0.0F) < friction_.most);
    has_drive_ = any(F(0.0F) < drive_.most);
    if (has_drive_) {
      drive_.tuning = Tuning<F>::of(ball.xyz.x, ball.xyz.y, h);
      drive_.target = gather_rotation<F>([&](auto i) { return &tasks[i].axes->drive_target; });
    }
  }

  /// Returns the change in w for each unit of impulse along the linear axes. Where the anchors are
  /// pinned together those are the world's, so the impulse does not turn with A.
  Matrix3<F> locate_linear(const Vector3<F>& gap, const Matrix3<F>& frame) {
    if (has_frames_) {
      const F span = length(gap);
      const Vector3<F> line =
          select(distance_ & (F(1e-6F) < span), gap * (F(1.0F) / max(span, F(1e-6F))), frame.x);
      linear_axes_ = {select(framed_, line, Vector3<F>{1.0F, 0.0F, 0.0F}),
                      select(framed_, frame.y, Vector3<F>{0.0F, 1.0F, 0.0F}),
                      select(framed_, frame.z, Vector3<F>{0.0F, 0.0F, 1.0F})};
      linkage_.extend_a(select(framed_, gap, Vector3<F>{}));
    }
    const auto response = linkage_.response();
    if (!has_frames_) {
      linear_.locate(gap, response.linear, linkage_.least_inverse_mass());
      return response.coupling;
    }
    linear_.locate(transposed_times(linear_axes_, gap), response.linear.along(linear_axes_),
                   linkage_.least_inverse_mass());
    if (linear_.has_springs()) {
      // Where the bodies cannot turn on each other, their levers take nothing from the spring.
      const Vector3<F> m = linkage_.inverse_mass();
      const F rigid = angular_.all_locked();
      const Symmetric<F> direct{m.x, 0.0F, 0.0F, m.y, 0.0F, m.z};
      linear_.tune((direct * rigid + response.linear * (F(1.0F) - rigid)).along(linear_axes_));
    }
    return response.coupling * linear_axes_;
  }

  void locate_angular(const Quaternion<F>& b_in_a, const Matrix3<F>& frame) {
    Angles<F> angles = twist_and_swing(b_in_a, cone_);
    if (any(wheel_)) {
      const Angles<F> wheel = wheel_angles(b_in_a);
      angles = {
          select(wheel_, wheel.values, angles.values),
          {select(wheel_, wheel.axes.x, angles.axes.x), select(wheel_, wheel.axes.y, angles.axes.y),
           select(wheel_, wheel.axes.z, angles.axes.z)}};
    }
    angles.values.x = unwrapped(angles.values.x, angular_.centres().x);
    angular_axes_ = frame * angles.axes;
    angular_.locate(angles.values, response_.along(angular_axes_), 0.0F);
  }

  Vector3<F> solve_angular(const Vector3<F>& spin, const JointContext& context, bool soft) {
    Vector3<F> turn;
    if (has_drive_ && soft) {
      turn = drive_.solve(spin);
    }
    if (has_friction_) {
      turn += friction_.solve(spin + response_ * turn);
    }
    if (has_angles_) {
      const Vector3<F> now = has_drive_ || has_friction_ ? spin + response_ * turn : spin;
      turn += angular_axes_ * angular_.solve(transposed_times(angular_axes_, now), context, soft);
    }
    return turn;
  }

  [[nodiscard]] Vector3<F> in_world(const Vector3<F>& linear) const {
    return has_frames_ ? linear_axes_ * linear : linear;
  }

  [[nodiscard]] Twist<F> impulse() const {
    const Vector3<F> ball = drive_.impulse + friction_.impulse;
    return {in_world(linear_.impulse()),
            has_angles_ ? ball + angular_axes_ * angular_.impulse() : ball};
  }

  Linkage<F> linkage_;
  Triad<F> linear_, angular_;
  Quaternion<F> frame_a_, frame_b_;  ///< In each body's axes.
  Matrix3<F> linear_axes_, angular_axes_;
  Matrix3<F> coupling_;
  Matrix3<F> share_;       ///< The linear locks' impulse for each unit of angular impulse.
  Symmetric<F> response_;  ///< K'
  Twist<F> total_;
  FrictionPart<F> friction_;
  DrivePart<F> drive_;
  Mask framed_, distance_, wheel_, cone_;
  bool has_frames_, has_angles_, has_friction_, has_drive_, turns_;
};

}  // namespace retick::detail
