// What the kernel is given of a batch's joints.
#pragma once

#include <cstdint>

#include "sim/dynamics/joint_records.hpp"
#include "sim/dynamics/kernel/wave.hpp"
#include "sim/dynamics/records.hpp"

namespace retick::detail {

struct JointTask {
  // Each vector is followed by four more bytes, since the kernel loads them in fours.
  Vec3 anchor_a;    ///< From the centre of mass, in the body's axes.
  std::uint32_t a;  ///< Among the batch's bodies, which its supports follow.
  Vec3 anchor_b;
  std::uint32_t b;
  Vec3 offset;  ///< From A's centre to B's.
  const Joint* joint;
  JointForces* forces;
  const JointAxes* axes;  ///< Null for a plain ball and socket, like the next.
  AxisForces* axis_forces;
};

/// Vectors of joints that take the same code. Within a vector no two share a dynamic body.
struct JointRun {
  std::uint32_t vectors;
  bool has_axes;
};

/// Both lists are padded to whole vectors.
struct JointBatch {
  const JointTask* tasks = nullptr;
  const JointRun* runs = nullptr;
  std::uint32_t run_count = 0;
  const Wave* waves = nullptr;
  std::uint32_t wave_count = 0;
  /// The static and kinematic bodies that joints hang from.
  const Motion* const* supports = nullptr;
  std::uint32_t support_vectors = 0;
};

}  // namespace retick::detail
