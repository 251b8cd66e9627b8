// A vector's components by number, for code that treats the three axes alike.
#pragma once

#include <array>
#include <cstdint>

#include "sim/math/vec.hpp"

namespace retick::detail {

using Axis = std::uint32_t;

template <class T>
constexpr std::array<T, 3> components(const Vector3<T>& v) {
  return {v.x, v.y, v.z};
}

template <class T>
constexpr Vector3<T> to_vector(const std::array<T, 3>& v) {
  return {v[0], v[1], v[2]};
}

template <class T>
constexpr T component(const Vector3<T>& v, Axis axis) {
  return components(v)[axis];
}

template <class T>
constexpr Vector3<T> along(Axis axis, T length) {
  return {axis == 0 ? length : T{0}, axis == 1 ? length : T{0}, axis == 2 ? length : T{0}};
}

constexpr Axis next_axis(Axis axis) { return axis == 2 ? 0 : axis + 1; }
constexpr Axis previous_axis(Axis axis) { return axis == 0 ? 2 : axis - 1; }

/// Ties go to y, then x, so that shapes with nothing to choose between part vertically.
template <class T>
constexpr Axis largest_axis(const Vector3<T>& v) {
  if (v.y >= v.x && v.y >= v.z) {
    return 1;
  }
  return v.x >= v.z ? 0 : 2;
}

template <class T>
constexpr T largest(const Vector3<T>& v) {
  return max(max(v.x, v.y), v.z);
}

template <class T>
constexpr T smallest(const Vector3<T>& v) {
  return min(min(v.x, v.y), v.z);
}

template <class T>
constexpr Vector3<T> signs(const Vector3<T>& v) {
  return {sign(v.x), sign(v.y), sign(v.z)};
}

template <class T>
constexpr Vector3<T> splat(T value) {
  return {value, value, value};
}

/// The nearest point of the box with these half extents.
template <class T>
constexpr Vector3<T> clamp_to_box(const Vector3<T>& point, const Vector3<T>& half) {
  return min(max(point, -half), half);
}

}  // namespace retick::detail
