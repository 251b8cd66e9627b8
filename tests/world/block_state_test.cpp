// Geometry blocks as part of the state: what snapshots carry, and what rollback brings back.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/match/match.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

World over(const Landscape& land) {
  const Mesh floor = land.mesh();
  World world = *World::create({.level = {floor}, .history = {.ticks = 8}});
  add(world, land.body(floor));
  for (int i = 0; i < 50; ++i) {
    add(world, crate({2.0 * i - 50, 30, 0}));
  }
  run(world, 20);
  return world;
}

TEST(Blocks, S3TheLevelIsInNeitherSnapshotsNorHistory) {
  World small = over(Landscape(1, 112));
  World large = over(Landscape(224, 0.5F));
  const Bytes snapshot = large.save();
  EXPECT_LT(snapshot.size(), small.save().size() + 1000);
  EXPECT_LT(large.history_bytes(), small.history_bytes() + 1000);

  // Time is for the benchmarks. What would cost it is to load the block again, and nothing does.
  const auto block = [&] { return std::get<Mesh>(large.shape({BodyId{1}, 0})->shape); };
  const Mesh before = block();
  ASSERT_GE(before.triangle_count(), 100'000U);
  large.rewind(15).expect();
  large.load(snapshot).expect();
  EXPECT_EQ(block().bytes().data(), before.bytes().data());

  const Status elsewhere = small.load(snapshot);
  ASSERT_FALSE(elsewhere);
  EXPECT_THAT(elsewhere.error().message, testing::HasSubstr("level"));
}

TEST(Blocks, ASnapshotCarriesOtherGeometryOnceAndOnlyWhileItIsInUse) {
  World world = make_world();
  const std::size_t empty = world.save().size();
  const Landscape land(40, 1, 0.1F);
  const std::size_t size = land.mesh().bytes().size();
  const BodyId first = add(world, land.body(land.mesh()));
  const BodyId second = add(world, land.body(land.mesh(), {0, 9, 0}));
  World named = *World::create({.level = {land.mesh()}});
  add(named, land.body(land.mesh()));
  add(named, land.body(land.mesh(), {0, 9, 0}));
  // The snapshot's columns add a few percent; a second copy would add a hundred.
  EXPECT_NEAR(static_cast<double>(world.save().size() - named.save().size()),
              static_cast<double>(size), 0.1 * static_cast<double>(size));
  world.destroy_body(first).expect();
  EXPECT_GT(world.save().size(), size);
  world.destroy_body(second).expect();
  EXPECT_LT(world.save().size(), empty + size / 10);
}

/// Builds a bridge on tick 10, drops a rock on it, and takes both away on tick 70.
class Builder final : public Rules {
 public:
  [[nodiscard]] const GameDef& def() const override { return def_; }

  Status setup(Turn& turn) override {
    return status_of(turn.world().create_body(land_.body(def_.level[0], {0, -5, 0})));
  }

  Status tick(Turn& turn) override {
    World& world = turn.world();
    if (world.tick() == 10) {
      const Landscape bridge(3, 1, 0.05F * world.random());
      add(world, bridge.body(bridge.mesh()));
      add(world, {.position = {0, 1, 0}, .shape = rock(world.random_bits())});
    }
    if (world.tick() == 70) {
      RETICK_TRY(world.destroy_body(kBridge));
      return world.destroy_body(kRock);
    }
    return {};
  }

  static constexpr BodyId kBridge{2};
  static constexpr BodyId kRock{3};

 private:
  Landscape land_{100, 1};
  GameDef def_{.name = "builder", .level = {land_.field()}};
};

void play_to(Match& match, Tick tick) {
  while (match.tick() < tick) {
    match.advance({}).expect();
  }
}

TEST(Blocks, GeometryMadeByTheRulesReachesALateJoinerAndSurvivesRollback) {
  Match host = *Match::create(std::make_unique<Builder>(), {.seed = 1, .history = {.ticks = 100}});
  play_to(host, 20);
  const Bytes snapshot = host.save();
  EXPECT_LT(snapshot.size(), std::get<HeightField>(host.rules().def().level[0]).bytes().size() / 2);
  Match joiner = *Match::create(std::make_unique<Builder>());
  ASSERT_TRUE(joiner.load(snapshot));
  play_to(joiner, 65);
  EXPECT_GT(state(joiner.world(), Builder::kRock).position.y, 0.1);

  // Back from a tick at which only history holds the blocks, to before their end and their making.
  for (const Tick back : {30U, 5U}) {
    play_to(host, 90);
    ASSERT_FALSE(host.world().contains(Builder::kBridge));
    ASSERT_TRUE(host.rewind(back));
    play_to(host, 65);
    EXPECT_EQ(host.save(), joiner.save());
  }
}

TEST(Blocks, AGamesContentHashCoversItsLevel) {
  const auto hash = [](std::vector<Geometry> level) {
    return content_hash({.name = "game", .level = std::move(level)});
  };
  EXPECT_EQ(hash({rock(1)}), hash({rock(1)}));
  EXPECT_NE(hash({rock(1)}), hash({rock(2)}));
  EXPECT_NE(hash({rock(1)}), hash({}));
}

}  // namespace
}  // namespace retick::catalogue
