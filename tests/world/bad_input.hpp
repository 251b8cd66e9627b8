// The fixture of the tests of bad input.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <source_location>

#include "tests/conformance/lab.hpp"

namespace retick::catalogue {

inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kHuge = std::numeric_limits<float>::max();
inline constexpr ComponentId kHealth{0};

inline WorldDef game_def() {
  return {.components = {{"health", {{"points", FieldType::F32}}, ComponentScope::Body}},
          .history = {.ticks = 4},
          .max_bodies = 4};
}

/// The crate sleeps, so that a call that wakes it before it fails is noticed.
class BadInput : public testing::Test {
 protected:
  void SetUp() override {
    floor_ = add(world_, ground());
    crate_ = add(world_, crate({0, 0.5, 0}));
    dead_ = add(world_, ball({0, 5, 0}));
    ASSERT_TRUE(world_.destroy_body(dead_));
    run(world_, 60);
    ASSERT_FALSE(state(world_, crate_).awake);
    hash_ = world_.hash();
  }

  template <class Outcome>
  void refused(const Outcome& outcome, const std::string& cause,
               ErrorCode code = ErrorCode::InvalidArgument,
               const std::source_location& where = std::source_location::current()) {
    const testing::ScopedTrace trace(where.file_name(), static_cast<int>(where.line()), cause);
    EXPECT_EQ(world_.hash(), std::exchange(hash_, world_.hash()));
    ASSERT_FALSE(outcome.ok());
    EXPECT_THAT(outcome.error().message, testing::ContainsRegex(cause));
    EXPECT_EQ(outcome.error().code, code);
  }

  World world_ = *World::create(game_def());
  BodyId floor_, crate_, dead_;
  std::uint64_t hash_ = 0;
};

}  // namespace retick::catalogue
