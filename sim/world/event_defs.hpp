// What a step reports.
#pragma once

#include <cstdint>

#include "sim/math/vec.hpp"
#include "sim/state/id.hpp"

namespace retick {

/// The numbers are stored in snapshots and are part of the C ABI. Every begin or enter is followed
/// by one end or exit, whatever happens to either shape; the ids in that one may be dead.
enum class WorldEventType : std::uint8_t {
  ContactBegin = 0,  ///< The shapes came within two centimetres.
  ContactHit = 1,    ///< They met faster than Settings::hit_speed, and pushed each other.
  ContactEnd = 2,
  SensorEnter = 3,
  SensorExit = 4,
  BodyMoved = 5,   ///< The step moved the body.
  BodySlept = 6,   ///< The step put it to sleep.
  JointBroke = 7,  ///< It is gone. `shape.body` was its body B and `other.body` its A.
};

struct WorldEvent {
  WorldEventType type = WorldEventType::ContactBegin;
  ShapeId shape;  ///< The sensor, or the lower of a contact's two. For a body, `shape.body`.
  ShapeId other;
  Position point;             ///< Of a contact. For an end, where it began.
  Vec3 normal;                ///< From `other` to `shape`.
  float impulse = 0;          ///< Along the normal over the step, in N s.
  float speed = 0;            ///< At which a hit's shapes approached.
  std::uint8_t material = 0;  ///< Of the triangles, for a begin or a hit.
  JointId joint;              ///< That broke: at `point`, with `impulse` on B along `normal`.

  bool operator==(const WorldEvent&) const = default;
};

}  // namespace retick
