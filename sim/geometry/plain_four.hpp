// What packed.hpp asks of the compiler's vectors, in plain C++, for a compiler that has none.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace retick::detail {

template <class T>
struct alignas(16) PlainFour {
  /// All bits are set in a lane where a comparison held.
  using Mask = PlainFour<std::int32_t>;

  PlainFour() = default;
  PlainFour(T all) : lanes{all, all, all, all} {}
  PlainFour(T a, T b, T c, T d) : lanes{a, b, c, d} {}

  T& operator[](std::size_t lane) { return lanes[lane]; }
  T operator[](std::size_t lane) const { return lanes[lane]; }

  using In = const PlainFour&;
  friend PlainFour operator+(In a, In b) { return each(a, b, std::plus{}); }
  friend PlainFour operator-(In a, In b) { return each(a, b, std::minus{}); }
  friend PlainFour operator*(In a, In b) { return each(a, b, std::multiplies{}); }
  friend PlainFour operator&(In a, In b) { return each(a, b, std::bit_and{}); }
  friend PlainFour operator|(In a, In b) { return each(a, b, std::bit_or{}); }
  friend PlainFour operator-(In a) { return {-a[0], -a[1], -a[2], -a[3]}; }
  friend PlainFour operator~(In a) { return each(a, -1, std::bit_xor{}); }
  friend PlainFour& operator+=(PlainFour& a, In b) { return a = a + b; }
  friend Mask operator<(In a, In b) { return where(a, b, std::less{}); }
  friend Mask operator>(In a, In b) { return b < a; }
  friend Mask operator<=(In a, In b) { return where(a, b, std::less_equal{}); }
  friend Mask operator>=(In a, In b) { return b <= a; }
  friend Mask operator==(In a, In b) { return where(a, b, std::equal_to{}); }

  std::array<T, 4> lanes;

 private:
  static PlainFour each(In a, In b, auto op) {
    return {op(a[0], b[0]), op(a[1], b[1]), op(a[2], b[2]), op(a[3], b[3])};
  }

  static Mask where(In a, In b, auto holds) {
    const auto bits = [&](std::size_t lane) { return holds(a[lane], b[lane]) ? -1 : 0; };
    return {bits(0), bits(1), bits(2), bits(3)};
  }
};

}  // namespace retick::detail
