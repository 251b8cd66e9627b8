// Surroundings: the solid shapes near one controller, and a capsule or ball that feels its way
// among them. Points are measured from an origin beside the controller, in world axes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/geometry/local_bounds.hpp"
#include "sim/world/engine.hpp"

namespace retick::detail {

/// A probe counts as resting against whatever is this close to it, or this far inside it.
inline constexpr float kTouchGap = 1e-3F;

struct Obstacle {
  std::uint64_t key = 0;
  Slot shape = kNoSlot;
  Slot body = kNoSlot;
  Collider collider;
  Quat rotation;
  /// The origin in the shape's frame is base + rest. Triangles are measured from `base`, so that
  /// the far end of a large mesh is as exact as its middle.
  Vec3 base, rest;
};

struct Touch {
  const Obstacle* obstacle = nullptr;
  float fraction = 0;  ///< Of a sweep.
  float gap = 0;
  Vec3 point;
  Vec3 normal;  ///< Towards the probe.
  std::uint8_t material = 0;
};

struct Probe {
  float radius = 0;
  float half_height = 0;
  Quat rotation;
  Vec3 centre;  ///< From the point by which it is placed.
};

struct SweepOptions {
  Slot ignore = kNoSlot;  ///< A body.
  float head_on = 0;      ///< Passes through what it meets at a smaller cosine than this.
};

class Surroundings {
 public:
  explicit Surroundings(Engine& engine) : engine_(engine) {}

  /// Finds, in id order, the shapes within `reach` of the origin along each axis that the body's
  /// shape 0 would collide with. Each must be placed before it is felt.
  void gather(Slot body, const Position& origin, const Vec3& reach);
  std::span<Obstacle> obstacles() { return obstacles_; }
  /// Puts an obstacle where it will be once its body has made this move.
  void place(Obstacle& obstacle, const Vec3& shift, const Vec3& turn) const;

  /// Changes with the body or any obstacle, and is 0 if one of them is awake.
  [[nodiscard]] std::uint64_t fingerprint(std::uint64_t seed) const;
  [[nodiscard]] Position in_world(const Vec3& point) const { return origin_ + to_position(point); }

  /// The first thing that stops the probe. It may leave, or slide along, what it starts inside.
  [[nodiscard]] std::optional<Touch> sweep(const Probe& probe, const Vec3& from, const Vec3& move,
                                           const SweepOptions& options = {}) const;
  /// Every shape and triangle within kTouchGap of the probe. They last until the next call.
  std::span<const Touch> touches(const Probe& probe, const Vec3& at);
  /// `gap` is the distance.
  [[nodiscard]] static std::optional<Touch> cast_ray(const Obstacle& obstacle, const Vec3& from,
                                                     const Vec3& direction, float distance);

 private:
  Engine& engine_;
  Slot body_ = kNoSlot;
  Position origin_;
  std::vector<Obstacle> obstacles_;
  std::vector<Touch> touches_;
};

}  // namespace retick::detail
