// Handles on a World's caches, for the checks that no cache changes a result. Not a public header.
#pragma once

#include <cstdint>

#include "sim/world/world.hpp"

namespace retick {

struct WorldInternals {
  /// For sim/controllers.
  static detail::Engine& engine(const World& world) { return *world.engine_; }
  /// Runs the controllers now and not in the next step, which must follow.
  static void finish_rules(World& world);
  /// Rebuilds the broad phase and forgets every hint, in an order drawn from `seed`. Keeps history.
  static void drop_caches(World& world, std::uint64_t seed);
  /// Moves every record to another memory slot, in an order drawn from `seed`. Forgets history.
  static void shuffle_slots(World& world, std::uint64_t seed);
  /// Switches to the portable build of a width, even where the CPU has that width.
  static Status use_portable_lanes(World& world, std::uint32_t lanes);
  /// Makes the world use its executor for the least piece of work.
  static void share_eagerly(World& world);
  /// The hash summed afresh from every record.
  static std::uint64_t full_hash(const World& world);
};

}  // namespace retick
