// Events: what a step tells the game about contacts, sensors and motion.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/dynamics/islands.hpp"
#include "sim/world/event_defs.hpp"
#include "sim/world/event_records.hpp"

namespace retick::detail {

/// Whether a pair touches, or a sensor holds a shape, is a function of the state at the end of a
/// step. Begins and ends are where that differs from the TouchRecords, so they balance however the
/// change came about, and looking at too many pairs is harmless.
class Events {
 public:
  Events(Store& store, Tables& tables, Graph& graph);

  // One step, in this order.

  /// In the rules phase.
  void clear();
  void before_solve(const Flood& flood, float hit_speed);
  void after_solve(const Flood& flood, const Islands& islands);
  /// In the cross-island phase. `swept` are the bodies that the sweeps moved.
  void publish(std::span<const Slot> swept);

  void emit(WorldEventType type, std::uint64_t shape, std::uint64_t other,
            const EventRecord& record = {});
  /// Two bodies may have many joints, so the joint's id is part of the key.
  void emit_break(JointId joint, BodyId a, BodyId b, const EventRecord& record);
  void list(std::vector<WorldEvent>& out) const;

  TableOf<EventRecord>& events;
  TableOf<TouchRecord>& touches;
  TableOf<HitNote>& hits;
  TableOf<MoveNote>& moves;

 private:
  struct Approach {
    Slot row;
    HitNote hit;
  };

  [[nodiscard]] EventRecord describe(Slot row) const;
  [[nodiscard]] std::optional<TouchKind> touching(Slot pair);
  void update_touch(Slot pair);
  void publish_hit(Slot row);

  Tables& tables_;
  Graph& graph_;
  std::vector<Approach> approaches_;
  std::vector<Slot> noted_;
};

}  // namespace retick::detail
