// A pose as the track holds it, and the guess at the next one that its writer and reader share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/dynamics/body_type.hpp"

namespace retick::replay {

/// How finely a body's pose is rounded.
struct PoseSteps {
  double position = 512;   ///< In a metre.
  double rotation = 1024;  ///< In one, for each part of a quaternion.

  /// Scenery is large, so its corners would show the rounding, and it seldom moves.
  static PoseSteps of(BodyType type) {
    return type == BodyType::Dynamic ? PoseSteps{} : PoseSteps{16'384, 32'768};
  }
};

inline constexpr std::size_t kPoseNumbers = 7;
/// Sums of a few numbers up to this cannot overflow, and a double holds them exactly.
inline constexpr std::int64_t kMostSteps = std::int64_t{1} << 50U;

/// A position, then a quaternion, in steps.
using RoundedPose = std::array<std::int64_t, kPoseNumbers>;

/// Bodies mostly move as they did a moment ago, so the track holds only what that guess misses.
struct PoseGuess {
  PoseSteps steps;
  RoundedPose pose{};
  RoundedPose step{};        ///< Of the last move,
  std::uint32_t moment = 0;  ///< and the number of its moment, from 1. 0 before the first.

  [[nodiscard]] std::int64_t at(std::uint32_t now, std::size_t i) const {
    return pose[i] + (moment + 1 == now ? step[i] : 0);
  }

  void moved(std::uint32_t now, const RoundedPose& to) {
    for (std::size_t i = 0; i < kPoseNumbers; ++i) {
      step[i] = moment == 0 ? 0 : to[i] - pose[i];  // The first only puts the body in its place.
    }
    pose = to;
    moment = now;
  }
};

}  // namespace retick::replay
