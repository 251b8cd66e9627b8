// One logarithm and one exponential, carried to about 64 bits in pairs of doubles. The spare bits
// let every other function be its textbook formula.
#include "sim/math/exp.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "sim/math/scalar.hpp"

namespace retick {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// The sum hi + lo, of which hi is the nearest double.
/// Dekker, "A floating-point technique for extending the available precision", 1971.
struct DoubleDouble {
  double hi;
  double lo = 0;
};

constexpr DoubleDouble kLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr DoubleDouble kLog2OfE{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr DoubleDouble kLog10OfE{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr DoubleDouble kOneThird{0x1.5555555555555p-2, 0x1.5555555555555p-56};

DoubleDouble exact_sum(double a, double b) {
  const double hi = a + b;
  const double b_part = hi - a;
  return {hi, (a - (hi - b_part)) + (b - b_part)};
}

/// The upper 26 bits, so that the product of two is exact.
double upper_half(double x) {
  const double spread = x * (0x1p27 + 1);
  return spread - (spread - x);
}

// Not inlined, because copies of these two would triple this file's share of the download.
[[gnu::noinline]] DoubleDouble plus(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exact_sum(a.hi, b.hi);
  return exact_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

[[gnu::noinline]] DoubleDouble times(DoubleDouble a, DoubleDouble b) {
  const double a1 = upper_half(a.hi);
  const double a2 = a.hi - a1;
  const double b1 = upper_half(b.hi);
  const double b2 = b.hi - b1;
  const double hi = a.hi * b.hi;
  const double lost = (((a1 * b1 - hi) + a1 * b2) + a2 * b1) + a2 * b2;
  return exact_sum(hi, lost + (a.hi * b.lo + a.lo * b.hi));
}

DoubleDouble over(DoubleDouble a, DoubleDouble b) {
  const double guess = a.hi / b.hi;
  return exact_sum(guess, plus(a, times(b, {-guess})).hi / b.hi);
}

/// For n from -1022 to 1023.
double two_to_the(int n) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(n + 1023) << 52U);
}

template <std::size_t N>
double horner(const std::array<double, N>& highest_first, double x) {
  double sum = 0;
  for (const double term : highest_first) {
    sum = sum * x + term;
  }
  return sum;
}

/// For a positive, finite x = 2^k m, with m within a factor of sqrt 2 of 1:
///   log x = k log 2 + 2 (s + s^3/3 + s^5/5 + ...),   s = (m - 1) / (m + 1)
DoubleDouble long_log(double x) {
  static constexpr std::array kTail{1.0 / 27, 1.0 / 25, 1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17,
                                    1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5};
  const int lift = x < 0x1p-1022 ? 54 : 0;
  const auto bits = std::bit_cast<std::uint64_t>(x * two_to_the(lift));
  int k = static_cast<int>(bits >> 52U) - 1023 - lift;
  auto m = std::bit_cast<double>((bits & 0xFFFFFFFFFFFFFU) | std::bit_cast<std::uint64_t>(1.0));
  if (m > 1.4142) {
    m /= 2;
    ++k;
  }
  const DoubleDouble s = over({m - 1}, exact_sum(m, 1));
  const DoubleDouble square = times(s, s);
  const DoubleDouble series = plus(kOneThird, {square.hi * horner(kTail, square.hi)});
  const DoubleDouble half = plus(s, times(times(s, square), series));
  return plus(times(kLn2, {static_cast<double>(k)}), {2 * half.hi, 2 * half.lo});
}

/// 2^doublings (1 + fraction)
struct Exponential {
  int doublings;
  DoubleDouble fraction;
};

/// For |x| up to 1000: e^x = 2^k (1 + r + r^2/2! + ...),   r = x - k log 2
Exponential long_exp(DoubleDouble x) {
  static constexpr auto kTail = [] {
    std::array<double, 13> terms{};  // 1/15! down to 1/3!
    double factorial = 2;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      factorial *= static_cast<double>(i + 3);
      terms[terms.size() - 1 - i] = 1 / factorial;
    }
    return terms;
  }();
  const int k = static_cast<int>(x.hi * kLog2OfE.hi + sign(x.hi) / 2);
  const DoubleDouble r = plus(x, times(kLn2, {static_cast<double>(-k)}));
  return {k, plus(r, times(times(r, r), exact_sum(0.5, r.hi * horner(kTail, r.hi))))};
}

/// e^x 2^doublings, for any x.
double scaled_exp(DoubleDouble x, int doublings = 0) {
  if (!(abs(x.hi) < 1000)) {
    return x.hi < 0 ? 0 : x.hi * kEndless;
  }
  const Exponential e = long_exp(x);
  // In two steps, since 2^k alone may be out of range when the result is not.
  const int k = e.doublings + doublings;
  return plus({1}, e.fraction).hi * two_to_the(k / 2) * two_to_the(k - k / 2);
}

/// For |x| up to 100.
DoubleDouble long_expm1(double x) {
  const Exponential e = long_exp({x});
  const double scale = two_to_the(e.doublings);
  return plus(exact_sum(scale, -1), {scale * e.fraction.hi, scale * e.fraction.lo});
}

/// log x times `unit`, for any x.
double scaled_log(double x, DoubleDouble unit) {
  if (x > 0) {
    return x == kEndless ? x : times(long_log(x), unit).hi;
  }
  return x == 0 ? -kEndless : kUndefined;
}

/// True where a function that leaves zero with a slope of 1 rounds to its argument, and for NaN.
bool is_its_own_result(double x) { return !(abs(x) >= 0x1p-54); }

bool is_whole(double x) { return std::trunc(x) == x; }

/// Past this, e^-x is lost beside e^x.
constexpr double kOneSided = 20;
/// Past this, 1 is lost beside x^2.
constexpr double kFarFromOne = 0x1p28;

}  // namespace

double exp(double x) { return scaled_exp({x}); }

double expm1(double x) {
  if (is_its_own_result(x)) {
    return x;
  }
  return abs(x) > 100 ? exp(x) - 1 : long_expm1(x).hi;
}

double log(double x) { return scaled_log(x, {1}); }
double log2(double x) { return scaled_log(x, kLog2OfE); }
double log10(double x) { return scaled_log(x, kLog10OfE); }

double log1p(double x) {
  if (is_its_own_result(x)) {
    return x;
  }
  if (x <= -1 || x == kEndless) {
    return log(1 + x);
  }
  const DoubleDouble sum = exact_sum(1, x);
  const double rest = sum.lo / sum.hi;
  return plus(long_log(sum.hi), exact_sum(rest, -rest * rest / 2)).hi;
}

double pow(double base, double exponent) {
  if (exponent == 0) {
    return 1;
  }
  if (exponent == 2) {
    return base * base;
  }
  if (base < 0 && is_finite(base) && !is_whole(exponent)) {
    return kUndefined;
  }
  const double size = abs(base);
  const bool ordinary = size > 0 && size < kEndless;
  const DoubleDouble log_size = ordinary ? long_log(size) : DoubleDouble{log(size)};
  // The rough product settles every case with a zero or an infinity in it: 1^infinity is NaN.
  const double rough = log_size.hi * exponent;
  const bool in_range = rough != 0 && abs(rough) < 1000;
  const double result = scaled_exp(in_range ? times(log_size, {exponent}) : DoubleDouble{rough});
  const bool odd = is_whole(exponent) && !is_whole(exponent / 2);
  return odd ? std::copysign(result, base) : result;
}

double cbrt(double x) {
  if (x == 0 || !is_finite(x)) {
    return x;
  }
  return sign(x) * scaled_exp(times(long_log(abs(x)), kOneThird));
}

double hypot(double x, double y, double z) {
  if (abs(x) == kEndless || abs(y) == kEndless || abs(z) == kEndless) {
    return kEndless;
  }
  const double size = abs(x) + abs(y) + abs(z);
  double scale = size > 0x1p400 ? 0x1p-600 : 1;
  scale = size < 0x1p-400 ? 0x1p600 : scale;
  x *= scale;
  y *= scale;
  z *= scale;
  return sqrt(x * x + y * y + z * z) / scale;
}

double sinh(double x) {
  if (is_its_own_result(x)) {
    return x;
  }
  if (abs(x) > kOneSided) {
    return sign(x) * scaled_exp({abs(x)}, -1);
  }
  const DoubleDouble e = long_expm1(abs(x));
  return sign(x) * plus(e, over(e, plus(e, {1}))).hi / 2;
}

double cosh(double x) {
  const double half = scaled_exp({abs(x)}, -1);
  return half + 0.25 / half;
}

double tanh(double x) {
  if (is_its_own_result(x)) {
    return x;
  }
  const DoubleDouble e = long_expm1(2 * min(abs(x), kOneSided));
  return sign(x) * over(e, plus(e, {2})).hi;
}

double asinh(double x) {
  if (is_its_own_result(x)) {
    return x;
  }
  const double a = abs(x);
  return sign(x) * (a > kFarFromOne ? log(a) + kLn2.hi : log1p(a + a * a / (1 + sqrt(1 + a * a))));
}

double acosh(double x) {
  if (x < 1) {
    return kUndefined;
  }
  const double t = x - 1;
  return x > kFarFromOne ? log(x) + kLn2.hi : log1p(t + sqrt(t * (t + 2)));
}

double atanh(double x) {
  if (is_its_own_result(x)) {
    return x;
  }
  const double a = abs(x);
  return a > 1 ? kUndefined : sign(x) * log1p(2 * a / (1 - a)) / 2;
}

}  // namespace retick
