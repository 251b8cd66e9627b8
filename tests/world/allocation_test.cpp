// A warmed-up step allocates nothing. This program counts every call of operator new.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/harness.hpp"

namespace {

std::size_t allocations = 0;

void* allocate(std::size_t size, std::size_t alignment) {
  ++allocations;
  void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  RETICK_CHECK(memory != nullptr);
  return memory;
}

// Out of line, or GCC sees `free` meet `new` and warns.
[[gnu::noinline]] void release(void* memory) { std::free(memory); }

}  // namespace

// The array forms call these.
void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}

namespace retick::catalogue {
namespace {

/// Over 100 ticks, after 300 in which buffers grow. The yard keeps moving, sleeping and waking.
template <class Frame>
std::size_t allocations_of(const HistoryLimits& history, Frame frame, const char* name = "yard") {
  const Scene& scene = *find_scene(name);
  const std::size_t at_start = allocations;
  World world = open_scene(scene, 0, history);
  while (world.tick() < 300) {
    frame(scene, world);
  }
  const std::size_t warm = allocations;
  while (world.tick() < 400) {
    frame(scene, world);
  }
  const std::size_t count = allocations - warm;
  EXPECT_GT(warm, at_start) << "operator new is not being counted";
  return count;
}

void hashed_step(const Scene& scene, World& world) {
  advance(scene, world);
  (void)world.hash();
}

TEST(WarmedUpStep, AllocatesNothing) { EXPECT_EQ(allocations_of({}, hashed_step), 0U); }

TEST(WarmedUpStep, AllocatesNothingWithHistory) {
  EXPECT_EQ(allocations_of({.ticks = 16}, hashed_step), 0U);
}

TEST(WarmedUpStep, AllocatesNothingWithJointsThatAreDriven) {
  EXPECT_EQ(allocations_of({.ticks = 16}, hashed_step, "spherical_joints"), 0U);
}

TEST(WarmedUpStep, AllocatesNothingInARollback) {
  const auto rollback_frame = [](const Scene& scene, World& world) {
    const Tick end = world.tick() + 1;
    world.rewind(world.oldest_tick()).expect();
    world.apply_angular_impulse(scene.props()[2].id, {0, end % 2 == 0 ? 5.0F : -5.0F, 0}).expect();
    while (world.tick() < end) {
      hashed_step(scene, world);
    }
  };
  EXPECT_EQ(allocations_of({.ticks = 4}, rollback_frame), 0U);
}

}  // namespace
}  // namespace retick::catalogue
