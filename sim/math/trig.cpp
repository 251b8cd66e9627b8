// Argument reduction and Taylor series, in IEEE double arithmetic and integers alone.
#include "sim/math/trig.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace retick {
namespace {

constexpr double kHalfPi = kPi / 2;
constexpr double kHalfPiTail = 0x1.1a62633145c07p-54;  // pi/2 - kHalfPi

/// angle = quadrant * pi/2 + rest, modulo a full turn, with |rest| about pi/4 at most.
struct Reduced {
  std::uint32_t quadrant;
  double rest;
};

// Cody and Waite: pi/2 in three parts, of which the first two multiply exactly.
Reduced reduce_small(double angle) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the angle is not negative, and lround is libm.
  const auto count = static_cast<std::uint32_t>(angle * (1 / kHalfPi) + 0.5);
  const double k = count;
  return {count, ((angle - k * 0x1.921fb54400000p+0) - k * 0x1.0b4611a600000p-34) -
                     k * 0x1.3198a2e037073p-69};
}

/// The 32 bits of 2/pi that follow its first `skipped` binary places, from -64 up.
std::uint64_t bits_of_two_over_pi(int skipped) {
  static constexpr std::array<std::uint32_t, 40> kWords{
      0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
      0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C,
      0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639,
      0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F,
      0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7,
      0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB};
  const auto first = static_cast<std::uint32_t>(skipped + 64);
  const std::uint64_t pair = (std::uint64_t{kWords[first / 32]} << 32U) | kWords[first / 32 + 1];
  return (pair >> (32 - first % 32)) & 0xFFFFFFFFU;
}

// Payne and Hanek: multiply by only those bits of 2/pi that do not give whole turns.
Reduced reduce_large(double angle) {
  constexpr std::uint64_t kLow = 0xFFFFFFFFU;
  constexpr std::size_t kLimbs = 6;
  const auto bits = std::bit_cast<std::uint64_t>(angle);
  const int exponent = static_cast<int>(bits >> 52U) - 1075;
  const std::array<std::uint64_t, 2> mantissa{bits & kLow, ((bits >> 32U) & 0xFFFFFU) | 0x100000U};

  // The fraction of a turn, least significant limb first.
  std::array<std::uint64_t, kLimbs> turn{};
  for (std::size_t m = 0; m < 2; ++m) {
    std::uint64_t carry = 0;
    for (std::size_t i = 0; i + m < kLimbs; ++i) {
      const int skipped = exponent - 2 + 32 * static_cast<int>(kLimbs - 1 - i);
      carry += turn[i + m] + mantissa[m] * bits_of_two_over_pi(skipped);
      turn[i + m] = carry & kLow;
      carry >>= 32U;
    }
  }

  const auto quadrant = static_cast<std::uint32_t>((turn.back() + (1U << 29U)) >> 30U);
  const bool negative = ((turn.back() >> 29U) & 1U) != 0;
  double rest = 0;
  for (std::size_t i = 0; i < kLimbs; ++i) {
    const std::uint64_t mask = i + 1 < kLimbs ? kLow : kLow >> 2U;
    rest = rest * 0x1p-32 + static_cast<double>((negative ? ~turn[i] : turn[i]) & mask);
  }
  rest *= 0x1p-30;
  rest = rest * kHalfPi + rest * kHalfPiTail;
  return {quadrant, negative ? -rest : rest};
}

/// `angle` is finite and not negative.
Reduced reduce(double angle) { return angle < 1024 ? reduce_small(angle) : reduce_large(angle); }

constexpr std::size_t kTerms = 8;
using Series = std::array<double, kTerms>;

/// -1/first!, 1/(first + 2)!, ...
constexpr Series factorial_series(int first) {
  Series terms{};
  double factorial = first == 2 ? -2 : -6;
  double n = first;
  for (double& term : terms) {
    term = 1 / factorial;
    factorial *= -(n + 1) * (n + 2);
    n += 2;
  }
  return terms;
}

double evaluate(const Series& terms, double x) {
  double sum = terms.back();
  for (std::size_t i = kTerms - 1; i > 0; --i) {
    sum = sum * x + terms[i - 1];
  }
  return sum;
}

double sine_of(std::uint32_t quadrant, double rest) {
  static constexpr Series kSine = factorial_series(3);
  static constexpr Series kCosine = factorial_series(2);
  const double square = rest * rest;
  const double value = (quadrant & 1U) == 0 ? rest + rest * square * evaluate(kSine, square)
                                            : 1 + square * evaluate(kCosine, square);
  return (quadrant & 2U) == 0 ? value : -value;
}

/// For x in [0, 1]: atan x = atan c + atan((x - c) / (1 + x c)), with c the eighth below x.
double atan_of_fraction(double x) {
  static constexpr std::array<double, 9> kAtanOfEighths{0x0.0p+0,
                                                        0x1.fd5ba9aac2f6ep-4,
                                                        0x1.f5b75f92c80ddp-3,
                                                        0x1.6f61941e4def1p-2,
                                                        0x1.dac670561bb4fp-2,
                                                        0x1.1e00babdefeb4p-1,
                                                        0x1.4978fa3269ee1p-1,
                                                        0x1.700a7c5784634p-1,
                                                        0x1.921fb54442d18p-1};
  static constexpr Series kAtan{-1.0 / 3,  1.0 / 5,  -1.0 / 7,  1.0 / 9,
                                -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17};
  const auto eighths = static_cast<std::uint32_t>(x * 8);
  const double c = eighths * 0.125;
  const double t = (x - c) / (1 + x * c);
  return kAtanOfEighths[eighths] + (t + t * (t * t) * evaluate(kAtan, t * t));
}

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

}  // namespace

double sin(double angle) {
  if (!is_finite(angle)) {
    return kNan;
  }
  const Reduced reduced = reduce(abs(angle));
  return sign(angle) * sine_of(reduced.quadrant, reduced.rest);
}

double cos(double angle) {
  if (!is_finite(angle)) {
    return kNan;
  }
  const Reduced reduced = reduce(abs(angle));
  return sine_of(reduced.quadrant + 1, reduced.rest);
}

double atan2(double y, double x) {
  const double across = abs(x);
  const double up = abs(y);
  if (across == 0 && up == 0) {
    return 0;
  }
  const bool steep = up > across;
  const double slope = steep ? across / up : up / across;
  if (!(slope <= 1) && up != across) {
    return kNan;
  }
  double angle = atan_of_fraction(up == across ? 1 : slope);
  if (steep) {
    angle = kHalfPi + (kHalfPiTail - sign(x) * angle);
  } else if (x < 0) {
    angle = kPi + (2 * kHalfPiTail - angle);
  }
  return sign(y) * angle;
}

double asin(double x) {
  const double s = clamp(x, -1.0, 1.0);
  return atan2(s, sqrt((1 - s) * (1 + s)));
}

double acos(double x) {
  const double c = clamp(x, -1.0, 1.0);
  return atan2(sqrt((1 - c) * (1 + c)), c);
}

float sin(float angle) { return static_cast<float>(sin(double{angle})); }
float cos(float angle) { return static_cast<float>(cos(double{angle})); }
float atan2(float y, float x) { return static_cast<float>(atan2(double{y}, double{x})); }
float asin(float x) { return static_cast<float>(asin(double{x})); }
float acos(float x) { return static_cast<float>(acos(double{x})); }

Quat from_axis_angle(const Vec3& axis, float angle) {
  const Position wide = to_position(axis);
  const double size = length(wide);
  if (size == 0) {
    return {};
  }
  const double half = double{angle} / 2;
  const Vec3 part = to_vec3(wide * (sin(half) / size));
  return {part.x, part.y, part.z, static_cast<float>(cos(half))};
}

}  // namespace retick
