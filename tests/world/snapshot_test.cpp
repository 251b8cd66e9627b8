// A snapshot loads whole or not at all.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

#include "sim/base/xxh3.hpp"
#include "tests/catalogue/compare.hpp"
#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

using testing::HasSubstr;

constexpr ComponentId kHealth{0};

WorldDef game_def() {
  return {.components = {{"health", {{"points", FieldType::F32}}, ComponentScope::Body}},
          .history = {.ticks = 4}};
}

/// Has a record of every type.
World make_source() {
  World world = *World::create(game_def());
  add(world, ground());
  const std::vector<BodyId> stack = add_stack(world, {}, 2);
  add(world, platform({4, 1, 0}, {1, 1, 1}, {1, 0, 0}));
  (void)*world.add_shape(stack[1], {.shape = Capsule{}, .position = {0, 1, 0}});
  (void)*world.create_joint({stack[0], stack[1], SphericalJoint{}, {0, 1, 0}});
  (void)*world.create_joint({stack[0], stack[1], RevoluteJoint{Range{-1, 1}, {1, 9}}, {0, 1, 0}});
  run(world, 5);
  world.set(kHealth, stack[0].value, 7.0F).expect();
  world.apply_force(stack[0], {world.random(Spawner{3}), 0, 0}).expect();
  return world;
}

/// Puts the checksum right, so that the checks behind it are reached.
void reseal(Bytes& snapshot) {
  const std::size_t size = snapshot.size() - sizeof(std::uint64_t);
  const std::uint64_t checksum = xxh3(snapshot.data(), size);
  std::memcpy(snapshot.data() + size, &checksum, sizeof(checksum));
}

class Snapshot : public testing::Test {
 protected:
  void SetUp() override {
    add(target_, ball({}));
    run(target_, 3);
    before_ = target_.save();
  }

  [[nodiscard]] bool untouched() const {
    return target_.save() == before_ && target_.oldest_tick() == 0;
  }

  testing::AssertionResult refused(ByteView bytes) {
    if (target_.load(bytes)) {
      return testing::AssertionFailure() << "it loaded";
    }
    return untouched() ? testing::AssertionSuccess()
                       : testing::AssertionFailure() << "the world changed";
  }

  Bytes snapshot_ = make_source().save();
  World target_ = *World::create(game_def());
  Bytes before_;
};

TEST_F(Snapshot, ReplacesTheWholeStateAndForgetsHistory) {
  ASSERT_TRUE(target_.load(snapshot_));
  EXPECT_EQ(target_.save(), snapshot_);
  EXPECT_EQ(target_.hash(), make_source().hash());
  EXPECT_EQ(target_.tick(), 5U);
  EXPECT_EQ(target_.oldest_tick(), 5U);
}

TEST_F(Snapshot, CutAtAnyLengthIsRefused) {
  for (std::size_t size = 0; size < snapshot_.size(); ++size) {
    // A copy, so that AddressSanitizer sees a read past the cut.
    const Bytes cut(snapshot_.data(), snapshot_.data() + size);
    ASSERT_TRUE(refused(cut)) << size << " bytes";
    ASSERT_THAT(target_.load(cut).error().message, HasSubstr("cut off"));
    ASSERT_FALSE(diff_snapshots(snapshot_, cut));
  }
}

TEST_F(Snapshot, WithBytesAfterItIsRefused) {
  snapshot_.push_back(0);
  EXPECT_TRUE(refused(snapshot_));
}

TEST_F(Snapshot, WithAnyByteChangedIsRefused) {
  for (std::size_t i = 0; i < snapshot_.size(); ++i) {
    for (const std::uint8_t mask : {0x01, 0x80, 0xFF}) {
      snapshot_[i] ^= mask;
      ASSERT_TRUE(refused(snapshot_)) << "byte " << i;
      snapshot_[i] ^= mask;
    }
  }
}

TEST_F(Snapshot, WrongUnderARightChecksumIsRefusedOrSafeToStep) {
  Bytes same = snapshot_;
  reseal(same);
  ASSERT_EQ(same, snapshot_);
  for (std::size_t i = 0; i + sizeof(std::uint64_t) < snapshot_.size(); ++i) {
    for (const std::uint8_t mask : {0x01, 0x40, 0x80}) {
      SCOPED_TRACE(testing::Message() << "byte " << i << " ^ " << int{mask});
      Bytes altered = snapshot_;
      altered[i] ^= mask;
      reseal(altered);
      if (!target_.load(altered)) {
        ASSERT_TRUE(untouched());
        continue;
      }
      run(target_, 2);
      const Status sound = target_.load(target_.save());
      EXPECT_TRUE(sound) << sound.error().message << ", after a change of "
                         << compare_snapshots(snapshot_, altered).value_or("nothing");
      target_ = *World::create(game_def());
      SetUp();
    }
  }
}

TEST_F(Snapshot, OfAnotherGameIsRefusedByTheComponentsName) {
  for (const WorldDef& def :
       {WorldDef{}, WorldDef{.components = {{"health", {{"points", FieldType::U8}}}}}}) {
    World other = *World::create(def);
    const std::uint64_t hash = other.hash();
    const Status status = other.load(snapshot_);
    ASSERT_FALSE(status);
    EXPECT_THAT(status.error().message, HasSubstr("health"));
    EXPECT_EQ(other.hash(), hash);
  }
}

TEST_F(Snapshot, WithMoreBodiesThanTheWorldAllowsIsRefused) {
  WorldDef def = game_def();
  def.max_bodies = 3;
  const Status status = World::create(def)->load(snapshot_);
  ASSERT_FALSE(status);
  EXPECT_EQ(status.error().code, ErrorCode::LimitReached);
}

TEST_F(Snapshot, DiffNamesTheRecordAndTheField) {
  EXPECT_FALSE(*diff_snapshots(snapshot_, snapshot_));
  World changed = make_source();
  ASSERT_TRUE(changed.set(kHealth, BodyId::make(Spawner::World, 2).value, 8.5F));
  const Difference difference = diff_snapshots(snapshot_, changed.save())->value_or(Difference{});
  EXPECT_THAT(difference.record, HasSubstr("health"));
  EXPECT_EQ(difference.field, "points");
  EXPECT_THAT(difference.left, HasSubstr("7"));
  EXPECT_THAT(difference.right, HasSubstr("8.5"));
}

}  // namespace
}  // namespace retick::catalogue
