// The catalogue on threads, and the pool that they come from. `./dev test threads` runs these
// under ThreadSanitizer.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cfenv>
#include <thread>

#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/harness.hpp"
#include "tests/catalogue/props.hpp"
#include "tests/catalogue/rollback.hpp"
#include "threads/thread_pool.hpp"

namespace retick::catalogue {
namespace {

template <class Work>
void run_items(Executor& executor, std::uint32_t items, const Work& work) {
  executor.run(items, {[](const void* context, std::uint32_t item, std::uint32_t thread) {
                         (*static_cast<const Work*>(context))(item, thread);
                       },
                       &work});
}

/// Starts no thread, but gives out the items last first under every thread's number in turn. Real
/// threads leave it to chance whether any but the caller's gets work.
class Pretender final : public Executor {
 public:
  explicit Pretender(std::uint32_t count) : count_(count) {}

  [[nodiscard]] std::uint32_t threads() const override { return count_; }
  void run(std::uint32_t items, const Job& job) override {
    ++runs;
    for (std::uint32_t item = items; item-- > 0;) {
      job(item, (item + runs) % count_);
    }
  }

  std::uint32_t runs = 0;

 private:
  std::uint32_t count_;
};

class OnThreads : public testing::TestWithParam<std::size_t> {
 protected:
  const Scene& scene_ = all_scenes()[GetParam()];
};

INSTANTIATE_TEST_SUITE_P(Catalogue, OnThreads, testing::Range<std::size_t>(0, all_scenes().size()),
                         [](const auto& test) { return all_scenes()[test.param].name; });

TEST_P(OnThreads, GivesTheSameBitsAtEveryCount) {
  for (const std::uint32_t threads : {1U, 2U, 3U, 8U}) {
    ThreadPool pool(threads);
    EXPECT_EQ(check_same_bits_on(scene_, pool), std::nullopt);
  }
  Pretender pretender(3);
  EXPECT_EQ(check_same_bits_on(scene_, pretender), std::nullopt);
}

TEST(Threads, KeepAJournalThatRollsBackExactly) {
  ThreadPool pool(2);
  Pretender pretender(3);
  RollbackTally tally;
  for (std::uint64_t seed = 0; seed < kEpisodeModes; ++seed) {
    Scene scene = *find_scene("yard");
    scene.def.executor = seed % 3 == 0 ? static_cast<Executor*>(&pool) : &pretender;
    ASSERT_EQ(check_local_rollback(scene, seed, tally), std::nullopt);
  }
  EXPECT_GT(tally.local_steps, 0U);
  EXPECT_GT(pretender.runs, 0U);
}

/// Boxes that fall into one heap, with a ray down onto each.
std::uint64_t heap_hash(Executor* executor, int side) {
  World world = *World::create({.executor = executor});
  (void)*world.create_body({.type = BodyType::Static, .shape = Box{{50, 0.5F, 50}}});
  std::vector<Ray> rays;
  for (int i = 0; i < side * side * 4; ++i) {
    const int layer = i / (side * side);
    const int row = i / side % side;
    const Position at{i % side * 1.01 + layer * 0.3, 1 + layer * 1.05, row * 1.01 + layer * 0.3};
    (void)*world.create_body({.position = at, .shape = Box{}});
    rays.push_back({.origin = at + Position{0, 9, 0}, .direction = {0, -1, 0}, .max_distance = 20});
  }
  std::uint64_t digest = 0;
  while (world.tick() < 20) {
    world.step();
    digest = fold(digest, world.hash());
  }
  std::vector<QueryHit> hits;
  world.cast_rays(rays, hits).expect();
  for (const QueryHit& hit : hits) {
    digest = fold(digest, hit.shape.body.value);
  }
  return digest;
}

TEST(Threads, AreLeftAloneByASmallSceneAndUsedByALargeOne) {
  Pretender pretender(4);
  EXPECT_EQ(heap_hash(&pretender, 3), heap_hash(nullptr, 3));
  EXPECT_EQ(pretender.runs, 0U);
  EXPECT_EQ(heap_hash(&pretender, 16), heap_hash(nullptr, 16));
  EXPECT_GT(pretender.runs, 1000U);
}

TEST(Threads, OfOnePoolServeWorldsThatStepAtOnce) {
  const std::uint64_t expected = heap_hash(nullptr, 16);
  ThreadPool pool(3);
  std::uint64_t other = 0;
  std::thread room([&] { other = heap_hash(&pool, 16); });
  EXPECT_EQ(heap_hash(&pool, 16), expected);
  room.join();
  EXPECT_EQ(other, expected);
}

TEST(Threads, MustNumberFromOneTo64) {
  for (const std::uint32_t count : {0U, 65U}) {
    Pretender pretender(count);
    const Result<World> world = World::create({.executor = &pretender});
    ASSERT_FALSE(world);
    EXPECT_THAT(world.error().message, testing::HasSubstr("1 to 64 threads"));
  }
}

TEST(ThreadPool, RunsEachItemOnceAndNeverTwoAsOneThread) {
  ThreadPool pool(3);
  for (std::uint32_t round = 0; round < 2000; ++round) {
    std::vector<int> calls(round % 11);
    std::array<std::atomic<bool>, 3> busy{};
    run_items(pool, round % 11, [&](std::uint32_t item, std::uint32_t thread) {
      EXPECT_FALSE(busy.at(thread).exchange(true));
      ++calls.at(item);
      busy.at(thread) = false;
    });
    ASSERT_THAT(calls, testing::Each(1));
  }
}

TEST(ThreadPool, WakesItsThreadsAndGivesThemTheDefaultRounding) {
  std::fesetround(FE_UPWARD);
  ThreadPool pool(3);
  std::fesetround(FE_TONEAREST);
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    // Each item holds its thread until all three have come, so this ends only if they do.
    std::atomic<int> arrived = 0;
    run_items(pool, 3, [&](std::uint32_t /*item*/, std::uint32_t /*thread*/) {
      EXPECT_EQ(std::fegetround(), FE_TONEAREST);
      for (++arrived; arrived < 3;) {
        std::this_thread::yield();
      }
    });
  }
}

}  // namespace
}  // namespace retick::catalogue
