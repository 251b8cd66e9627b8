// Ragdolls: a humanoid of ordinary bodies and joints, from one call.
#pragma once

#include "sim/world/world.hpp"

namespace retick {

/// It is made standing with its arms out, facing -z.
struct RagdollDef {
  Position position;  ///< Between its feet.
  Quat rotation;
  Vec3 velocity;
  float height = 1.8F;
  float mass = 75;
  /// The friction in its joints: 0 is limp, and at 1 each can just hold its limb out.
  float stiffness = 0.05F;
  /// For every part. Parts that share a joint never collide, and a negative group keeps the rest
  /// from colliding too.
  Filter filter;
  Report report;
  Spawner by = Spawner::World;
};

struct RagdollPart {
  BodyId body;    ///< Made with the ragdoll's rotation. Its shape 0 is a capsule.
  JointId joint;  ///< To its parent. The pelvis has none.
};

/// Only a list of ids: keep those that you need. Destroying a part's body destroys its joints.
struct Ragdoll {
  RagdollPart pelvis, chest, head;
  RagdollPart left_upper_arm, left_forearm, right_upper_arm, right_forearm;
  RagdollPart left_thigh, left_shin, right_thigh, right_shin;
};

Result<Ragdoll> create_ragdoll(World& world, const RagdollDef& def);

}  // namespace retick
