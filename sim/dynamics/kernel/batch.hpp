// What the solver's kernel is given: some whole islands, with their contacts packed into lanes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/dynamics/contact_records.hpp"
#include "sim/dynamics/kernel/joints/tasks.hpp"
#include "sim/dynamics/records.hpp"

namespace retick::detail {

/// A constraint that behaves as a damped spring of a given frequency, whatever the masses.
/// Catto, "Solver2D" (2024).
struct Softness {
  float bias_rate = 0;  ///< Speed asked for, per metre of error.
  float scale = 1;      ///< The share of a rigid constraint's impulse that is applied.
};

struct StepConstants {
  Vec3 gravity;
  float time_step = 0;
  std::uint32_t substeps = 0;
  Softness contact;
  Softness one_sided_contact;
  Softness joint;
  float max_push_speed = 0;
  float bounce_speed = 0;
  float max_speed = 0;
  float max_angular_speed = 0;
  float sleep_speed = 0;
  float sleep_delay = 0;
  bool sleep = false;
};

struct BodyTask {
  Motion* motion;
  const Body* body;
  const Load* load;
  Slot slot;
};

struct FastBody {
  Sweep start;
  Slot slot;
};

struct ContactTask {
  const ContactGeometry* geometry;
  ContactImpulses* impulses;
  ContactExtras* extras;  ///< All zeros for a contact that has none.
  const Motion* motion_a;
  const Motion* motion_b;
  std::uint32_t a, b;  ///< Among the batch's bodies. A one-sided contact has no `a`.
};

/// Vectors of contacts that take the same code. Within a vector no two share a dynamic body.
struct Run {
  std::uint32_t vectors;
  std::uint8_t points;  ///< 1, 2 or 4: room for the largest manifold.
  bool extras;          ///< Always with room for 4.
  bool one_sided;       ///< Body A is static or kinematic.
};

/// Both lists are padded to whole vectors with a body that belongs to no island.
struct Batch {
  const StepConstants* constants;
  const BodyTask* bodies;
  std::uint32_t body_vectors;
  const ContactTask* contacts;
  const Run* runs;
  std::uint32_t run_count;
  const Wave* waves;
  std::uint32_t wave_count;
  FastBody* fast;  ///< Output, with room for every body.
  const Team* team;
  std::uint32_t body_parts;  ///< For the passes over the bodies. At most one a thread.
  JointBatch joints;
};

inline constexpr std::size_t kScratchAlignment = 64;

/// The solver at one width. Every kernel gives the same bits.
struct Kernel {
  std::uint32_t lanes;
  std::size_t (*scratch_bytes)(const Batch& batch);
  /// Advances the batch by one step, in place, and returns the number of fast bodies.
  std::size_t (*solve)(const Batch& batch, std::byte* scratch);
};

}  // namespace retick::detail
