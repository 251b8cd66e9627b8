// A world that follows a feed equals the one that feeds it.
#include "sim/world/feed.hpp"

#include <gtest/gtest.h>

#include "sim/world/internals.hpp"
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/harness.hpp"

namespace retick::catalogue {
namespace {

TEST(Feed, KeepsACopyEqualThroughStepsRewindsAndReloads) {
  for (const Scene& scene : all_scenes()) {
    World world = open_scene(scene, 0, {.ticks = 8});
    World copy = *World::create(scene.def);
    detail::Feed feed;
    std::vector<BodyId> bodies;
    for (int round = 0; round < 60 && world.tick() < scene.ticks; ++round) {
      advance(scene, world);
      if (round % 20 == 12) {
        world.rewind(world.oldest_tick()).expect();
      } else if (round % 20 == 19) {
        WorldInternals::shuffle_slots(world, 7);
      }
      detail::follow_feed(copy, feed.changes(world)).expect();
      ASSERT_EQ(compare_worlds(world, copy), std::nullopt) << scene.name << ", round " << round;
      // These read the copy's caches.
      world.bodies(bodies);
      const BodyId body = bodies[static_cast<std::size_t>(round) % bodies.size()];
      ASSERT_EQ(compare_body(world, copy, body), std::nullopt) << scene.name;
      const Ray ray{world.body(body)->position + Position{0, 5, 0}, {0, -1, 0}, 10};
      ASSERT_EQ(copy.cast_ray(ray)->value_or(QueryHit{}).shape,
                world.cast_ray(ray)->value_or(QueryHit{}).shape);
    }
    (void)feed.changes(world);
    EXPECT_EQ(feed.changes(world).size(), 1U);
  }
}

}  // namespace
}  // namespace retick::catalogue
