#include "sim/dynamics/solvers.hpp"

#include <algorithm>

namespace retick::detail {
namespace {

/// With fewer, the threads would spend longer on meeting after each colour than they saved.
constexpr std::size_t kLargeBatch = 640;
constexpr std::size_t kBodiesToSolve = 192;

}  // namespace

Solvers::Solvers(Tables& tables, const Flood& flood) : tables_(tables), flood_(flood) {
  solvers_.reserve(tables.team.threads());
  for (std::uint32_t thread = 0; thread < tables.team.threads(); ++thread) {
    solvers_.emplace_back(tables, flood, thread);
  }
}

std::uint32_t Solvers::sort_batches(const Islands& islands) {
  const Team& team = tables_.team;
  // Unless a batch is a good share of the work, the others keep every thread busy meanwhile.
  const std::size_t large =
      team.eager() ? 0 : std::max(kLargeBatch, islands.members().size() / team.threads() / 4);
  large_.clear();
  small_.clear();
  std::size_t bodies = 0;
  for (std::uint32_t batch = 0; batch < islands.batch_count(); ++batch) {
    const std::size_t size = islands.batch(batch).size();
    // An eager team takes both ways in turn.
    const bool shared = size > large && !(team.eager() && (size + batch) % 3 != 0);
    (shared ? large_ : small_).push_back(batch);
    bodies += shared ? 0 : size;
  }
  return std::min(team.parts(bodies, kBodiesToSolve, 16),
                  static_cast<std::uint32_t>(small_.size()));
}

std::uint32_t Solvers::commit(const Islands& islands) {
  tables_.merge_edits();
  std::uint32_t contacts = 0;
  for (Solver& solver : solvers_) {
    contacts += solver.commit();
  }
  if (tables_.loads.size() != 0) {
    for (const Islands::Member& member : islands.members()) {
      tables_.loads.erase(flood_.nodes()[member.node].body);
    }
  }
  return contacts;
}

}  // namespace retick::detail
