// Seeded random numbers for tests. The standard distributions differ between libraries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "sim/math/vec.hpp"

namespace retick::catalogue {

/// Steele, Lea and Flood's SplitMix64. Roll at most once within a call's arguments or an operator's
/// operands, whose order compilers choose for themselves; braces are evaluated left to right.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(bits() % count); }
  /// Both ends included.
  std::uint32_t between(std::uint32_t low, std::uint32_t high) {
    return low + below(high - low + 1);
  }
  bool one_in(std::uint32_t count) { return below(count) == 0; }

  float real(float low, float high) {
    return low + (high - low) * (static_cast<float>(bits() >> 40U) * 0x1p-24F);
  }
  Vec3 vector(float reach) {
    return {real(-reach, reach), real(-reach, reach), real(-reach, reach)};
  }
  Quat rotation() { return normalized(Quat{real(-1, 1), real(-1, 1), real(-1, 1), real(0.1F, 1)}); }

  template <class List>
  const auto& pick(const List& list) {
    return list[below(std::size(list))];
  }

 private:
  std::uint64_t state_;
};

}  // namespace retick::catalogue
