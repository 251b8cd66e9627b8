// Rerun: local rollback. It compares a tick with its earlier run, seeds the flood with what
// differs, and copies every island that the flood did not reach. docs/rollback.md gives the six
// rules that make this exact.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/dynamics/flood.hpp"
#include "sim/state/divergence.hpp"
#include "sim/state/journal.hpp"
#include "sim/world/defs.hpp"

namespace retick::detail {

/// Whether any part of the body may lie within the focus.
bool within(const Focus& focus, const Tables& tables, Slot body);

class Rerun {
 public:
  Rerun(Store& store, Journal& journal, Tables& tables, const Graph& graph)
      : store_(store), journal_(journal), tables_(tables), graph_(graph), divergence_(store) {}

  void rewind(Tick tick);
  /// See World::redo.
  bool redo();
  /// Forgets the earlier run; the ticks from here on are ordinary steps.
  void abandon();

  // One step, in this order.

  /// Returns whether the tick can be run locally. If not, skip to commit().
  bool compare_after_rules(const Table& settings);
  void seed(Flood& flood, const std::optional<Focus>& focus);
  /// Returns the number of records copied.
  std::uint32_t copy_the_rest(const Flood& flood);
  void commit();

 private:
  // What is known of a body in this tick.
  static constexpr std::uint8_t kDiffers = 1;
  static constexpr std::uint8_t kSeed = 2;
  static constexpr std::uint8_t kMovedEarlier = 4;
  static constexpr std::uint8_t kStale = 8;  ///< Its earlier results no longer hold.

  void mark(Slot body, std::uint8_t flags);
  void mark_differences(const TickLog& earlier);
  void mark_earlier_neighbours(Page* solve);
  void mark_joint_differences();
  void seed_ends(const std::array<Slot, 2>& bodies);
  [[nodiscard]] bool worth_going_on(const Flood& flood, Page* solve) const;

  Store& store_;
  Journal& journal_;
  Tables& tables_;
  const Graph& graph_;
  Divergence divergence_;
  std::vector<std::uint8_t> flags_;  ///< By body slot.
  std::vector<Slot> marked_;
};

}  // namespace retick::detail
