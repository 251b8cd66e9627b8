// ShownWorld: a page's copy of the world of a match that plays in a worker.
#pragma once

#include <utility>

#include "sim/match/abi/callback_rules.hpp"
#include "sim/match/game_def.hpp"
#include "sim/world/feed.hpp"

namespace retick::abi {

class ShownWorld {
 public:
  static Result<ShownWorld> create(const Game* game) {
    Result<World> world = World::create(detail::world_def(game->def(), {}));
    RETICK_TRY(world);
    return ShownWorld(std::move(*world));
  }

  /// Takes what PageClient::changes gave.
  Status follow(ByteView changes) { return detail::follow_feed(world_, changes); }
  [[nodiscard]] const World& world() const { return world_; }

 private:
  explicit ShownWorld(World world) : world_(std::move(world)) {}

  World world_;
};

}  // namespace retick::abi
