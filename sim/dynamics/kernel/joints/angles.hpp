// The three angles of one frame in another, with their exact Jacobians.
#pragma once

#include "sim/dynamics/kernel/joints/algebra.hpp"

namespace retick::detail {

/// The rate of each angle is its axis dotted with the relative angular velocity.
template <class F>
struct Angles {
  Vector3<F> values;
  Matrix3<F> axes;
};

/// A twist about x, then a swing by theta about n that takes x to x', given as theta n:
///   d twist/dt = w . (x + x') / (1 + x . x')
///   d(theta n)/dt = n (w . n) + (x x n) (w . (x' x n)) theta / sin theta
/// Where `cone` is set, the second angle is theta itself.
template <class F, class Mask>
Angles<F> twist_and_swing(const Quaternion<F>& q, const Mask& cone) {
  const Vector3<F> x = to_matrix(q).x;
  const F sine = sqrt(x.y * x.y + x.z * x.z);
  const F swing = angle_of(sine, x.x);
  const F per_sine = F(1.0F) / max(sine, F(1e-12F));
  const Vector3<F> n = select(sine < F(1e-12F), Vector3<F>{0.0F, 1.0F, 0.0F},
                              Vector3<F>{0.0F, -x.z * per_sine, x.y * per_sine});
  // Both Jacobians grow without bound as the swing nears half a turn.
  const Vector3<F> round = cross(x, n) * clamp(swing * per_sine, F(1.0F), F(10.0F));
  const F level = x.x + 1.0F;
  const F twist = angle_of(select(q.w < F(0.0F), -q.x, q.x), abs(q.w)) * 2.0F;
  return {{twist, select(cone, swing, swing * n.y), swing * n.z},
          {Vector3<F>{level, x.y, x.z} * (F(1.0F) / max(level, F(0.02F))),
           select(cone, n, n * n.y - round * n.z), n * n.z + round * n.y}};
}

/// Steering about x, spin about the axle, which is not measured, and a small camber.
template <class F>
Angles<F> wheel_angles(const Quaternion<F>& q) {
  const Vector3<F> axle = to_matrix(q).y;
  return {{angle_of(axle.z, axle.y), 0.0F, -axle.x},
          {Vector3<F>{1.0F, 0.0F, 0.0F} - axle * axle.x, axle, {0.0F, -axle.z, axle.y}}};
}

}  // namespace retick::detail
