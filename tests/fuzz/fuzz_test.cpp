// A short seeded run of every fuzz target, with blind mutations. `./dev fuzz` is the guided one.
#include <gtest/gtest.h>

#include <random>

#include "tests/fuzz/targets.hpp"

namespace retick::fuzz {
namespace {

void mutate(Bytes& input, std::minstd_rand& random) {
  const std::size_t at = random() % input.size();
  const auto byte = static_cast<std::uint8_t>(random());
  const auto kind = random() % 8;
  if (kind == 0) {
    input.resize(at + 1);
  } else if (kind == 1) {
    input.insert(input.begin() + static_cast<std::ptrdiff_t>(at), byte);
  } else {
    input[at] = kind < 5 ? input[at] ^ (1U << byte % 8U) : kind == 5 ? 0xFF : byte;
  }
}

class Decoder : public testing::TestWithParam<std::size_t> {};

TEST_P(Decoder, TakesItsSamplesAndSurvivesTheirMutations) {
  const Target& target = targets()[GetParam()];
  const std::vector<Bytes> samples = target.samples();
  EXPECT_TRUE(target.run(samples.front()));
  std::minstd_rand random(1);
  constexpr int kRuns = 600;
  int taken = 0;
  for (int run = 0; run < kRuns; ++run) {
    Bytes input = samples[random() % samples.size()];
    for (int changes = run % 3; changes >= 0; --changes) {
      mutate(input, random);
    }
    taken += target.run(input) ? 1 : 0;
  }
  EXPECT_GT(taken, 0);
  EXPECT_LT(taken, kRuns);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Decoder, testing::Range(std::size_t{0}, targets().size()),
                         [](const auto& each) { return std::string(targets()[each.param].name); });

}  // namespace
}  // namespace retick::fuzz
