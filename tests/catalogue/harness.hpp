// The harness: promises 1 to 4 for any scene, on every tick. Promise 5 is in rollback.hpp.
#pragma once

#include <cstdint>

#include "tests/catalogue/compare.hpp"
#include "tests/catalogue/scene.hpp"

namespace retick::catalogue {

/// The scene at tick 0 on `lanes` lanes; 1 is the reference and 0 the widest. If it has an
/// executor, it shares even the least work.
World open_scene(const Scene& scene, std::uint32_t lanes = 0, const HistoryLimits& history = {});
/// Runs the script, which must succeed, and steps.
void advance(const Scene& scene, World& world);

/// Promise 1: every lane width, native and portable, gives the bits of one lane.
Failure check_same_bits(const Scene& scene);
/// Promise 1 again: so do the executor's threads.
Failure check_same_bits_on(const Scene& scene, Executor& executor);
/// Promise 2: a world that is replaced by its snapshot before and after each script loses nothing.
Failure check_records_are_the_state(const Scene& scene);
/// Promise 3: the order of creation, memory slots, caches and the journal change nothing.
Failure check_no_history(const Scene& scene);
/// Promise 4: neither adding a crowd nor removing every other island changes an island.
Failure check_islands_are_independent(const Scene& scene);

}  // namespace retick::catalogue
