// How a batch's constraints are shared between threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/base/team.hpp"

namespace retick::detail {

/// Runs that are solved before any later one starts. They are either one colour, of which each part
/// takes its share of every run, or any number of colours in one part. Padding is at the
/// ends of runs, so the last part alone writes to the spare body.
struct Wave {
  std::uint32_t runs_end;
  std::uint32_t parts;
};

/// Goes through the waves of `list` in order, and calls `visit(run, scratch, vectors, tasks)` for
/// each part's share of each run. The runs' vectors lie in order from `scratch` and `tasks` on.
template <class List, class Task, class Bytes, class Visit>
void each_share(const Team& team, const List& list, std::byte* scratch, const Task* tasks,
                std::size_t lanes, Bytes vector_bytes, Visit visit) {
  const auto* run = list.runs;
  for (std::uint32_t wave = 0; wave < list.wave_count; ++wave) {
    const auto* end = list.runs + list.waves[wave].runs_end;
    team.run(list.waves[wave].parts, [=](Share part) {
      std::byte* at = scratch;
      const Task* own = tasks;
      for (const auto* each = run; each != end; ++each) {
        const std::size_t bytes = vector_bytes(*each);
        const std::uint32_t first = part.first(each->vectors);
        visit(*each, at + first * bytes, part.last(each->vectors) - first, own + first * lanes);
        at += each->vectors * bytes;
        own += each->vectors * lanes;
      }
    });
    for (; run != end; ++run) {
      scratch += run->vectors * vector_bytes(*run);
      tasks += run->vectors * lanes;
    }
  }
}

/// Lists the waves of a batch, colour by colour.
class WavePlan {
 public:
  void clear() { waves_.clear(); }

  /// The colour's runs come next.
  void start_colour(std::uint32_t parts) {
    if (waves_.empty() || parts > 1 || waves_.back().parts > 1) {
      waves_.push_back({0, parts});
    }
  }
  /// Of the last wave. No run may be merged with one before it.
  [[nodiscard]] std::uint32_t first_run() const {
    return waves_.size() > 1 ? waves_[waves_.size() - 2].runs_end : 0;
  }
  void end_colour(std::size_t runs) { waves_.back().runs_end = static_cast<std::uint32_t>(runs); }

  [[nodiscard]] const Wave* data() const { return waves_.data(); }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(waves_.size()); }

 private:
  std::vector<Wave> waves_;
};

}  // namespace retick::detail
