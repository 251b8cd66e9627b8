// The form in which the state stores numbers.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "sim/math/vec.hpp"

namespace retick::detail {

/// Turns -0 and subnormals into +0. Otherwise a masked-off lane that adds a zero impulse would
/// change the hash. NaN and infinity become 0 too, as a last defence.
template <std::floating_point T>
T canonical(T x) {
  // On the bits, where it needs no branch: the exponent must be neither all zeros nor all ones.
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr auto kLeast = std::bit_cast<Bits>(std::numeric_limits<T>::min());
  constexpr auto kInfinite = std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
  const auto bits = std::bit_cast<Bits>(x);
  return std::bit_cast<T>((bits & kInfinite) - kLeast < kInfinite - kLeast ? bits : Bits{0});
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
