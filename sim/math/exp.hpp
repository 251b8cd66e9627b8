// Powers, logarithms and their kin with the same bits on every machine, which the C library's lack.
// Each is within 3 units in the last place. Zeros, infinities and NaN are treated as in JavaScript.
#pragma once

namespace retick {

double exp(double x);
double expm1(double x);

double log(double x);
double log1p(double x);

/// These four are exact whenever the true result is a double: pow(10, 15), log10(1000), cbrt(27).
double log2(double x);
double log10(double x);
double pow(double base, double exponent);
double cbrt(double x);

/// The length of (x, y, z), with no overflow or underflow on the way.
double hypot(double x, double y, double z = 0);

double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);

}  // namespace retick
