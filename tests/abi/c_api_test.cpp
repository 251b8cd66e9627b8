// The C ABI of World and Match, as a C program would use it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "retick/match.h"
#include "retick/world.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

#define ASSERT_OK(call) ASSERT_EQ(call, 0) << retick_last_error()

retick_string text(const char* characters) {
  return {characters, static_cast<std::uint32_t>(std::strlen(characters))};
}

class CWorld : public testing::Test {
 protected:
  void SetUp() override {
    retick_world_def def;
    ASSERT_OK(retick_world_def_init(&def));
    def.settings.gravity = {0, 0, 0};
    ASSERT_OK(retick_world_create(&def, &world_));
    ASSERT_OK(retick_body_def_init(&cube_));
    cube_.shape.type = RETICK_GEOMETRY_BOX;
    cube_.shape.as.box.half_extents = {0.5F, 0.5F, 0.5F};
  }
  void TearDown() override { ASSERT_OK(retick_world_destroy(world_)); }

  retick_world* world_ = nullptr;
  retick_body_def cube_{};
};

TEST_F(CWorld, AnImpulseMovesACubicMetreOfWaterAsItsMassSays) {
  retick_body_id body = 0;
  ASSERT_OK(retick_world_create_body(world_, &cube_, &body));
  ASSERT_OK(retick_world_apply_impulse(world_, body, 3000, 0, -6000));
  ASSERT_OK(retick_world_step(world_));

  retick_body_state state;
  ASSERT_OK(retick_world_body(world_, body, &state));
  EXPECT_EQ(state.type, RETICK_BODY_TYPE_DYNAMIC);
  EXPECT_NEAR(state.position.x, 3.0 / 60, 1e-6);
  EXPECT_NEAR(state.position.z, -6.0 / 60, 1e-6);
}

TEST_F(CWorld, ASnapshotCanBePassedStraightBackIn) {
  retick_body_id body = 0;
  ASSERT_OK(retick_world_create_body(world_, &cube_, &body));
  retick_bytes snapshot;
  ASSERT_OK(retick_world_save(world_, &snapshot));
  ASSERT_OK(retick_world_load(world_, &snapshot));

  retick_body_id_list bodies;
  ASSERT_OK(retick_world_bodies(world_, &bodies));
  EXPECT_THAT(std::vector(bodies.data, bodies.data + bodies.size), ElementsAre(body));
}

TEST_F(CWorld, NullPointersAndUnknownNumbersAreRefusedByName) {
  const auto refusal = [](retick_status status) {
    EXPECT_EQ(status, RETICK_ERROR_CODE_INVALID_ARGUMENT);
    return std::string(retick_last_error());
  };
  retick_body_id body = 0;
  EXPECT_EQ(refusal(retick_world_step(nullptr)), "world is null");
  EXPECT_EQ(refusal(retick_world_create_body(world_, nullptr, &body)), "def is null");
  EXPECT_EQ(refusal(retick_world_create_body(world_, &cube_, nullptr)), "out is null");
  EXPECT_EQ(refusal(retick_world_bodies(world_, nullptr)), "out is null");
  const retick_bytes nowhere{nullptr, 8};
  EXPECT_EQ(refusal(retick_world_load(world_, &nowhere)), "snapshot is null");
  for (const double id : {-1.0, 1.5, 1e300, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_THAT(refusal(retick_world_destroy_body(world_, id)), HasSubstr("body is not a whole"));
  }
  cube_.shape.type = 9;
  EXPECT_EQ(refusal(retick_world_create_body(world_, &cube_, &body)), "shape names no Geometry");
  cube_.type = 3;
  EXPECT_EQ(refusal(retick_world_create_body(world_, &cube_, &body)), "type names no BodyType");

  std::uint32_t count = 1;
  ASSERT_OK(retick_world_body_count(world_, &count));
  EXPECT_EQ(count, 0U);
}

/// A game whose every layout is given at run time: each tick, it emits player 1's input.
class CMatch : public testing::Test {
 protected:
  static retick_status hook(void* user, const void* value) {
    const auto& call = *static_cast<const retick_hook_call*>(value);
    static_cast<CMatch*>(user)->hooks_.push_back(call.hook);
    if (call.hook != RETICK_HOOK_TICK) {
      return 0;
    }
    retick_bytes input;
    const retick_status status = retick_turn_input(call.turn, 1, &input);
    return status != 0 ? status : retick_turn_emit(call.turn, 0, 77, &input);
  }

  void SetUp() override {
    const retick_field throttle{text("throttle"), RETICK_FIELD_TYPE_U8, 1};
    const retick_event_def echo{text("echo"), {&throttle, 1}};
    retick_game_def game;
    ASSERT_OK(retick_game_def_init(&game));
    game.name = text("echoes");
    game.input = {&throttle, 1};
    game.events = {&echo, 1};
    retick_match_def def;
    ASSERT_OK(retick_match_def_init(&def));
    const retick_hook_call_callback hooks{
        hook, [](void* user) { ++static_cast<CMatch*>(user)->releases_; }, this};
    const retick_bytes no_bundle{};
    retick_game* made = nullptr;
    ASSERT_OK(retick_game_create(&game, &no_bundle, &hooks, &made));
    ASSERT_OK(retick_match_create(made, &def, &match_));
    ASSERT_OK(retick_game_destroy(made));
    ASSERT_OK(retick_frame_init(&frame_));
    ASSERT_OK(retick_step_options_init(&options_));
  }

  void TearDown() override {
    EXPECT_EQ(releases_, 0);
    ASSERT_OK(retick_match_destroy(match_));
    EXPECT_EQ(releases_, 1);
  }

  retick_match* match_ = nullptr;
  retick_frame frame_{};
  retick_step_options options_{};
  std::vector<retick_hook> hooks_;
  int releases_ = 0;
};

TEST_F(CMatch, RulesInACallbackReadInputsAndEmitEvents) {
  const retick_join join{1, {}};
  const std::array<std::uint8_t, 2> inputs{0, 42};
  frame_.joins = {&join, 1};
  frame_.inputs = {inputs.data(), 2};
  ASSERT_OK(retick_match_advance(match_, &frame_, &options_));
  EXPECT_THAT(hooks_, ElementsAre(RETICK_HOOK_SETUP, RETICK_HOOK_JOIN, RETICK_HOOK_TICK));

  retick_event_list events;
  ASSERT_OK(retick_match_events(match_, &events));
  ASSERT_EQ(events.size, 1U);
  EXPECT_EQ(events.data[0].subject, 77);
  ASSERT_EQ(events.data[0].value.size, 1U);
  EXPECT_EQ(events.data[0].value.data[0], 42);
}

TEST_F(CMatch, ACallbackThatFailsFailsTheFrame) {
  // Player 1 has not joined, so the hook's request for that input is refused.
  EXPECT_EQ(retick_match_advance(match_, &frame_, &options_), RETICK_ERROR_CODE_RULES_FAILED);
}

TEST_F(CMatch, TheGamesLayoutsCanBeReadBack) {
  retick_game_def game;
  ASSERT_OK(retick_match_game(match_, &game));
  ASSERT_EQ(game.input.size, 1U);
  const retick_string name = game.input.data[0].name;
  EXPECT_EQ(std::string(name.data, name.size), "throttle");
}

}  // namespace
