// The poses to draw between two ticks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/world/world.hpp"

namespace retick::abi {

/// Every body of a world, in id order.
struct Poses {
  std::vector<double> ids;
  std::vector<double> positions;           ///< Three for each body.
  std::vector<float> rotations;            ///< Four for each body.
  std::vector<std::uint8_t> solved_again;  ///< 1 or 0.
};

class PoseTrack {
 public:
  /// Call it on the tick before the one that will be drawn.
  void remember(const World& world);
  /// `fraction` of the way from the remembered tick to the world's. A body that is new, or was put
  /// somewhere rather than moving there, is where the world has it. `solved_again` is in id order.
  const Poses& blend(const World& world, float fraction, std::span<const BodyId> solved_again);

 private:
  struct Remembered {
    BodyId id;
    BodyState state;
  };

  std::vector<Remembered> remembered_;
  Tick remembered_tick_ = 0;
  std::vector<BodyId> ids_;
  Poses poses_;
};

}  // namespace retick::abi
