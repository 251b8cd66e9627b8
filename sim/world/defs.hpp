// What a World is given and what it gives back. Metres, kilograms, seconds and radians.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/executor.hpp"
#include "sim/geometry/shapes.hpp"
#include "sim/math/vec.hpp"
#include "sim/state/id.hpp"
#include "sim/state/layout.hpp"
#include "sim/world/body_defs.hpp"
#include "sim/world/event_defs.hpp"
#include "sim/world/joint_defs.hpp"
#include "sim/world/query_defs.hpp"

namespace retick {

/// Rises whenever any result changes.
inline constexpr std::uint32_t kSimulationVersion = 1;

/// Part of the state: hashed, stored and rolled back.
struct Settings {
  Vec3 gravity{0, -9.81F, 0};
  float time_step = 1.0F / 60;
  std::uint32_t substeps = 4;  ///< 1 to 64.
  bool sleep = true;
  float sleep_speed = 0.05F;  ///< An island sleeps once no point of it has moved faster than this
  float sleep_delay = 0.5F;   ///< for this long.
  float contact_hertz = 40;   ///< Stiffness; held under a quarter of the substep rate.
  float contact_damping_ratio = 5;
  float max_push_speed = 3;  ///< The speed at which overlapping bodies part, at most.
  float bounce_speed = 1;    ///< Slower impacts do not bounce.
  float max_speed = 500;
  float max_angular_speed = 100;
  float hit_speed = 1;  ///< Slower impacts give no ContactHit event.

  bool operator==(const Settings&) const = default;
};

enum class ComponentScope : std::uint8_t {
  Free,  ///< The key means whatever the game likes.
  Body,  ///< The key is a live body's id, and the value goes when the body does.
};

/// A table of the game's own state, which is hashed, stored and rolled back with the physics.
struct ComponentDef {
  std::string name;
  Layout layout;
  ComponentScope scope = ComponentScope::Free;
};

/// How far back World::rewind can go. The oldest ticks are dropped to stay within both limits.
struct HistoryLimits {
  std::uint32_t ticks = 0;  ///< 0 keeps no history and costs nothing.
  std::size_t bytes = std::size_t{32} << 20U;
};

/// Only `settings`, `seed` and `components` affect results.
struct WorldDef {
  Settings settings;
  std::uint64_t seed = 0;
  std::vector<ComponentDef> components;
  /// Hulls, meshes and height fields that snapshots only name, so a world that loads one needs them
  /// here too. Snapshots carry any other geometry that is in use.
  std::vector<Geometry> level;
  HistoryLimits history;
  std::uint32_t max_bodies = 262'144;
  /// 1, 4, 8 or 16; 0 picks the widest that the CPU has. A width that the CPU lacks runs on
  /// portable vectors.
  std::uint32_t lanes = 0;
  /// Not owned, and it must outlive the world. Steps, hashes and batches of rays use its threads
  /// where there is enough work to gain by them.
  Executor* executor = nullptr;
};

/// One manifold of a body. Shapes within two centimetres count as touching.
struct Contact {
  ShapeId shape;  ///< Of the body that was asked about.
  ShapeId other;
  Position point;             ///< The manifold's centre.
  Vec3 normal;                ///< From `other` to `shape`.
  float separation = 0;       ///< Of the deepest point.
  float impulse = 0;          ///< Along the normal over the last step that solved it, in N s.
  std::uint8_t material = 0;  ///< Of the triangles, if one of the two shapes has any.
};

/// The part of the world that a culled step keeps moving.
struct Focus {
  Position centre;
  float radius = 0;
};

struct StepOptions {
  /// Steps only the awake bodies within the focus and whatever they touch. Such a tick is a guess:
  /// see World::exact_tick.
  std::optional<Focus> focus;
};

/// What the last step did.
struct StepStats {
  std::uint32_t pairs = 0;      ///< Pairs of shapes looked at.
  std::uint32_t manifolds = 0;  ///< Pairs that went through the narrow phase.
  std::uint32_t islands = 0;    ///< Islands solved,
  std::uint32_t bodies = 0;     ///< with this many bodies
  std::uint32_t contacts = 0;   ///< and contacts.
  std::uint32_t copied = 0;     ///< Records copied from the earlier run of this tick.
};

enum class Stage : std::uint8_t {
  BroadPhase,
  Seeds,
  Collide,
  Islands,
  Solve,
  Copy,
  Sweeps,
  Finish
};
inline constexpr std::size_t kStageCount = 8;

/// The simulation has no clock; a profiler brings its own.
class StageObserver {
 public:
  virtual ~StageObserver() = default;
  /// Called during a step, each time that a piece of work ends.
  virtual void finished(Stage stage) = 0;
};

/// The first place where two snapshots differ.
struct Difference {
  std::string record;  ///< The record's type, such as "$motion" or a component's name.
  std::string key;
  std::string field;  ///< Empty when only one snapshot has the record.
  std::string left, right;
};

}  // namespace retick
