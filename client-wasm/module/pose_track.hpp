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
  std::vector<std::uint32_t> moved;        ///< The places whose pose is not that of the last blend.
  std::uint32_t version = 0;               ///< Rises whenever `ids` changes.
};

class PoseTrack {
 public:
  /// Call it on the tick before the one that will be drawn.
  void remember(const World& world);
  /// Call it when a rollback has again reached the tick of the last blend. Bodies go on being drawn
  /// where they were, and later blends ease them to where they are.
  void correct(const World& world);
  /// `fraction` of the way from the remembered tick to the world's. A body that is new, or was put
  /// somewhere rather than moving there, is where the world has it. `solved_again` is in id order.
  /// `kept` is the share of each correction that is still hidden.
  const Poses& blend(const World& world, float fraction, std::span<const BodyId> solved_again,
                     float kept = 0);

 private:
  struct Remembered {
    BodyId id;
    BodyState state;
  };

  struct Pose {
    Position position;
    Quat rotation;
  };

  struct Track {
    BodyId id;
    Pose at_tick;
    Pose drawn;
    Position offset;  ///< What corrections have yet to move it by, reversed,
    Quat twist;       ///< and to turn it by.
    bool easing = false;
    bool fresh = true;
  };

  void follow_ids(const World& world);
  Pose next_pose(Track& track, const BodyState& now, float fraction, float time_step, float kept);

  std::vector<Remembered> remembered_;
  Tick remembered_tick_ = 0;
  std::vector<Track> tracks_;
  Tick blended_tick_ = 0;
  std::vector<BodyId> ids_;
  Poses poses_;
};

}  // namespace retick::abi
