// Engine: a world's records, its caches and the stages of its step. World is its public face.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/dynamics/solvers.hpp"
#include "sim/state/snapshot.hpp"
#include "sim/world/events.hpp"
#include "sim/world/extension.hpp"
#include "sim/world/records.hpp"
#include "sim/world/rerun.hpp"
#include "sim/world/sweeps.hpp"

namespace retick::detail {

struct Engine {
  /// Has no records at all: call start(), or load some.
  Engine(WorldDef definition, const Kernel& solver_kernel);

  /// Writes the records of an empty world at tick 0.
  void start();
  /// The engine's own part of the rules phase. It comes before step(), and runs once a tick.
  void finish_rules(World& world);
  void step(const std::optional<Focus>& focus);
  void rewind(Tick tick);
  bool redo();
  void restart_history();
  SpawnerRecord& edit_spawner(Spawner spawner);
  /// For a body or a joint.
  Result<BodyId> next_id(Spawner spawner);
  void forget_target(Slot body);
  /// Frees the rows that neither the state nor its history from `oldest` on needs.
  void collect_rows(Tick oldest);
  /// Every record, and the geometry that is not the level's.
  [[nodiscard]] Image capture() const;

  [[nodiscard]] const SettingsRecord& settings() const { return settings_table[world_slot]; }
  [[nodiscard]] Tick tick() const { return static_cast<Tick>(clock[world_slot].tick); }
  /// kNoSlot if there is no such body.
  [[nodiscard]] Slot find(BodyId body) const { return tables.bodies.find({body.value}); }

  WorldDef def;
  const Kernel* kernel;
  StageObserver* observer = nullptr;
  Team team;

  // The state.
  Store store;
  Rows& world_rows;
  TableOf<SettingsRecord>& settings_table;
  TableOf<Clock>& clock;
  TableOf<SpawnerRecord>& spawners;
  TableOf<TargetRecord>& targets;
  Tables tables;
  std::vector<Table*> components;
  Slot world_slot;
  std::unique_ptr<Extension> controllers;

  // Its history.
  Journal journal;
  std::optional<Tick> first_culled;
  Tick rewind_depth = 0;  ///< Of the last rewind; the next is likely to be as deep.

  // Caches and scratch memory.
  Graph graph;
  Flood flood;
  Islands islands;
  Solvers solvers;
  Sweeps sweeps;
  Events events;
  Rerun rerun;
  std::vector<BodyId> solved;
  StepStats stats;
  bool rules_finished = false;

 private:
  void stop_at_targets();
  void collect();
  void seed_awake_bodies(const std::optional<Focus>& focus);
  void solve_islands();
  void move_kinematic_bodies();
  void end_tick();
  void set_slack();
  void finished(Stage stage) const;
};

/// Finds or makes a row. kNoSlot for a key that cannot be one of these rows'.
Slot row_for(Engine& engine, Rows& rows, const Key& key);

/// A new engine like `like`, with the image's records, or an error if they are not a valid state.
/// With `shuffle`, the records get their slots in an order drawn from it.
Result<std::unique_ptr<Engine>> restore(const Engine& like, const Image& image,
                                        std::optional<std::uint64_t> shuffle = std::nullopt);

}  // namespace retick::detail
