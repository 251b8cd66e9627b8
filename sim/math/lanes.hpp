// Lanes: N floats that go through the same IEEE operations side by side and never mix.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include "sim/math/vec.hpp"
#include "sim/math/vector_support.hpp"

namespace retick::detail {

/// The compiler's portable vectors. They become SIMD128, SSE2, NEON, AVX2 or AVX-512 as the flags
/// of the translation unit allow, and several narrower vectors otherwise.
template <std::size_t N>
struct RawLanes;
template <>
struct RawLanes<1> {
  using Type = float;
};
#ifdef RETICK_VECTORS
template <>
struct RawLanes<4> {
  using Type [[gnu::vector_size(16)]] = float;
};
template <>
struct RawLanes<8> {
  using Type [[gnu::vector_size(32)]] = float;
};
template <>
struct RawLanes<16> {
  using Type [[gnu::vector_size(64)]] = float;
};
using DoublePair [[gnu::vector_size(16)]] = double;
#else
using DoublePair = std::array<double, 2>;
#endif

/// `Unit` is a type from an unnamed namespace. It gives whatever is built on these lanes internal
/// linkage, so that the linker cannot pick an AVX copy of a function for a CPU without AVX.
template <std::size_t N, class Unit>
struct Lanes {
  static constexpr std::size_t kWidth = N;
  using Raw = typename RawLanes<N>::Type;

  struct Mask {
    decltype(Raw{} < Raw{}) bits;

    friend Mask operator&(Mask a, Mask b) { return {static_cast<decltype(bits)>(a.bits & b.bits)}; }
    friend Mask operator|(Mask a, Mask b) { return {static_cast<decltype(bits)>(a.bits | b.bits)}; }
    /// For skipping work that would change no lane.
    friend bool any(Mask mask) {
      if constexpr (N == 1) {
        return mask.bits;
      } else {
        int all = 0;
        for (std::size_t lane = 0; lane < N; ++lane) {
          all |= mask.bits[lane];
        }
        return all != 0;
      }
    }
  };

  Raw raw;

  Lanes() = default;
  Lanes(float x) : raw(x - Raw{}) {}

  static Lanes of(Raw raw) {
    Lanes lanes;
    lanes.raw = raw;
    return lanes;
  }

  static Lanes load(const float* from) {
    Lanes lanes;
    std::memcpy(&lanes.raw, from, sizeof(Raw));
    return lanes;
  }

  void store(float* to) const { std::memcpy(to, &raw, sizeof(Raw)); }

  friend Lanes operator+(Lanes a, Lanes b) { return of(a.raw + b.raw); }
  friend Lanes operator-(Lanes a, Lanes b) { return of(a.raw - b.raw); }
  friend Lanes operator*(Lanes a, Lanes b) { return of(a.raw * b.raw); }
  friend Lanes operator/(Lanes a, Lanes b) { return of(a.raw / b.raw); }
  friend Lanes operator-(Lanes a) { return of(-a.raw); }
  friend Lanes& operator+=(Lanes& a, Lanes b) { return a = a + b; }
  friend Mask operator<(Lanes a, Lanes b) { return {a.raw < b.raw}; }
  friend Mask operator<=(Lanes a, Lanes b) { return {a.raw <= b.raw}; }

  friend Lanes select(Mask mask, Lanes a, Lanes b) { return of(mask.bits ? a.raw : b.raw); }
  // Compare and select: SSE, NEON and wasm disagree on min(-0, +0).
  friend Lanes min(Lanes a, Lanes b) { return of(b.raw < a.raw ? b.raw : a.raw); }
  friend Lanes max(Lanes a, Lanes b) { return of(a.raw < b.raw ? b.raw : a.raw); }
  friend Lanes clamp(Lanes x, Lanes low, Lanes high) { return min(max(x, low), high); }
  friend Lanes abs(Lanes a) { return max(a, -a); }

  friend Lanes sqrt(Lanes a) {
    if constexpr (N == 1) {
      return retick::sqrt(a.raw);
    } else {
      // With -fno-math-errno this loop becomes one instruction.
      for (std::size_t lane = 0; lane < N; ++lane) {
        a.raw[lane] = __builtin_sqrtf(a.raw[lane]);
      }
      return a;
    }
  }

  /// The lanes' version of the function in sim/state/canonical.hpp.
  friend Lanes canonical(Lanes a) {
    const Lanes size = abs(a);
    return select((Lanes(0x1p-126F) <= size) & (size <= Lanes(0x1.fffffep127F)), a, 0.0F);
  }
};

/// Four floats from each lane's own address.
template <class F>
struct Quad {
  Vector3<F> xyz;
  F w;
};

/// Moves data between one struct a lane and one vector a field, four lanes at a time. Each `at` is
/// a function from a lane to an address.
template <class F>
class Transpose {
 public:
  template <class At>
  static Quad<F> gather4(At at) {
    if constexpr (kN == 1) {
      const auto v = read<std::array<float, 4>>(at(0));
      return {{v[0], v[1], v[2]}, v[3]};
    } else {
      const auto row = [&](std::size_t k) {
        return join([&](std::size_t block) { return read<Block>(at(block + k)); });
      };
      return flip(row(0), row(1), row(2), row(3));
    }
  }

  template <class At>
  static void scatter4(const Quad<F>& quad, At at) {
    if constexpr (kN == 1) {
      write(at(0), std::array{quad.xyz.x.raw, quad.xyz.y.raw, quad.xyz.z.raw, quad.w.raw});
    } else {
      const Quad<F> rows = flip(quad.xyz.x, quad.xyz.y, quad.xyz.z, quad.w);
      const auto row = [&](std::size_t k, F blocks) {
        split(blocks, [&](std::size_t block, Block value) { write(at(block + k), value); });
      };
      row(0, rows.xyz.x);
      row(1, rows.xyz.y);
      row(2, rows.xyz.z);
      row(3, rows.w);
    }
  }

  template <class At>
  static std::array<F, 2> gather2(At at) {
    if constexpr (kN == 1) {
      const auto v = read<std::array<float, 2>>(at(0));
      return {v[0], v[1]};
    } else {
      const auto rows = [&](std::size_t k) {
        return join([&](std::size_t block) {
          return reinterpret_cast<Block>(
              DoublePair{read<double>(at(block + k)), read<double>(at(block + k + 1))});
        });
      };
      const F low = rows(0);
      const F high = rows(2);
      return {mix<0, 2, 4, 6>(low, high), mix<1, 3, 5, 7>(low, high)};
    }
  }

  template <class At>
  static void scatter2(F x, F y, At at) {
    if constexpr (kN == 1) {
      write(at(0), std::array{x.raw, y.raw});
    } else {
      const auto rows = [&](std::size_t k, F blocks) {
        split(blocks, [&](std::size_t block, Block value) {
          const auto halves = reinterpret_cast<DoublePair>(value);
          write<double>(at(block + k), halves[0]);
          write<double>(at(block + k + 1), halves[1]);
        });
      };
      rows(0, mix<0, 4, 1, 5>(x, y));
      rows(2, mix<2, 6, 3, 7>(x, y));
    }
  }

 private:
  static constexpr std::size_t kN = F::kWidth;
  using Block = typename RawLanes<kN == 1 ? 1 : 4>::Type;

  template <class T>
  static T read(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }

  template <class T>
  static void write(void* to, T value) {
    std::memcpy(to, &value, sizeof value);
  }

  /// The same choice within each block of four: 0-3 take from `a` and 4-7 from `b`.
  template <std::size_t... kPick>
  static F mix(F a, F b) {
    return [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
      constexpr std::array kFrom{(kPick < 4 ? kPick : kPick - 4 + kN)...};
      return F::of(__builtin_shufflevector(a.raw, b.raw, (kLane / 4 * 4 + kFrom[kLane % 4])...));
    }(std::make_index_sequence<kN>{});
  }

  static Quad<F> flip(F a, F b, F c, F d) {
    const F ab_low = mix<0, 4, 1, 5>(a, b);
    const F cd_low = mix<0, 4, 1, 5>(c, d);
    const F ab_high = mix<2, 6, 3, 7>(a, b);
    const F cd_high = mix<2, 6, 3, 7>(c, d);
    return {{mix<0, 1, 4, 5>(ab_low, cd_low), mix<2, 3, 6, 7>(ab_low, cd_low),
             mix<0, 1, 4, 5>(ab_high, cd_high)},
            mix<2, 3, 6, 7>(ab_high, cd_high)};
  }

  template <class Get>
  static F join(Get get) {
    const auto eight = [&](auto first) {
      return __builtin_shufflevector(get(first), get(first + 4), 0, 1, 2, 3, 4, 5, 6, 7);
    };
    if constexpr (kN == 4) {
      return F::of(get(0));
    } else if constexpr (kN == 8) {
      return F::of(eight(0U));
    } else {
      return F::of(__builtin_shufflevector(eight(0U), eight(8U), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
                                           11, 12, 13, 14, 15));
    }
  }

  template <class Put>
  static void split(F blocks, Put put) {
    [&]<std::size_t... kBlock>(std::index_sequence<kBlock...>) {
      (put(4 * kBlock, __builtin_shufflevector(blocks.raw, blocks.raw, 4 * kBlock, 4 * kBlock + 1,
                                               4 * kBlock + 2, 4 * kBlock + 3)),
       ...);
    }(std::make_index_sequence<kN / 4>{});
  }
};

}  // namespace retick::detail
