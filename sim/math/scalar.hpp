// The scalar operations that give the same bits everywhere. SIMD lanes overload the same names.
#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

namespace retick {

#ifdef __wasm_simd128__
namespace detail {
inline auto in_lanes(float x) {
  using Four [[gnu::vector_size(16)]] = float;
  return Four{x, x, x, x};
}
}  // namespace detail
#endif

template <std::floating_point T>
constexpr T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

// Compare and select: SSE, NEON and wasm disagree on min(-0, +0).
template <std::floating_point T>
constexpr T min(T a, T b) {
#ifdef __wasm_simd128__
  // Browsers compile a select of floats to a branch, but this to one instruction.
  if constexpr (std::same_as<T, float>) {
    if (!std::is_constant_evaluated()) {
      return __builtin_wasm_pmin_f32x4(detail::in_lanes(a), detail::in_lanes(b))[0];
    }
  }
#endif
  return b < a ? b : a;
}

template <std::floating_point T>
constexpr T max(T a, T b) {
#ifdef __wasm_simd128__
  if constexpr (std::same_as<T, float>) {
    if (!std::is_constant_evaluated()) {
      return __builtin_wasm_pmax_f32x4(detail::in_lanes(a), detail::in_lanes(b))[0];
    }
  }
#endif
  return a < b ? b : a;
}

template <std::floating_point T>
constexpr T clamp(T x, T low, T high) {
  return min(max(x, low), high);
}

template <std::floating_point T>
T abs(T x) {
  return std::fabs(x);
}

template <std::floating_point T>
T sqrt(T x) {
  return std::sqrt(x);
}

/// -1 or 1. Both zeros give 1, because nothing may read the sign of a zero.
template <std::floating_point T>
constexpr T sign(T x) {
  return x < 0 ? T{-1} : T{1};
}

template <std::floating_point T>
bool is_finite(T x) {
  return std::isfinite(x);
}

}  // namespace retick
