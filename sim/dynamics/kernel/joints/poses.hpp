// Bodies' poses within a step. Contacts make do with Jacobians that hold for a whole step, but a
// joint would drift and lose energy, so in an island with joints the bodies turn in every substep.
#pragma once

#include "sim/dynamics/kernel/bodies.hpp"

namespace retick::detail {

/// One struct a body: its rotation, then how far its centre has moved since the step began.
inline constexpr std::size_t kPoseFloats = 8;

/// One vector of bodies. `first` is always the index of its first body in the arrays.
template <class F>
class PoseLanes {
 public:
  void prepare(const BodyLanes<F>& bodies, std::size_t first, float* poses) {
    root_ = bodies.frame().root;
    velocity_ = bodies.mean_velocity();
    start(bodies.rotation(), first, poses);
  }

  /// To a joint, a static or kinematic body is one that no impulse moves.
  void prepare(const Motion* const* supports, std::size_t first, const BodyArrays& arrays,
               float* poses) {
    root_ = {};
    velocity_ = {T::gather4([&](std::size_t i) { return &supports[i]->velocity; }).xyz,
                 T::gather4([&](std::size_t i) { return &supports[i]->angular_velocity; }).xyz};
    BodyFrame<F>{.velocity = velocity_}.scatter(
        [&](std::size_t i) { return arrays.frames + (first + i) * BodyFrame<F>::kFloats; });
    scatter_twist<F>({}, [&](std::size_t i) { return arrays.change + (first + i) * kTwistFloats; });
    start(gather_rotation<F>([&](std::size_t i) { return &supports[i]->rotation; }), first, poses);
  }

  void move(std::size_t first, const BodyArrays& arrays, float* poses, float h, float max_turn) {
    const Twist<F> change =
        gather_twist<F>([&](std::size_t i) { return arrays.change + (first + i) * kTwistFloats; });
    shift_ += (velocity_.linear + change.linear) * F(h);
    Vector3<F> angle = (velocity_.angular + root_ * change.angular) * F(h);
    cap_length(angle, F(max_turn));
    turn_ = turn_by(canonical(angle)) * turn_;
    publish(turn_ * rotation_, first, poses);
  }

  /// Since the step began.
  [[nodiscard]] const Quaternion<F>& turn() const { return turn_; }

 private:
  using T = Transpose<F>;

  void start(const Quaternion<F>& rotation, std::size_t first, float* poses) {
    rotation_ = rotation;
    turn_ = {};
    shift_ = {};
    publish(rotation, first, poses);
  }

  void publish(const Quaternion<F>& q, std::size_t first, float* poses) const {
    float* at = poses + first * kPoseFloats;
    T::scatter4({{q.x, q.y, q.z}, q.w}, [&](std::size_t i) { return at + i * kPoseFloats; });
    T::scatter4({shift_, 0.0F}, [&](std::size_t i) { return at + i * kPoseFloats + 4; });
  }

  Matrix3<F> root_;
  Twist<F> velocity_;
  Quaternion<F> rotation_, turn_;
  Vector3<F> shift_;
};

}  // namespace retick::detail
