// The form in which the state stores numbers.
#pragma once

#include <limits>

#include "sim/math/vec.hpp"

namespace retick::detail {

/// Turns -0 and subnormals into +0. Otherwise a masked-off lane that adds a zero impulse would
/// change the hash. NaN and infinity become 0 too, as a last defence.
template <std::floating_point T>
T canonical(T x) {
  const T size = abs(x);
  return size >= std::numeric_limits<T>::min() && size <= std::numeric_limits<T>::max() ? x : T{0};
}

template <class T>
Vector3<T> canonical(const Vector3<T>& v) {
  return {canonical(v.x), canonical(v.y), canonical(v.z)};
}

template <class T>
Quaternion<T> canonical(const Quaternion<T>& q) {
  return {canonical(q.x), canonical(q.y), canonical(q.z), canonical(q.w)};
}

template <class T>
Matrix3<T> canonical(const Matrix3<T>& m) {
  return {canonical(m.x), canonical(m.y), canonical(m.z)};
}

}  // namespace retick::detail
