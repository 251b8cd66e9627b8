// World: stepping, the whole state, and history.
#include "sim/world/world.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/settings.hpp"
#include "sim/world/wake.hpp"

namespace retick {
namespace {

Status check_kept(const World& world, Tick tick) {
  if (tick < world.oldest_tick() || tick > world.tick()) {
    return Error{ErrorCode::NotFound,
                 "tick " + std::to_string(tick) + " is not in the history, which holds ticks " +
                     std::to_string(world.oldest_tick()) + " to " + std::to_string(world.tick())};
  }
  return {};
}

}  // namespace

World::World(std::unique_ptr<detail::Engine> engine) : engine_(std::move(engine)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::step() {
  engine_->finish_rules(*this);
  engine_->step(std::nullopt);
}

Status World::step(const StepOptions& options) {
  if (options.focus) {
    RETICK_TRY(detail::check("focus centre", options.focus->centre));
    RETICK_TRY(detail::check("focus radius", options.focus->radius, 0, 1e12F));
  }
  engine_->finish_rules(*this);
  engine_->step(options.focus);
  return {};
}

Tick World::tick() const { return engine_->tick(); }

Settings World::settings() const { return detail::to_settings(engine_->settings()); }

Status World::set_settings(const Settings& settings) {
  RETICK_TRY(detail::validate(settings));
  const Settings before = this->settings();
  engine_->settings_table.set(engine_->world_slot, detail::to_record(settings));
  if (this->settings().gravity != before.gravity || (before.sleep && !settings.sleep)) {
    detail::Tables& tables = engine_->tables;
    tables.bodies.for_each([&](detail::Slot body) { detail::wake(tables, body); });
  }
  return {};
}

std::uint64_t World::hash() const { return engine_->store.hash(); }

Bytes World::save() const {
  return detail::encode_snapshot(engine_->capture(), kSimulationVersion);
}

Status World::load(ByteView snapshot) {
  const Result<detail::Image> image = detail::decode_snapshot(snapshot);
  RETICK_TRY(image);
  Result<std::unique_ptr<detail::Engine>> engine = detail::restore(*engine_, *image);
  RETICK_TRY(engine);
  engine_ = std::move(*engine);
  return {};
}

Status World::rewind(Tick tick) {
  if (!engine_->journal.recording()) {
    return Error{ErrorCode::NotFound, "this world keeps no history; give it HistoryLimits"};
  }
  RETICK_TRY(check_kept(*this, tick));
  engine_->rewind(tick);
  return {};
}

bool World::redo() { return engine_->redo(); }

Tick World::oldest_tick() const { return engine_->journal.oldest(); }

Tick World::exact_tick() const { return engine_->first_culled.value_or(tick()); }

Status World::hold_history(Tick tick) {
  RETICK_TRY(check_kept(*this, tick));
  engine_->journal.hold(tick);
  return {};
}

bool World::history_full() const { return engine_->journal.full(); }

std::size_t World::history_bytes() const { return engine_->journal.bytes(); }

void World::forget_history() { engine_->restart_history(); }

void World::set_history(const HistoryLimits& limits) {
  engine_->def.history = limits;
  engine_->restart_history();
}

std::uint32_t World::lanes() const { return engine_->kernel->lanes; }

StepStats World::stats() const { return engine_->stats; }

void World::solved_bodies(std::vector<BodyId>& out) const {
  out = engine_->solved;
  detail::sort_items(out);
}

void World::observe_stages(StageObserver* observer) { engine_->observer = observer; }

}  // namespace retick
