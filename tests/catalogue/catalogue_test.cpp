// Applies the harness to every scene, and checks that scenes do what they are there for.
#include "tests/catalogue/catalogue.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <set>

#include "tests/catalogue/golden.hpp"
#include "tests/catalogue/harness.hpp"
#include "tests/catalogue/props.hpp"
#include "tests/catalogue/rollback.hpp"

namespace retick::catalogue {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

testing::AssertionResult holds(const Failure& failure) {
  return failure ? testing::AssertionFailure() << *failure : testing::AssertionSuccess();
}

Golden stored_golden() {
  std::ifstream file(RETICK_SOURCE_DIR "/tests/catalogue/golden.txt");
  return *parse_golden(std::string(std::istreambuf_iterator<char>(file), {}));
}

class EveryScene : public testing::TestWithParam<std::size_t> {
 protected:
  const Scene& scene_ = all_scenes()[GetParam()];
};

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryScene, testing::Range<std::size_t>(0, all_scenes().size()),
                         [](const auto& test) { return all_scenes()[test.param].name; });

TEST_P(EveryScene, GivesTheSameBitsAtEveryLaneWidth) {
  EXPECT_TRUE(holds(check_same_bits(scene_)));
}

TEST_P(EveryScene, ContinuesFromAnySnapshot) {
  Scene scene = scene_;
#ifndef NDEBUG
  // Two new worlds a tick are slow under the sanitizers. The optimised build runs every tick.
  scene.ticks = std::min<Tick>(scene.ticks, 40);
#endif
  EXPECT_TRUE(holds(check_records_are_the_state(scene)));
}

TEST_P(EveryScene, IgnoresOrderSlotsAndCaches) { EXPECT_TRUE(holds(check_no_history(scene_))); }

TEST_P(EveryScene, KeepsIslandsIndependent) {
  EXPECT_TRUE(holds(check_islands_are_independent(scene_)));
}

TEST_P(EveryScene, RollsBackExactly) {
  RollbackTally tally;
  // In a short scene, an episode can pass without an edit of the past.
  for (std::uint64_t seed = GetParam(); tally.edits == 0 && seed < 800; seed += 101) {
    EXPECT_TRUE(holds(check_local_rollback(scene_, seed, tally)));
  }
  EXPECT_GT(tally.edits, 0U);
}

TEST_P(EveryScene, MatchesItsGoldenHash) {
  Golden golden = stored_golden();
  ASSERT_EQ(golden.version, kSimulationVersion) << "run ./dev golden";
  const std::vector<std::string> hashes = hashes_of(scene_);
  const auto differing = std::ranges::mismatch(hashes, golden.hashes[scene_.name]).in1;
  EXPECT_TRUE(hashes == golden.hashes[scene_.name])
      << "from tick " << differing - hashes.begin() << "; ./dev matrix --quick names the field; "
      << "if the change is meant, raise kSimulationVersion and run ./dev golden";
}

TEST(LocalRollback, EqualsAStraightRunInEveryMode) {
  RollbackTally tally;
  for (std::uint64_t seed = 0; seed < 2 * kEpisodeModes; ++seed) {
    ASSERT_TRUE(holds(check_local_rollback(*find_scene("yard"), seed, tally)));
  }
  SCOPED_TRACE(describe(tally));
  EXPECT_GT(tally.edits, 600U);
  EXPECT_GT(tally.local_steps, tally.steps / 4);
  EXPECT_GT(tally.culled_steps, 0U);
  EXPECT_GT(tally.redone, 0U);
  EXPECT_GT(tally.stalls, 0U);
  EXPECT_GT(tally.events, 0U);
}

TEST(Catalogue, NamesEachSceneOnce) {
  for (const Scene& scene : all_scenes()) {
    EXPECT_EQ(find_scene(scene.name), &scene) << scene.name;
  }
}

TEST(Catalogue, HasEveryPairOfShapesInContact) {
  const Scene& scene = *find_scene("shape_pairs");
  std::set<std::pair<std::size_t, std::size_t>> pairs;
  std::vector<Contact> contacts;
  for (World world = open_scene(scene); world.tick() < scene.ticks; advance(scene, world)) {
    for (const Prop& prop : scene.props()) {
      world.contacts(prop.id, contacts).expect();
      for (const Contact& contact : contacts) {
        pairs.emplace(prop.def.shape.index(), world.shape(contact.other)->shape.index());
      }
    }
  }
  const std::size_t kinds = std::variant_size_v<Geometry> - 1;
  // Meshes and height fields are never dynamic, so they do not meet each other.
  constexpr std::size_t kSurfaces = 2;
  EXPECT_EQ(pairs.size(), kinds * kinds - kSurfaces * kSurfaces);
}

TEST(Catalogue, HasABodyWithMoreContactsThanColours) {
  const Scene& scene = *find_scene("colour_overflow");
  World world = open_scene(scene);
  advance(scene, world);
  std::vector<Contact> contacts;
  world.contacts(scene.props()[1].id, contacts).expect();
  EXPECT_GT(contacts.size(), 24U);
}

TEST(Catalogue, HasAYardWithSleepersAndManyAwakeIslands) {
  const Scene& scene = *find_scene("yard");
  World world = open_scene(scene);
  while (world.tick() < scene.ticks / 2) {
    advance(scene, world);
  }
  EXPECT_GT(world.stats().islands, 20U);
  EXPECT_GT(std::ranges::count_if(scene.props(),
                                  [&](const Prop& prop) {
                                    return prop.def.type == BodyType::Dynamic &&
                                           !world.body(prop.id)->awake;
                                  }),
            10);
}

TEST(Harness, NamesTheSceneTickRecordAndFieldWhenAScriptHidesState) {
  Scene scene("cheat", 10);
  scene.def.components = {{"score", {{"points", FieldType::U32}}}};
  std::uint32_t calls = 0;
  scene.at(3, [&](World& world) { return world.set(ComponentId{0}, 0, ++calls); });
  for (const auto check : {check_same_bits, check_records_are_the_state, check_no_history}) {
    EXPECT_THAT(check(scene),
                Optional(AllOf(HasSubstr("scene cheat"), HasSubstr("tick 4"),
                               HasSubstr("record score"), HasSubstr("field points"))));
  }
}

TEST(Harness, NoticesWhenABodyDependsOnTheCrowd) {
  Scene scene("nosy", 10);
  const BodyId body = scene.add(ball({}));
  scene.at(3, [=](World& world) {
    return world.apply_impulse(body, {static_cast<float>(world.body_count()), 0, 0});
  });
  EXPECT_THAT(check_islands_are_independent(scene), Optional(HasSubstr("in a crowd, tick 4")));
}

TEST(Golden, ChangesOnlyUnderAHigherVersion) {
  const Golden stored = *parse_golden(print_golden({3, {{"kept", {hex(1)}}, {"gone", {hex(2)}}}}));
  EXPECT_TRUE(holds(check_golden_update(stored, {3, {{"kept", {hex(1)}}, {"new", {hex(3)}}}})));
  EXPECT_TRUE(holds(check_golden_update(stored, {4, {{"kept", {hex(9)}}}})));
  EXPECT_THAT(check_golden_update(stored, {3, {{"kept", {hex(9)}}}}), Optional(HasSubstr("kept")));
  EXPECT_THAT(check_golden_update(stored, {2, {}}), Optional(HasSubstr("gone down")));
}

}  // namespace
}  // namespace retick::catalogue
