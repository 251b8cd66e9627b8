// Solvers: solves a step's batches. Small ones go to a thread each, and a large one to all at once.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/dynamics/solver.hpp"

namespace retick::detail {

class Solvers {
 public:
  Solvers(Tables& tables, const Flood& flood);

  /// `constants(n)` gives those of an island that asks for n substeps, 0 for the world's own.
  /// Returns the number of contacts solved.
  template <class Constants>
  std::uint32_t solve(const Islands& islands, const Kernel& kernel, const Constants& constants) {
    const std::uint32_t usual_substeps = constants(0).substeps;
    const auto solve_batch = [&](std::uint32_t batch, const Team& team, std::uint32_t thread) {
      const Islands::Kind kind = islands.kind(batch);
      solvers_[thread].solve({islands.batch(batch), kind.jointed, constants(kind.substeps),
                              usual_substeps, &kernel, &team});
    };
    const std::uint32_t parts = sort_batches(islands);
    for (const std::uint32_t batch : large_) {
      solve_batch(batch, tables_.team, 0);
    }
    tables_.team.run(parts, [&](Share part) {
      for (const std::uint32_t batch : part.of(small_)) {
        solve_batch(batch, kOneThread, part.thread);
      }
    });
    return commit(islands);
  }

 private:
  /// Returns the number of parts to make of the small ones.
  std::uint32_t sort_batches(const Islands& islands);
  std::uint32_t commit(const Islands& islands);

  Tables& tables_;
  const Flood& flood_;
  std::vector<Solver> solvers_;
  std::vector<std::uint32_t> large_;
  std::vector<std::uint32_t> small_;
};

}  // namespace retick::detail
