// Builds a scene's world, applies its impulses, and brings the clock that the simulation lacks.
#include "cli/scene_run.hpp"

#include <chrono>
#include <string>

#include "sim/world/world.hpp"
#include "threads/thread_pool.hpp"

namespace retick::cli {
namespace {

double now_ms() {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  return Milliseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class StageTimer final : public StageObserver {
 public:
  void start() { last_ms_ = now_ms(); }

  void finished(Stage stage) override {
    const double ms = now_ms();
    totals_ms_.at(static_cast<std::size_t>(stage)) += ms - last_ms_;
    last_ms_ = ms;
  }

  [[nodiscard]] const std::array<double, kStageCount>& totals_ms() const { return totals_ms_; }

 private:
  double last_ms_ = 0;
  std::array<double, kStageCount> totals_ms_{};
};

Error at(const std::string& place, const Error& error) {
  return {error.code, place + ": " + error.message};
}

std::string index(std::size_t i) { return "[" + std::to_string(i) + "]"; }

Result<std::vector<BodyId>> create_bodies(World& world, const SceneFile& scene) {
  std::vector<BodyId> ids;
  for (const BodyDef& def : scene.bodies) {
    const Result<BodyId> id = world.create_body(def);
    if (!id) {
      return at("bodies" + index(ids.size()), id.error());
    }
    ids.push_back(*id);
  }
  return ids;
}

Status create_joints(World& world, const SceneFile& scene, const std::vector<BodyId>& ids) {
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    JointDef def = scene.joints[i].def;
    def.a = ids[scene.joints[i].a];
    def.b = ids[scene.joints[i].b];
    if (const Result<JointId> id = world.create_joint(def); !id) {
      return at("joints" + index(i), id.error());
    }
  }
  return {};
}

Status apply_impulses(World& world, const SceneFile& scene, const std::vector<BodyId>& ids) {
  const Tick tick = world.tick();
  for (std::size_t i = 0; tick < scene.impulses.size() && i < scene.impulses[tick].size(); ++i) {
    const auto& [body, impulse] = scene.impulses[tick][i];
    if (const Status status = world.apply_impulse(ids[body], impulse); !status) {
      return at("impulses" + index(tick) + index(i), status.error());
    }
  }
  return {};
}

}  // namespace

Result<SceneRun> run_scene(const SceneFile& scene, const SceneRunDef& def) {
  StageTimer timer;
  ThreadPool pool(def.threads);
  Result<World> world = World::create({.settings = scene.settings,
                                       .history = {.ticks = def.history_ticks},
                                       .lanes = def.lanes,
                                       .executor = &pool});
  RETICK_TRY(world);
  const Result<std::vector<BodyId>> ids = create_bodies(*world, scene);
  RETICK_TRY(ids);
  RETICK_TRY(create_joints(*world, scene, *ids));

  SceneRun run;
  for (Tick tick = 0; tick < def.ticks; ++tick) {
    if (def.profile && tick == def.warmup_ticks) {
      world->observe_stages(&timer);
    }
    const double start_ms = now_ms();
    RETICK_TRY(apply_impulses(*world, scene, *ids));
    if (def.profile) {
      timer.start();
    }
    world->step();
    if (!scene.rays.empty()) {
      RETICK_TRY(world->cast_rays(scene.rays, run.hits));
    }
    if (tick >= def.warmup_ticks) {
      run.step_ms.push_back(now_ms() - start_ms);
    }
  }
  run.hash = world->hash();
  run.lanes = world->lanes();
  run.stage_ms = timer.totals_ms();
  run.last_step = world->stats();
  for (const BodyId id : *ids) {
    run.bodies.push_back(*world->body(id));
  }
  return run;
}

}  // namespace retick::cli
