// How a world reaches the layer above it, whose records it holds without knowing them.
#pragma once

#include <memory>

#include "sim/base/result.hpp"
#include "sim/state/id.hpp"

namespace retick {
class World;
}

namespace retick::detail {

struct Engine;

class Extension {
 public:
  virtual ~Extension() = default;

  /// Runs last in the rules phase, so local rollback sees its writes as it sees the game's.
  virtual void before_step(World& world) = 0;
  /// Erases the records of a body that is being destroyed.
  virtual void remove(BodyId body) = 0;
  /// Refuses records from a snapshot that no world could have reached.
  virtual Status check() const = 0;
};

/// Adds its tables to the engine's store. Defined in sim/controllers.
std::unique_ptr<Extension> make_controllers(Engine& engine);

}  // namespace retick::detail
