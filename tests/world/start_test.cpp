// What every world stands on: the trial that picks its kernel, and the sort.
#include <gtest/gtest.h>

#include <random>

#include "sim/base/sort.hpp"
#include "sim/dynamics/kernel/kernels.hpp"

namespace retick::detail {
namespace {

TEST(Trial, TheStoredHashIsThatOfTheOneLaneKernel) {
  EXPECT_EQ(plain_trial_hash(), kPlainTrialHash) << std::hex << "write 0x" << plain_trial_hash();
}

TEST(Sort, AgreesWithTheLibrarysInAboutNLogNComparisonsWhateverThePattern) {
  std::minstd_rand random(1);
  const std::vector<std::function<int(int, int)>> patterns{
      [](int i, int /*n*/) { return i; },
      [](int i, int n) { return n - i; },
      [](int i, int n) { return std::min(i, n - i); },
      [](int i, int /*n*/) { return i % 7; },
      [](int /*i*/, int /*n*/) { return 0; },
      [&](int /*i*/, int n) { return static_cast<int>(random()) % n; }};
  for (const auto& pattern : patterns) {
    for (const int size : {0, 1, 2, 16, 17, 18, 100, 4096}) {
      std::vector<int> items(static_cast<std::size_t>(size));
      std::ranges::generate(items, [&, i = 0]() mutable { return pattern(i++, size); });
      std::vector<int> expected = items;
      std::ranges::sort(expected);
      int comparisons = 0;
      sort_items(items, [&](int a, int b) { return ++comparisons, a < b; });
      EXPECT_EQ(items, expected);
      EXPECT_LE(comparisons, 2 * 12 * size);
    }
  }
}

}  // namespace
}  // namespace retick::detail
