// Vectors, quaternions and matrices over any number type: float, double or SIMD lanes.
// The order of every sum here is part of the simulation's results.
#pragma once

#include <type_traits>

#include "sim/math/scalar.hpp"

namespace retick {

template <class T>
struct Vector3 {
  T x{}, y{}, z{};

  bool operator==(const Vector3&) const = default;
};

template <class T>
struct Quaternion {
  T x{}, y{}, z{}, w = T(1.0F);

  bool operator==(const Quaternion&) const = default;
};

/// Three columns.
template <class T>
struct Matrix3 {
  Vector3<T> x, y, z;
};

using Vec3 = Vector3<float>;
/// A point in the world. Everything relative to a body is a Vec3.
using Position = Vector3<double>;
using Quat = Quaternion<float>;
using Mat3 = Matrix3<float>;

/// The pose of one frame in another that is near it.
struct Transform {
  Vec3 position;
  Quat rotation;
};

template <class T>
constexpr Vector3<T> operator+(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
constexpr Vector3<T> operator-(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
constexpr Vector3<T> operator-(const Vector3<T>& a) {
  return {-a.x, -a.y, -a.z};
}

template <class T>
constexpr Vector3<T> operator*(const Vector3<T>& a, const std::type_identity_t<T>& s) {
  return {a.x * s, a.y * s, a.z * s};
}

template <class T>
constexpr Vector3<T> operator*(const std::type_identity_t<T>& s, const Vector3<T>& a) {
  return a * s;
}

template <class T>
constexpr Vector3<T>& operator+=(Vector3<T>& a, const Vector3<T>& b) {
  return a = a + b;
}

template <class T>
constexpr Vector3<T>& operator-=(Vector3<T>& a, const Vector3<T>& b) {
  return a = a - b;
}

/// Component by component.
template <class T>
constexpr Vector3<T> scale(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class T>
constexpr T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
constexpr Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
constexpr T length_squared(const Vector3<T>& a) {
  return dot(a, a);
}

template <class T>
T length(const Vector3<T>& a) {
  return sqrt(dot(a, a));
}

/// `a` must not be zero.
template <class T>
Vector3<T> normalized(const Vector3<T>& a) {
  return a * (T(1.0F) / length(a));
}

template <class T>
Vector3<T> abs(const Vector3<T>& a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}

template <class T>
constexpr Vector3<T> min(const Vector3<T>& a, const Vector3<T>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
constexpr Vector3<T> max(const Vector3<T>& a, const Vector3<T>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class Mask, class T>
constexpr Vector3<T> select(const Mask& condition, const Vector3<T>& a, const Vector3<T>& b) {
  return {select(condition, a.x, b.x), select(condition, a.y, b.y), select(condition, a.z, b.z)};
}

template <class T>
bool is_finite(const Vector3<T>& a) {
  return is_finite(a.x) && is_finite(a.y) && is_finite(a.z);
}

/// Two unit vectors that make a right-handed frame with the unit vector `n`.
/// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
template <class T>
constexpr Matrix3<T> basis_around(const Vector3<T>& n) {
  const T s = select(n.z < T(0.0F), T(-1.0F), T(1.0F));
  const T a = T(-1.0F) / (s + n.z);
  const T b = n.x * n.y * a;
  return {{T(1.0F) + s * n.x * n.x * a, s * b, -s * n.x}, {b, s + n.y * n.y * a, -n.y}, n};
}

constexpr Position to_position(const Vec3& a) { return {a.x, a.y, a.z}; }

constexpr Vec3 to_vec3(const Position& a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

/// Rotates by `b`, then by `a`.
template <class T>
constexpr Quaternion<T> operator*(const Quaternion<T>& a, const Quaternion<T>& b) {
  return {(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
          (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
          (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
          (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

template <class T>
constexpr Quaternion<T> conjugate(const Quaternion<T>& q) {
  return {-q.x, -q.y, -q.z, q.w};
}

template <class T>
constexpr T dot(const Quaternion<T>& a, const Quaternion<T>& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

/// `q` must not be zero.
template <class T>
Quaternion<T> normalized(const Quaternion<T>& q) {
  const T s = T(1.0F) / sqrt(dot(q, q));
  return {q.x * s, q.y * s, q.z * s, q.w * s};
}

template <class T>
constexpr Vector3<T> rotate(const Quaternion<T>& q, const Vector3<T>& v) {
  const Vector3<T> axis{q.x, q.y, q.z};
  const Vector3<T> half = cross(axis, v);
  const Vector3<T> twice = half + half;
  return v + twice * q.w + cross(axis, twice);
}

template <class T>
constexpr Vector3<T> unrotate(const Quaternion<T>& q, const Vector3<T>& v) {
  return rotate(conjugate(q), v);
}

template <class T>
constexpr Matrix3<T> to_matrix(const Quaternion<T>& q) {
  const T x2 = q.x + q.x;
  const T y2 = q.y + q.y;
  const T z2 = q.z + q.z;
  const T one = T(1.0F);
  return {{one - (q.y * y2 + q.z * z2), q.x * y2 + q.w * z2, q.x * z2 - q.w * y2},
          {q.x * y2 - q.w * z2, one - (q.x * x2 + q.z * z2), q.y * z2 + q.w * x2},
          {q.x * z2 + q.w * y2, q.y * z2 - q.w * x2, one - (q.x * x2 + q.y * y2)}};
}

template <class T>
constexpr Vector3<T> operator*(const Matrix3<T>& m, const Vector3<T>& v) {
  return m.x * v.x + m.y * v.y + m.z * v.z;
}

template <class T>
constexpr Matrix3<T> operator*(const Matrix3<T>& a, const Matrix3<T>& b) {
  return {a * b.x, a * b.y, a * b.z};
}

/// transpose(m) * v.
template <class T>
constexpr Vector3<T> transposed_times(const Matrix3<T>& m, const Vector3<T>& v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

template <class T>
constexpr Matrix3<T> transposed(const Matrix3<T>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

constexpr Vec3 operator*(const Transform& t, const Vec3& point) {
  return t.position + rotate(t.rotation, point);
}

constexpr Transform operator*(const Transform& a, const Transform& b) {
  return {a * b.position, a.rotation * b.rotation};
}

constexpr Transform inverse(const Transform& t) {
  return {unrotate(t.rotation, -t.position), conjugate(t.rotation)};
}

}  // namespace retick
