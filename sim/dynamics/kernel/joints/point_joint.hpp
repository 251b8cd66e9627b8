// A plain ball and socket, for one vector of joints: gap = 0.
#pragma once

#include "sim/dynamics/kernel/joints/linkage.hpp"

namespace retick::detail {

template <class F>
class PointJoint {
 public:
  void prepare(const JointTask* tasks, const JointContext& context) {
    linkage_.prepare(tasks, context.arrays);
    impulse_ = gather_twist<F>(forces(tasks)).angular * F(context.h);
    total_ = {};
  }

  RETICK_PASS void locate(const JointContext& context) {
    gap_ = linkage_.locate(context.poses).gap;
    mass_ = {linkage_.response().linear, {1.0F, 1.0F, 1.0F}, linkage_.least_inverse_mass()};
  }

  /// The soft pass closes the gap, and the rigid one takes back the speed that this took.
  RETICK_PASS void solve(const JointContext& context, bool soft) {
    const auto change = linkage_.gather(context.arrays.change);
    const Vector3<F> speed = linkage_.speeds(change).linear;
    const Vector3<F> before = impulse_;
    if (soft) {
      impulse_ =
          (before - mass_ * (speed + gap_ * F(context.soft.bias_rate))) * F(context.soft.scale);
    } else {
      impulse_ = before - mass_ * speed;
      total_ += impulse_;
    }
    linkage_.apply(linkage_.wrench(impulse_ - before), change, context.arrays.change);
  }

  void finish(const JointTask* tasks, const JointContext& context, float time_step) const {
    scatter_twist<F>({canonical(total_ * F(1 / time_step)), canonical(impulse_ * F(context.per_h))},
                     forces(tasks));
  }

  [[nodiscard]] const Linkage<F>& linkage() const { return linkage_; }
  [[nodiscard]] Wrench<F> wrench() const { return linkage_.wrench(impulse_); }

 private:
  static auto forces(const JointTask* tasks) {
    return [tasks](std::size_t i) { return reinterpret_cast<float*>(tasks[i].forces); };
  }

  Linkage<F> linkage_;
  Inverse<F> mass_;
  Vector3<F> gap_, impulse_, total_;
};

}  // namespace retick::detail
