// A catalogue scene: a world's definition, its first bodies, and a script that runs before each
// step.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/world/world.hpp"

namespace retick::catalogue {

/// Makes one body by other means than a BodyDef, such as a character.
using Maker = std::function<Result<BodyId>(World&, Spawner)>;

/// A body that is there from the start.
struct Prop {
  BodyId id;
  BodyDef def;
  std::vector<ShapeDef> more_shapes;
  Maker make;  ///< If there is one, `def` has only a position and a spawner.
};

/// A pure function of the world's state, its tick included: it keeps nothing between calls. It
/// passes on ErrorCode::NotFound, because the rollback check destroys bodies behind its back.
using Script = std::function<Status(World&)>;

class Scene {
 public:
  Scene(std::string name, Tick ticks) : name(std::move(name)), ticks(ticks) {}

  /// Deals the body to one of several spawners, so that the harness can vary the order of creation
  /// and keep the ids. Those spawners are even and above zero, unless `def.by` names one.
  BodyId add(BodyDef def, std::vector<ShapeDef> more_shapes = {});
  BodyId add_made(const Position& position, Maker make);
  /// Runs before every step.
  void each_tick(Script script) { scripts_.push_back(std::move(script)); }
  /// Runs before the step from `tick`.
  void at(Tick tick, Script script);

  /// Makes the props: in the order added, or with the spawners interleaved as `shuffle` draws.
  void build(World& world, std::optional<std::uint64_t> shuffle = std::nullopt) const;
  /// Runs every script and returns the first error.
  Status play(World& world) const;

  [[nodiscard]] const std::vector<Prop>& props() const { return props_; }

  std::string name;
  Tick ticks;  ///< How long the harness runs it.
  WorldDef def;

 private:
  std::vector<Prop> props_;
  std::map<Spawner, std::uint32_t> serials_;
  std::vector<Script> scripts_;
};

}  // namespace retick::catalogue
