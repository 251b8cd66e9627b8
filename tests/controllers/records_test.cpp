// The controllers' records: what is refused, what rest costs, and what a snapshot may hold.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>

#include "sim/controllers/air.hpp"
#include "sim/state/snapshot.hpp"
#include "tests/controllers/rig.hpp"

namespace retick::catalogue {
namespace {

using testing::HasSubstr;

class Controllers : public testing::Test {
 protected:
  Controllers() {
    add(world_, ground());
    set_sail(world_, box_, 1).expect();
  }

  /// The message of a call that failed and changed nothing.
  template <class Call>
  std::string refusal(Call call) {
    const std::uint64_t hash = world_.hash();
    const auto result = call();
    EXPECT_EQ(world_.hash(), hash);
    return result ? "accepted" : result.error().message;
  }

  [[nodiscard]] detail::Image image() const { return *detail::decode_snapshot(world_.save()); }

  std::string load(const detail::Image& image) {
    return refusal([&] { return world_.load(detail::encode_snapshot(image, kSimulationVersion)); });
  }

  World world_ = make_world();
  BodyId hero_ = *create_character(world_, {});
  BodyId car_ = *create_vehicle(world_, {.position = {9, 0.7, 0}});
  BodyId box_ = add(world_, crate({-9, 0.5, 0}));
};

#define EXPECT_REFUSED(call, cause) EXPECT_THAT(refusal([&] { return call; }), HasSubstr(cause))

TEST_F(Controllers, RefuseBadInputWithTheCause) {
  World& w = world_;
  EXPECT_REFUSED(create_character(w, {.options = {.radius = NAN}}), "radius is not finite");
  EXPECT_REFUSED(create_character(w, {.options = {.max_slope = 45}}), "max_slope: 45 is outside");
  EXPECT_REFUSED(create_character(w, {.options = {.radius = 1}}), "twice the radius");
  EXPECT_REFUSED(create_character(w, {.rotation = {0, 0, 0, 0}}), "zero quaternion");
  EXPECT_REFUSED(set_character_options(w, hero_, {.crouch_height = 2}), "crouch_height");
  EXPECT_REFUSED(move_character(w, hero_, {.velocity = {INFINITY, 0, 0}}), "velocity is not");
  EXPECT_REFUSED(move_character(w, car_, {}), "is not a character");
  EXPECT_REFUSED(character_state(w, {99}), "does not exist");
  EXPECT_REFUSED(create_vehicle(w, {.wheels = {{}, {.radius = 0}}}), "wheel 1: radius");
  EXPECT_REFUSED(create_vehicle(w, {.wheels = std::vector<WheelDef>(17)}), "16 wheels");
  EXPECT_REFUSED(create_vehicle(w, {.mass = -1}), "mass");
  EXPECT_REFUSED(set_vehicle_options(w, car_, {.grip = -1}), "grip: -1 is outside");
  EXPECT_REFUSED(drive_vehicle(w, car_, {.steering = NAN}), "steering is not finite");
  EXPECT_REFUSED(drive_vehicle(w, hero_, {}), "is not a vehicle");
  EXPECT_REFUSED(set_air(w, {.density = -1}), "density");
  EXPECT_REFUSED(set_sail(w, box_, -1), "drag");
  EXPECT_REFUSED(set_sail(w, {99}, 1), "does not exist");
}

TEST_F(Controllers, WriteNothingAtRest) {
  World empty = make_world();
  run(world_, 200);
  for (World* world : {&world_, &empty}) {
    world->set_history({.ticks = 50});
  }
  for (int i = 0; i < 50; ++i) {
    move_character(world_, hero_, {}).expect();
    drive_vehicle(world_, car_, {}).expect();
    world_.step();
    empty.step();
  }
  EXPECT_EQ(world_.history_bytes(), empty.history_bytes());
  EXPECT_EQ(world_.stats().bodies, 0U);
}

TEST_F(Controllers, GoWithTheirBodies) {
  move_character(world_, hero_, {.jump = true}).expect();
  drive_vehicle(world_, car_, {.throttle = 1}).expect();
  for (const BodyId id : {hero_, car_, box_}) {
    world_.destroy_body(id).expect();
  }
  for (const detail::TableImage& table : image()) {
    EXPECT_THAT(table.name, testing::Not(testing::ContainsRegex("character|vehicle|wheel|sail")));
  }
}

TEST_F(Controllers, RefuseASnapshotWithARecordMissingOrOutOfRange) {
  move_character(world_, hero_, {.jump = true}).expect();
  drive_vehicle(world_, car_, {.throttle = 1}).expect();
  set_air(world_, {.wind = {1, 0, 0}}).expect();
  for (const std::string name : {"$character", "$character_motion", "$vehicle", "$vehicle_motion",
                                 "$wheel", "$wheel_motion"}) {
    detail::Image damaged = image();
    ASSERT_EQ(std::erase_if(damaged, [&](auto& table) { return table.name == name; }), 1U);
    EXPECT_THAT(load(damaged), HasSubstr("snapshot: \"$")) << name;
  }
  for (const std::string name : {"$character", "$character_input", "$vehicle", "$vehicle_input",
                                 "$wheel", "$air", "$sail"}) {
    detail::Image damaged = image();
    const float huge = 1e30F;
    std::memcpy(std::ranges::find(damaged, name, &detail::TableImage::name)->values.data(), &huge,
                4);
    EXPECT_THAT(load(damaged), testing::AllOf(HasSubstr(name), HasSubstr("outside the range")));
  }
  detail::Image orphan = image();
  std::ranges::find(orphan, "$sail", &detail::TableImage::name)->keys[0][0] = 99;
  EXPECT_THAT(load(orphan), HasSubstr("it has no body"));
}

}  // namespace
}  // namespace retick::catalogue
