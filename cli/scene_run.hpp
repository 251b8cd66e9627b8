// Runs a scene file on a World and times it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cli/scene_file.hpp"

namespace retick::cli {

struct SceneRunDef {
  Tick ticks = 0;
  Tick warmup_ticks = 0;  ///< The first of `ticks`, which are not timed.
  std::uint32_t lanes = 0;
  std::uint32_t threads = 1;
  std::uint32_t history_ticks = 0;
  bool profile = false;
};

/// Times are by the clock, so that those of any two thread counts compare.
struct SceneRun {
  std::uint64_t hash = 0;
  std::uint32_t lanes = 0;
  std::vector<double> step_ms;                 ///< Each timed tick, with its impulses and rays.
  std::array<double, kStageCount> stage_ms{};  ///< Summed over the timed ticks, if profiled.
  StepStats last_step;
  std::vector<BodyState> bodies;  ///< At the end, in the scene's order.
  std::vector<QueryHit> hits;     ///< Of the scene's rays, after the last step.
};

Result<SceneRun> run_scene(const SceneFile& scene, const SceneRunDef& def);

}  // namespace retick::cli
