// Journal: what each recent tick changed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/state/store.hpp"

namespace retick::detail {

/// The parts of a tick. They are kept apart because a tick that is run again copies only Solve.
enum class Phase : std::uint8_t { Rules, Solve, CrossIsland };
inline constexpr std::size_t kPhaseCount = 3;

/// Visits one table's entries in a delta.
template <class Visit>
void for_each_entry(Page* delta, const Table& table, Visit visit) {
  for (Page* page = delta; page != nullptr; page = page->next) {
    if (page->table == table.id()) {
      page->for_each(visit);
    }
  }
}

struct TickLog {
  std::array<Page*, kPhaseCount> deltas{};
  std::vector<Slot> skipped;  ///< Bodies that a culled step left out.

  Page*& operator[](Phase phase) { return deltas[static_cast<std::size_t>(phase)]; }
};

/// An entry holds whichever version of its record the table does not. For a tick in the past that
/// is the value before it; undoing swaps the two, so an undone tick holds its results. The undone
/// ticks, from the present on, are the "earlier run".
class Journal {
 public:
  explicit Journal(Store& store) : store_(store) {}

  /// Forgets everything, and records from `present` on if `ticks` is not zero.
  void restart(Tick present, std::uint32_t ticks, std::size_t bytes);
  void restart() { restart(present_, max_ticks_, max_bytes_); }

  [[nodiscard]] bool recording() const { return max_ticks_ != 0; }
  [[nodiscard]] Tick oldest() const { return oldest_; }
  [[nodiscard]] std::size_t bytes() const { return store_.recorder().pool.bytes_taken(); }
  [[nodiscard]] bool full() const;
  void hold(Tick tick);

  /// The tick being written.
  TickLog& open() { return open_; }
  void begin(Phase phase);
  /// Files the open tick in place of its earlier run, and begins the next one's rules.
  void commit();

  /// The earlier run of the open tick, or null.
  TickLog* earlier() { return present_ < end_ ? &log(present_) : nullptr; }
  void drop_earlier_run();

  /// Visits every version of the table's records that history holds.
  template <class Visit>
  void for_each_entry(const Table& table, Visit visit) {
    for (Tick tick = oldest_; tick <= end_; ++tick) {
      for (Page* delta : (tick == end_ ? open_ : log(tick)).deltas) {
        detail::for_each_entry(delta, table, visit);
      }
    }
  }

  /// Undoes and forgets the writes since the last commit.
  void abandon_open_tick();
  /// Needs no open writes.
  void undo_to(Tick tick);
  /// Needs no open writes, and a state equal to that of the earlier run.
  void redo();

 private:
  TickLog& log(Tick tick) { return ring_[tick & (ring_.size() - 1)]; }
  void exchange(Page* chain);
  void release(TickLog& log);
  void grow_ring();
  void trim();

  Store& store_;
  std::vector<TickLog> ring_;  ///< A power of two in size.
  TickLog open_;
  Tick oldest_ = 0;
  Tick present_ = 0;
  Tick end_ = 0;  ///< Of the earlier run.
  std::optional<Tick> held_;
  std::uint32_t max_ticks_ = 0;
  std::size_t max_bytes_ = 0;
};

}  // namespace retick::detail
