// The mathematics that joints need beyond vectors, for any number of lanes.
#pragma once

#include <numbers>

#include "sim/math/vec.hpp"

namespace retick::detail {

inline constexpr float kHalfTurn = std::numbers::pi_v<float>;

template <class F>
struct Symmetric {
  F xx, xy, xz, yy, yz, zz;

  /// The upper triangle of a matrix that is known to be symmetric.
  static Symmetric of(const Matrix3<F>& m) { return {m.x.x, m.y.x, m.z.x, m.y.y, m.z.y, m.z.z}; }

  [[nodiscard]] Matrix3<F> full() const { return {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}}; }
  [[nodiscard]] F trace() const { return xx + yy + zz; }

  /// transpose(axes) * this * axes
  [[nodiscard]] Symmetric along(const Matrix3<F>& axes) const {
    return of(transposed(axes) * (full() * axes));
  }

  friend Vector3<F> operator*(const Symmetric& m, const Vector3<F>& v) { return m.full() * v; }

  friend Symmetric operator*(const Symmetric& m, const F& s) {
    return {m.xx * s, m.xy * s, m.xz * s, m.yy * s, m.yz * s, m.zz * s};
  }

  friend Symmetric operator+(const Symmetric& a, const Symmetric& b) {
    return {a.xx + b.xx, a.xy + b.xy, a.xz + b.xz, a.yy + b.yy, a.yz + b.yz, a.zz + b.zz};
  }
};

/// A response this much smaller than the others is rounding error: nothing can move that way.
inline constexpr float kNoResponse = 1e-6F;

/// 1 / x, or 0 unless x is above `least`.
template <class F>
F reciprocal_above(const F& x, const F& least) {
  return select(least < x, F(1.0F) / max(x, F(1e-35F)), F(0.0F));
}

/// Solves K x = b by K = L D transpose(L), for a K that may be singular, as when a body's axes are
/// locked. A row that is left out, or that nothing responds to, gets 0.
template <class F>
class Inverse {
 public:
  Inverse() = default;

  /// `rows` is 1 for each row to solve and 0 for the others. No eigenvalue of K is below `floor`.
  Inverse(const Symmetric<F>& k, const Vector3<F>& rows, const F& floor) {
    const F noise = k.trace() * kNoResponse;
    const F least = select(F(0.0F) < floor, F(0.0F), noise);
    const auto invert = [&](const F& pivot) { return reciprocal_above(max(pivot, noise), least); };
    pivots_.x = invert(k.xx) * rows.x;
    yx_ = k.xy * pivots_.x;
    zx_ = k.xz * pivots_.x;
    pivots_.y = invert(k.yy - yx_ * k.xy) * rows.y;
    const F yz = k.yz - yx_ * k.xz;
    zy_ = yz * pivots_.y;
    pivots_.z = invert(k.zz - zx_ * k.xz - zy_ * yz) * rows.z;
  }

  Vector3<F> operator*(const Vector3<F>& b) const {
    const F by = b.y - yx_ * b.x;
    const F z = (b.z - zx_ * b.x - zy_ * by) * pivots_.z;
    const F y = by * pivots_.y - zy_ * z;
    return {b.x * pivots_.x - yx_ * y - zx_ * z, y, z};
  }

 private:
  Vector3<F> pivots_;  ///< 1 / D
  F yx_, zx_, zy_;
};

/// Shortens `v` to `limit`, which may be 0, if it is longer.
template <class F>
Vector3<F> within_ball(const Vector3<F>& v, const F& limit) {
  const F size = length(v);
  return v * select(limit < size, limit / max(size, F(1e-35F)), F(1.0F));
}

/// atan2 to a millionth of a radian: the half-angle formula, then a minimax polynomial.
template <class F>
F angle_of(const F& y, const F& x) {
  const F t = y / max(sqrt(x * x + y * y) + abs(x), F(1e-20F));
  const F u = t * t;
  F series = 0.0073738076F;
  for (const float term : {-0.035519301F, 0.08216712F, -0.13398767F, 0.19861848F, -0.33325394F}) {
    series = series * u + term;
  }
  const F angle = (t + t * u * series) * 2.0F;
  return select(x < F(0.0F), select(y < F(0.0F), F(-kHalfTurn), F(kHalfTurn)) - angle, angle);
}

/// The same angle, within half a turn of `centre` if it was within one and a half.
template <class F>
F unwrapped(const F& angle, const F& centre) {
  const F off = angle - centre;
  return angle + select(F(kHalfTurn) < off, F(-2 * kHalfTurn),
                        select(off < F(-kHalfTurn), F(2 * kHalfTurn), F(0.0F)));
}

/// The axis times the angle, the short way round.
template <class F>
Vector3<F> rotation_vector(const Quaternion<F>& q) {
  const Vector3<F> axis{q.x, q.y, q.z};
  const F sine = length(axis);
  const F twice = select(q.w < F(0.0F), F(-2.0F), F(2.0F));
  return axis * (twice * angle_of(sine, abs(q.w)) / max(sine, F(1e-20F)));
}

}  // namespace retick::detail
