// Four floats at a time, within one query. The solver's lanes are a different thing: their width
// varies, while here it is always four, and every machine does the same sums.
#pragma once

#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <xmmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#include "sim/geometry/plain_four.hpp"
#include "sim/math/vec.hpp"
#include "sim/math/vector_support.hpp"

namespace retick::detail {

#ifdef RETICK_VECTORS
using Packed = float __attribute__((vector_size(16)));
using PackedInt = std::int32_t __attribute__((vector_size(16)));

template <class Four>
inline Four choose(PackedInt mask, Four a, Four b) {
  return mask ? a : b;
}

template <int... kLane>
inline Packed shuffled(Packed a) {
  return __builtin_shufflevector(a, a, kLane...);
}

inline Packed lesser(Packed a, Packed b) { return b < a ? b : a; }
inline Packed greater(Packed a, Packed b) { return a < b ? b : a; }
#else
using Packed = PlainFour<float>;
using PackedInt = PlainFour<std::int32_t>;

template <class Four>
Four choose(PackedInt mask, Four a, Four b) {
  const auto lane = [&](std::size_t i) { return mask[i] != 0 ? a[i] : b[i]; };
  return {lane(0), lane(1), lane(2), lane(3)};
}

template <int... kLane>
Packed shuffled(Packed a) {
  return {a[kLane]...};
}

inline Packed lesser(Packed a, Packed b) { return choose(b < a, b, a); }
inline Packed greater(Packed a, Packed b) { return choose(a < b, b, a); }
#endif

inline Packed packed(float x) { return Packed{x, x, x, x}; }

/// Bit i is set where a comparison held in lane i.
inline std::uint32_t lanes_where(PackedInt mask) {
#if defined(RETICK_VECTORS) && defined(__SSE2__)
  return static_cast<std::uint32_t>(_mm_movemask_ps(__builtin_bit_cast(__m128, mask)));
#elif defined(RETICK_VECTORS) && defined(__wasm_simd128__)
  return wasm_i32x4_bitmask(mask);
#else
  return static_cast<std::uint32_t>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/// The first lane where a comparison held, or else the last.
inline std::uint32_t first_lane(PackedInt mask) {
  return static_cast<std::uint32_t>(std::countr_zero(lanes_where(mask) | 8U));
}

/// The greatest lane, in every lane.
inline Packed greatest(Packed a) {
  const Packed pairs = greater(a, shuffled<2, 3, 0, 1>(a));
  return greater(pairs, shuffled<1, 0, 3, 2>(pairs));
}

/// Four points. It has no initialisers, so that room for many costs nothing.
struct PackedPoints {
  Packed x, y, z;

  void set(std::uint32_t lane, const Vec3& point) {
    x[lane] = point.x;
    y[lane] = point.y;
    z[lane] = point.z;
  }
  [[nodiscard]] Vec3 get(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
  [[nodiscard]] Packed along(const Vec3& direction) const {
    return x * direction.x + y * direction.y + z * direction.z;
  }
};

inline PackedPoints packed(const Vec3& v) { return {packed(v.x), packed(v.y), packed(v.z)}; }

inline PackedPoints packed(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return {Packed{a.x, b.x, c.x, d.x}, Packed{a.y, b.y, c.y, d.y}, Packed{a.z, b.z, c.z, d.z}};
}

inline PackedPoints operator-(const PackedPoints& a, const PackedPoints& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

inline Packed dot(const PackedPoints& a, const PackedPoints& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline PackedPoints cross(const PackedPoints& a, const PackedPoints& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace retick::detail
