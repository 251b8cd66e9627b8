// Promise 5: a world whose past is edited again and again equals one that ran straight through.
#pragma once

#include <cstdint>
#include <string>

#include "tests/catalogue/compare.hpp"
#include "tests/catalogue/scene.hpp"

namespace retick::catalogue {

/// What episodes did, so that a caller can tell that they were not vacuous.
struct RollbackTally {
  std::uint64_t edits = 0;  ///< Of frames that had already been run.
  std::uint64_t rollbacks = 0;
  std::uint64_t steps = 0;
  std::uint64_t local_steps = 0;  ///< Steps that solved some bodies and copied other records.
  std::uint64_t culled_steps = 0;
  std::uint64_t redone = 0;
  std::uint64_t stalls = 0;  ///< Times that a full journal stopped the prediction.
  std::uint64_t confirmed = 0;
  std::uint64_t events = 0;  ///< On confirmed ticks.
};

std::string describe(const RollbackTally& tally);

/// Consecutive seeds go through every mix of World or Match, culling, and journal limits.
inline constexpr std::uint64_t kEpisodeModes = 10;

/// Plays one episode, which depends on the scene and `seed` alone. A small scene gets a crowd, or
/// the engine would fall back to full steps. A failure ends with the last things that were done.
Failure check_local_rollback(const Scene& scene, std::uint64_t seed, RollbackTally& tally);

}  // namespace retick::catalogue
