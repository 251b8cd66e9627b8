// Scene files, in the JSON form that bench/scenes.mjs prints.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/result.hpp"
#include "sim/world/defs.hpp"

namespace retick::cli {

struct SceneImpulse {
  std::uint32_t body = 0;  ///< An index into SceneFile::bodies.
  Vec3 impulse;
};

struct SceneJoint {
  std::uint32_t a = 0, b = 0;  ///< Indices into SceneFile::bodies.
  JointDef def;
};

struct SceneFile {
  std::string name;
  Settings settings;
  Tick warmup_ticks = 0;
  Tick timed_ticks = 0;
  std::vector<BodyDef> bodies;
  std::vector<SceneJoint> joints;
  std::vector<std::vector<SceneImpulse>> impulses;  ///< Applied before the step with that index.
  std::vector<Ray> rays;                            ///< Cast after every step.
};

/// Reads UTF-8, UTF-16 or UTF-32. An error names the line or the path of the value, and the cause.
/// Whether a number makes physical sense is for World to say.
Result<SceneFile> parse_scene(std::string_view bytes);

}  // namespace retick::cli
