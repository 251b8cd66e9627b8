// Random numbers that are the same with every standard library, so that a seed reproduces a run.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

#include "protocol/time.hpp"

namespace retick::netsim {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  double unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  bool chance(double probability) { return unit() < probability; }

  Duration between(Duration least, Duration most) {
    return least + Duration(static_cast<Duration::rep>(
                       unit() * static_cast<double>((most - least).count())));
  }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace retick::netsim
