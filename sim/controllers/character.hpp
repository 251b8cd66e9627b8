// Characters: upright capsules that walk, climb, jump and crouch.
//
// A character is a kinematic body with its origin at its feet and its y axis up, and goes by that
// body's id. World::set_pose teleports it and World::destroy_body removes it. It rests while the
// body is parked or of another type.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/world/world.hpp"

namespace retick {

struct CharacterOptions {
  float radius = 0.3F;
  float height = 1.8F;  ///< From feet to head, like crouch_height. At least twice the radius.
  float crouch_height = 1.1F;
  float step_height = 0.35F;
  float max_slope = 0.7854F;    ///< It slides down anything steeper.
  float snap_distance = 0.35F;  ///< It keeps to ground that falls away by this much in a step.
  float acceleration = 50;      ///< Towards the velocity asked for, on the ground.
  float air_acceleration = 10;
  float jump_speed = 5;
  float gravity_scale = 1;
  /// It weighs on what it stands on. It steps onto, and gives way to, dynamic bodies of half this
  /// mass or more.
  float mass = 80;
  float push_force = 600;  ///< The most with which it pushes a dynamic body.

  bool operator==(const CharacterOptions&) const = default;
};

struct CharacterDef {
  Position position;  ///< Of its feet.
  Quat rotation;
  CharacterOptions options;
  Filter filter;  ///< Of shape 0, which decides what blocks it.
  Report report;
  Spawner by = Spawner::World;
};

/// What a character tries to do in the next step. With none it stops, and stands up.
struct CharacterInput {
  Vec3 velocity;      ///< In world axes, over its ground. The part along its up axis is ignored.
  float turn = 0;     ///< About its up axis, in radians a second.
  Vec3 launch;        ///< Added to its velocity at once, as by a jump pad or a blast.
  bool jump = false;  ///< Does nothing in the air.
  bool crouch = false;

  bool operator==(const CharacterInput&) const = default;
};

/// What a character stands on, or a wheel rolls on.
struct Ground {
  ShapeId shape;
  Position point;
  Vec3 normal;
  Vec3 velocity;              ///< At the point, with a conveyor's.
  std::uint8_t material = 0;  ///< Of the triangle, in a mesh or a height field.
};

struct CharacterState {
  Position position;  ///< Of its feet.
  Vec3 velocity;      ///< Over its ground, or through the world if it has none.
  std::optional<Ground> ground;
  float air_time = 0;  ///< Since it last had ground, in seconds.
  bool crouching = false;
};

Result<BodyId> create_character(World& world, const CharacterDef& def);
/// Replaces any input given since the last step. The next step uses it up.
Status move_character(World& world, BodyId character, const CharacterInput& input);
/// As the last step left it.
Result<CharacterState> character_state(const World& world, BodyId character);
Result<CharacterOptions> character_options(const World& world, BodyId character);
Status set_character_options(World& world, BodyId character, const CharacterOptions& options);

}  // namespace retick
