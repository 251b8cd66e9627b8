// Trigonometry that gives the same bits on every machine, which the C library's does not.
// Angles are in radians. Doubles are within 4 units in the last place, floats within 1.
#pragma once

#include "sim/math/vec.hpp"

namespace retick {

inline constexpr double kPi = 3.141592653589793;

/// Accurate for every finite angle, however large. Any other gives NaN.
double sin(double angle);
double cos(double angle);

/// In [-pi, pi]. The sign of a zero is not read: (0, 0) gives 0, and (-0, -1) gives pi.
double atan2(double y, double x);

/// An argument outside [-1, 1] is clamped, since it is usually a rounded dot product.
double asin(double x);
double acos(double x);

float sin(float angle);
float cos(float angle);
float atan2(float y, float x);
float asin(float x);
float acos(float x);

/// A right-handed turn about `axis`, which may have any length. A zero axis gives no turn.
Quat from_axis_angle(const Vec3& axis, float angle);

}  // namespace retick
