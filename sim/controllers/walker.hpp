// Walker: the geometry of a character's move. It knows shapes and distances, and nothing of time.
//
// Every move is swept, and none takes the capsule deeper into anything than it already is. So
// whatever pushes a character, it cannot be pushed through a wall.
#pragma once

#include <optional>

#include "sim/collision/short_list.hpp"
#include "sim/controllers/character.hpp"
#include "sim/controllers/surroundings.hpp"

namespace retick::detail {

/// The body's shape is this much smaller than the capsule that walks, so that the solver never has
/// to push a dynamic body out of it. It is still near enough for contacts to be reported.
inline constexpr float kSkin = 0.01F;

/// The normals of what is in the way.
using Planes = ShortList<Vec3, 8>;

/// The nearest vector to `v` that goes into none of the planes.
Vec3 clip(const Vec3& v, const Planes& planes);

struct Footing {
  Touch touch;
  float level = 0;  ///< The height of the ground that the touch belongs to.
};

/// Where a move ends.
struct Stride {
  Vec3 feet;
  std::optional<Footing> footing;
  bool blocked = false;
  std::optional<Touch> pushed;  ///< The first dynamic body that blocked it.
};

class Walker {
 public:
  Walker(Surroundings& surroundings, const Tables& tables, const CharacterOptions& options,
         const Quat& rotation);

  void set_height(float height);
  /// From a crouch, if there is room. It may shift a little, away from a wall that leans over it.
  bool stand_up(Vec3& feet);

  /// Moves in any direction and slides along what it meets, which it adds to `planes`.
  Vec3 slide(Vec3 feet, Vec3 move, Planes& planes, Slot ignore = kNoSlot) const;
  /// Leaves whatever has come to overlap it, by a radius at most.
  Vec3 escape(Vec3 feet);
  /// A level move that goes up walkable slopes and treats steeper ones as upright walls.
  [[nodiscard]] Stride advance(const Vec3& feet, Vec3 move) const;
  /// Sinks until it has a footing. `level` is that of the ground that it comes from.
  std::optional<Footing> sink(Vec3& feet, float distance, float level, Planes& planes);
  /// A level move from a footing, which climbs steps and keeps to the ground.
  Stride walk(const Vec3& feet, const Vec3& move, float level);

 private:
  [[nodiscard]] bool walkable(const Vec3& normal) const { return dot(normal, up_) >= min_upward_; }
  [[nodiscard]] bool is_dynamic(const Touch& touch) const;
  [[nodiscard]] bool is_light(const Touch& touch) const;
  Touch deepest_at(const Vec3& feet);
  std::optional<Footing> footing_at(const Vec3& feet, float level);
  [[nodiscard]] std::optional<Footing> ledge(const Touch& touch, float level) const;
  std::optional<Stride> climb(const Vec3& feet, const Vec3& move, float level, float lift);

  Surroundings& surroundings_;
  const Tables& tables_;
  const CharacterOptions& options_;
  Vec3 up_;
  float min_upward_;
  Probe probe_;
};

}  // namespace retick::detail
