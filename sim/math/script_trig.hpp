// Trigonometry as JavaScript defines it, for rules. Unlike trig.hpp it keeps the sign of a zero and
// gives NaN outside a function's domain.
#pragma once

#include <cmath>
#include <limits>

#include "sim/math/trig.hpp"

namespace retick::script_trig {

inline double sin(double x) { return x == 0 ? x : retick::sin(x); }
inline double cos(double x) { return retick::cos(x); }
inline double tan(double x) { return sin(x) / cos(x); }

inline double atan2(double y, double x) {
  const bool backwards = y == 0 && x == 0 && std::signbit(x);
  return std::copysign(backwards ? kPi : retick::atan2(abs(y), x), y);
}

inline double atan(double x) { return atan2(x, 1); }

inline double asin(double x) {
  return abs(x) <= 1 ? std::copysign(retick::asin(x), x) : std::numeric_limits<double>::quiet_NaN();
}

inline double acos(double x) {
  return abs(x) <= 1 ? retick::acos(x) : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace retick::script_trig
