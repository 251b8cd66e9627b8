#include "sim/world/internals.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"
#include "sim/base/xxh3.hpp"
#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/world/engine.hpp"

namespace retick {

void WorldInternals::finish_rules(World& world) { world.engine_->finish_rules(world); }

void WorldInternals::drop_caches(World& world, std::uint64_t seed) {
  detail::Engine& engine = *world.engine_;
  engine.graph.update();
  std::vector<std::pair<std::uint64_t, detail::Slot>> shapes;
  engine.tables.shapes.for_each(
      [&](detail::Slot shape) { shapes.emplace_back(xxh3(&shape, sizeof shape, seed), shape); });
  detail::sort_items(shapes);
  for (const auto& [rank, shape] : shapes) {
    engine.graph.forget(shape);
  }
  if (engine.journal.earlier() == nullptr) {
    engine.graph.collect(engine.journal.oldest());
  }
  // Loose boxes of another size propose other pairs.
  engine.graph.set_slack({.ahead = static_cast<float>(seed % 5) / 8, .grow = seed % 2 == 0});
}

void WorldInternals::shuffle_slots(World& world, std::uint64_t seed) {
  world.engine_ = *detail::restore(*world.engine_, world.engine_->capture(), seed);
}

Status WorldInternals::use_portable_lanes(World& world, std::uint32_t lanes) {
  const detail::Kernel* kernel = detail::portable_kernel(lanes);
  if (kernel == nullptr) {
    return Error{ErrorCode::Unsupported,
                 "this build has no portable solver with " + std::to_string(lanes) + " lanes"};
  }
  world.engine_->kernel = kernel;
  return {};
}

void WorldInternals::share_eagerly(World& world) { world.engine_->team.make_eager(); }

std::uint64_t WorldInternals::full_hash(const World& world) {
  std::uint64_t sum = 0;
  for (const auto& table : world.engine_->store.tables()) {
    sum += table->full_hash();
  }
  return sum;
}

}  // namespace retick
