#include "sim/world/engine.hpp"

#include <limits>
#include <utility>

#include "sim/dynamics/integrate.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/carried_geometry.hpp"
#include "sim/world/joint_edit.hpp"
#include "sim/world/settings.hpp"

namespace retick::detail {

Engine::Engine(WorldDef definition, const Kernel& solver_kernel)
    : def(std::move(definition)),
      kernel(&solver_kernel),
      team(def.executor),
      store(team),
      world_rows(store.add_rows(1)),
      settings_table(store.add_table<SettingsRecord>(world_rows)),
      clock(store.add_table<Clock>(world_rows)),
      spawners(store.add_table<SpawnerRecord>(store.add_rows(1))),
      targets(store.add_table<TargetRecord>(store.add_rows(1))),
      tables(store),
      world_slot(world_rows.add({})),
      journal(store),
      graph(tables),
      flood(tables, graph),
      solvers(tables, flood),
      sweeps(tables, graph),
      events(store, tables, graph),
      rerun(store, journal, tables, graph) {
  controllers = make_controllers(*this);
  for (const ComponentDef& component : def.components) {
    components.push_back(&store.add_table(component.name, component.layout, store.add_rows(1)));
  }
  for (const Geometry& geometry : def.level) {
    tables.geometry.add(geometry, true);
  }
}

void Engine::start() {
  settings_table.set(world_slot, to_record(def.settings));
  clock.set(world_slot, {.seed = def.seed});
  restart_history();
}

void Engine::restart_history() {
  rerun.abandon();
  journal.restart(tick(), def.history.ticks, def.history.bytes);
  set_slack();
}

void Engine::finish_rules(World& world) {
  if (!std::exchange(rules_finished, true)) {
    stop_at_targets();
    controllers->before_step(world);
  }
}

void Engine::step(const std::optional<Focus>& focus) {
  rules_finished = false;
  events.clear();
  graph.update();
  finished(Stage::BroadPhase);

  flood.clear();
  const bool local = rerun.compare_after_rules(settings_table);
  journal.begin(Phase::Solve);
  if (local) {
    rerun.seed(flood, focus);
  } else {
    seed_awake_bodies(focus);
  }
  finished(Stage::Seeds);

  flood.run();
  finished(Stage::Collide);
  islands.build(tables, flood);
  finished(Stage::Islands);
  events.before_solve(flood, settings().hit_speed);
  solve_islands();
  move_kinematic_bodies();
  events.after_solve(flood, islands);
  finished(Stage::Solve);
  if (local) {
    stats.copied = rerun.copy_the_rest(flood);
    finished(Stage::Copy);
  }

  journal.begin(Phase::CrossIsland);
  sweeps.run();
  finished(Stage::Sweeps);
  break_joints(*this);
  events.publish(sweeps.moved());
  end_tick();
  finished(Stage::Finish);
}

/// Part of the rules phase, like the calls that set the targets.
void Engine::stop_at_targets() {
  if (targets.size() == 0) {
    return;
  }
  targets.for_each([&](Slot target) {
    if (targets[target].reached == 0) {
      targets.edit(target).reached = 1;
      return;
    }
    Motion& motion = tables.motions.edit(find({targets.rows().key(target)[0]}));
    motion = {.position = motion.position, .rotation = motion.rotation};
    targets.erase(target);
  });
}

void Engine::forget_target(Slot body) {
  if (const Slot target = targets.find(tables.body_rows.key(body)); target != kNoSlot) {
    targets.erase(target);
  }
}

void Engine::seed_awake_bodies(const std::optional<Focus>& focus) {
  // They come in id order, so the islands' bodies will need next to no sorting.
  for (const Slot body : graph.awake_bodies()) {
    if (!focus || within(*focus, tables, body)) {
      flood.seed(body);
    } else {
      // Rule 6: the next run of this tick must know what this one left out.
      journal.open().skipped.push_back(body);
    }
  }
}

void Engine::solve_islands() {
  const StepConstants constants = step_constants(settings());
  stats = {.pairs = flood.pair_count(),
           .manifolds = flood.manifold_count(),
           .islands = islands.count(),
           .bodies = static_cast<std::uint32_t>(islands.members().size())};
  stats.contacts = solvers.solve(islands, *kernel, [&](std::uint32_t substeps) {
    SettingsRecord own = settings();
    own.substeps = std::max(own.substeps, substeps);
    return step_constants(own);
  });
  if (constants.sleep) {
    islands.put_resting_to_sleep(tables, flood, constants.sleep_delay);
  }
  solved.clear();
  for (const Islands::Member& member : islands.members()) {
    solved.push_back(tables.body_id(flood.nodes()[member.node].body));
  }
}

/// After the islands, which read where kinematic bodies were when the step began.
void Engine::move_kinematic_bodies() {
  const float dt = settings().time_step;
  for (const Flood::Node& node : flood.nodes()) {
    if (!node.dynamic && node.awake) {
      Motion& motion = tables.motions.edit(node.body);
      const Body& body = tables.bodies[node.body];
      const Vec3 shift = canonical(motion.velocity * dt);
      Vec3 angle = motion.angular_velocity * dt;
      if (length(shift) + cap_length(angle, kMaxTurn) * body.extent > body.sweep_distance) {
        tables.sweeps.set(node.body, {motion.position, motion.rotation});
      }
      motion.position = moved(motion.position, shift);
      motion.rotation = canonical(normalized(turn_by(angle) * motion.rotation));
    }
  }
}

void Engine::end_tick() {
  std::vector<Slot>& skipped = journal.open().skipped;
  std::erase_if(skipped, [&](Slot body) { return flood.reached(body); });
  // Or a force that is applied every tick would pile up until the body was next solved.
  for (const Slot body : skipped) {
    tables.loads.erase(body);
  }
  if (!skipped.empty() && !first_culled) {
    first_culled = tick();
  }
  ++clock.edit(world_slot).tick;
  rerun.commit();
  set_slack();
  if (journal.earlier() == nullptr) {
    collect();
  }
}

void Engine::collect_rows(Tick oldest) {
  graph.collect(oldest);
  for (const auto& rows : store.rows()) {
    if (!graph.owns(*rows)) {
      rows->collect(oldest, [](Slot) {});
    }
  }
}

/// Frees what neither the state nor its history needs any more.
void Engine::collect() {
  collect_rows(journal.oldest());
  if (GeometryLibrary& geometry = tables.geometry; geometry.has_grown()) {
    tables.shapes.for_each([&](Slot shape) { geometry.mark_used(tables.shapes[shape]); });
    journal.for_each_entry(tables.shapes, [&](const Entry& entry) {
      if (entry.present != 0) {
        geometry.mark_used(*reinterpret_cast<const Shape*>(entry.value()));
      }
    });
    geometry.drop_unused();
  }
}

Image Engine::capture() const {
  Image image = detail::capture(store);
  attach_geometry(tables, image);
  return image;
}

void Engine::rewind(Tick to) {
  rewind_depth = tick() - to;
  rerun.rewind(to);
  if (first_culled && to <= *first_culled) {
    first_culled.reset();
  }
  set_slack();
}

bool Engine::redo() {
  if (!rerun.redo()) {
    return false;
  }
  stats = {};
  solved.clear();
  set_slack();
  return true;
}

SpawnerRecord& Engine::edit_spawner(Spawner spawner) {
  const Slot slot = spawners.rows().find_or_add({static_cast<std::uint64_t>(spawner)});
  if (!spawners.has(slot)) {
    spawners.set(slot, {});
  }
  return spawners.edit(slot);
}

Result<BodyId> Engine::next_id(Spawner spawner) {
  SpawnerRecord& record = edit_spawner(spawner);
  if (record.serial == std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::LimitReached, "the spawner has used all of its 2^32 serial numbers"};
  }
  return BodyId::make(spawner, static_cast<std::uint32_t>(++record.serial));
}

void Engine::set_slack() {
  constexpr float kTicksAhead = 6;
  const float dt = settings().time_step;
  graph.set_slack({.ahead = kTicksAhead * dt,
                   .behind = static_cast<float>(std::min<Tick>(rewind_depth, 16)) * dt,
                   .grow = journal.earlier() != nullptr});
}

void Engine::finished(Stage stage) const {
  if (observer != nullptr) {
    observer->finished(stage);
  }
}

}  // namespace retick::detail
