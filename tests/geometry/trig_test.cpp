// Our trigonometry against the C library's.
#include "sim/math/trig.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "tests/geometry/oracle.hpp"

namespace retick::test {
namespace {

template <class T>
T ulps(T actual, T expected) {
  const T size = std::fabs(expected);
  return std::fabs(actual - expected) /
         (std::nextafter(size, std::numeric_limits<T>::infinity()) - size);
}

double fine(Dice& dice) { return double{dice.between(-1, 1)} + dice.between(0, 1) * 0x1p-24; }

TEST(Trig, SineAndCosineAreAccurateAtEverySize) {
  Dice dice(1);
  for (int trial = 0; trial < 50000; ++trial) {
    const int exponent = trial % 2 == 0 ? trial % 31 - 15 : trial % 1023;
    const double x = trial % 10 == 0 ? trial / 10.0 * (kPi / 2) : std::ldexp(fine(dice), exponent);
    ASSERT_LE(ulps(sin(x), std::sin(x)), 4) << x;
    ASSERT_LE(ulps(cos(x), std::cos(x)), 4) << x;
    const float narrow = dice.between(-100, 100);
    ASSERT_LE(ulps(sin(narrow), std::sin(narrow)), 1) << narrow;
    ASSERT_LE(ulps(cos(narrow), std::cos(narrow)), 1) << narrow;
  }
}

TEST(Trig, InversesAreAccurate) {
  Dice dice(2);
  for (int trial = 0; trial < 50000; ++trial) {
    const double x = fine(dice);
    const double y = std::ldexp(fine(dice), trial % 21 - 10);
    ASSERT_LE(ulps(atan2(y, x), std::atan2(y, x)), 4) << y << " " << x;
    ASSERT_LE(ulps(asin(x), std::asin(x)), 4) << x;
    ASSERT_LE(ulps(acos(x), std::acos(x)), 4) << x;
    const float narrow = dice.between(-1, 1);
    ASSERT_LE(ulps(asin(narrow), std::asin(narrow)), 1) << narrow;
    ASSERT_LE(ulps(acos(narrow), std::acos(narrow)), 1) << narrow;
    ASSERT_LE(ulps(atan2(narrow, -0.5F), std::atan2(narrow, -0.5F)), 1) << narrow;
  }
}

TEST(Trig, EdgeCasesAreAsDocumented) {
  EXPECT_EQ(atan2(0.0, -0.0), 0);
  EXPECT_EQ(atan2(-0.0, -1.0), kPi);
  EXPECT_EQ(atan2(-1.0, 0.0), -kPi / 2);
  EXPECT_EQ(acos(1.0001), 0);
  EXPECT_EQ(asin(-1.0001), -kPi / 2);
  EXPECT_EQ(cos(0.0), 1);
  EXPECT_TRUE(std::isnan(sin(std::numeric_limits<double>::infinity())));
  EXPECT_TRUE(std::isnan(acos(std::numeric_limits<double>::quiet_NaN())));
}

TEST(Trig, AQuarterTurnAboutZTakesXToY) {
  const Vec3 turned = rotate(from_axis_angle({0, 0, 3}, static_cast<float>(kPi / 2)), {1, 0, 0});
  EXPECT_LT(length(turned - Vec3{0, 1, 0}), 1e-6F);
  EXPECT_EQ(from_axis_angle({}, 1), Quat{});
}

}  // namespace
}  // namespace retick::test
