// The scalar operations that give the same bits everywhere. SIMD lanes overload the same names.
#pragma once

#include <cmath>
#include <concepts>

namespace retick {

template <std::floating_point T>
constexpr T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

// Compare and select: SSE, NEON and wasm disagree on min(-0, +0).
template <std::floating_point T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <std::floating_point T>
constexpr T max(T a, T b) {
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
