// Moving a pose through one step, for floats and lanes alike.
#pragma once

#include "sim/dynamics/records.hpp"
#include "sim/math/vec.hpp"

namespace retick::detail {

/// The most that a body turns in one step, in radians: the range of the series in turn_by.
inline constexpr float kMaxTurn = 8;

/// The rotation by the vector `angle`: a quarter of it from the series of tan, squared twice.
template <class F>
Quaternion<F> turn_by(const Vector3<F>& angle) {
  const Vector3<F> eighth = angle * F(0.125F);
  const F x2 = length_squared(eighth);
  Vector3<F> axis =
      eighth * (F(1.0F) + x2 * (F(1.0F / 3) + x2 * (F(2.0F / 15) + x2 * F(0.0539683F))));
  F w = F(1.0F);
  for (int i = 0; i < 2; ++i) {
    const F squared = w * w - length_squared(axis);
    axis = axis * (w + w);
    w = squared;
  }
  return normalized(Quaternion<F>{axis.x, axis.y, axis.z, w});
}

/// Shortens `v` to `limit` if it is longer, and returns its length.
template <class F>
F cap_length(Vector3<F>& v, const F& limit) {
  const F size = length(v);
  v = v * (limit / max(size, limit));
  return min(size, limit);
}

inline Position moved(const Position& position, const Vec3& by) {
  const Position limit{kWorldLimit, kWorldLimit, kWorldLimit};
  return min(max(position + to_position(by), -limit), limit);
}

}  // namespace retick::detail
