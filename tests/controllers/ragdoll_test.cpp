// A ragdoll's build, and how it falls.
#include "sim/controllers/ragdoll.hpp"

#include <algorithm>

#include "tests/catalogue/dice.hpp"
#include "tests/controllers/rig.hpp"

namespace retick::catalogue {
namespace {

std::vector<RagdollPart> parts_of(const Ragdoll& r) {
  return {r.pelvis,       r.chest,           r.head,          r.left_upper_arm,
          r.left_forearm, r.right_upper_arm, r.right_forearm, r.left_thigh,
          r.left_shin,    r.right_thigh,     r.right_shin};
}

/// From the bodies' poses, not from what the joint says of itself.
double gap_of(const World& world, JointId id) {
  const JointDef joint = *world.joint(id);
  const JointFrames frames = joint.frames.value_or(JointFrames{});
  const BodyState a = state(world, joint.a);
  const BodyState b = state(world, joint.b);
  return length(a.position + to_position(rotate(a.rotation, frames.a.position)) - b.position -
                to_position(rotate(b.rotation, frames.b.position)));
}

TEST(Ragdoll, HasTheHeightAndMassAskedForAndStartsAtEase) {
  World world = make_space();
  const Ragdoll doll = *create_ragdoll(world, {.height = 1.2F, .mass = 30});
  float mass = 0;
  for (const RagdollPart& part : parts_of(doll)) {
    mass += world.mass(part.body)->mass;
  }
  EXPECT_NEAR(mass, 30, 1e-3);
  EXPECT_EQ(world.joint_count(), 10U);
  EXPECT_NEAR((*world.cast_ray({.origin = {0, 5, 0}, .direction = {0, -1, 0}}))->point.y, 1.2,
              1e-3);
  run(world, 30);
  for (const RagdollPart& part : parts_of(doll)) {
    EXPECT_GT(state(world, part.body).rotation.w, 0.99999F) << part.body.serial();
    EXPECT_LT(length(state(world, part.body).velocity), 1e-3) << part.body.serial();
  }
}

TEST(Ragdoll, DroppedAnyWayUpKeepsItsJointsTogetherAndSleeps) {
  Dice dice(7);
  double widest = 0;
  Tick latest = 0;
  for (int drop = 0; drop < 20; ++drop) {
    World world = make_world();
    add(world, ground());
    const Quat rotation = drop == 0 ? Quat{} : dice.rotation();
    // Its middle starts two metres up.
    const Position feet = Position{0, 2, 0} - to_position(rotate(rotation, {0, 0.9F, 0}));
    const Ragdoll doll = *create_ragdoll(world, {.position = feet, .rotation = rotation});
    while (state(world, doll.pelvis.body).awake && world.tick() < 900) {
      world.step();
      for (const RagdollPart& part : parts_of(doll)) {
        widest = part.joint ? std::max(widest, gap_of(world, part.joint)) : widest;
      }
    }
    latest = std::max(latest, world.tick());
    EXPECT_LT(state(world, doll.chest.body).position.y, 0.7) << drop;
  }
  EXPECT_LT(widest, 0.015);
  EXPECT_LT(latest, 900U);
  RecordProperty("widest_micrometres", static_cast<int>(1e6 * widest));
  RecordProperty("last_asleep_at_tick", static_cast<int>(latest));
}

TEST(Ragdoll, BendsItsKneesOnlyBackAndItsElbowsOnlyForward) {
  for (const float push : {1.0F, -1.0F}) {
    World world = make_space();
    const Ragdoll doll = *create_ragdoll(world, {});
    for (const RagdollPart& part :
         {doll.left_thigh, doll.right_thigh, doll.left_upper_arm, doll.right_upper_arm}) {
      world.set_type(part.body, BodyType::Static).expect();
    }
    world.set_settings({.gravity = {0, 0, 10 * push}}).expect();
    run(world, 240);
    for (const RagdollPart& part : {doll.left_shin, doll.right_shin}) {
      EXPECT_NEAR(state(world, part.body).position.z, push > 0 ? 0.22 : 0, 0.04);
    }
    for (const RagdollPart& part : {doll.left_forearm, doll.right_forearm}) {
      EXPECT_NEAR(state(world, part.body).position.z, push > 0 ? 0 : -0.17, 0.04);
    }
  }
}

TEST(Ragdoll, CollidesWithItselfUnlessItHasANegativeGroup) {
  for (const std::int32_t group : {0, -1}) {
    World world = make_space();
    const Ragdoll doll = *create_ragdoll(world, {.filter = {.group = group}});
    bool touched = false;
    std::vector<Contact> contacts;
    for (int i = 0; i < 60; ++i) {
      world.apply_force(doll.left_shin.body, {30, 0, 0}).expect();
      world.apply_force(doll.right_shin.body, {-30, 0, 0}).expect();
      world.step();
      world.contacts(doll.left_shin.body, contacts).expect();
      touched = touched || !contacts.empty();
    }
    EXPECT_EQ(touched, group == 0);
  }
}

TEST(Ragdoll, IsMadeWholeOrNotAtAll) {
  World world = *World::create({.max_bodies = 10});
  const std::uint64_t hash = world.hash();
  EXPECT_EQ(create_ragdoll(world, {}).error().code, ErrorCode::LimitReached);
  EXPECT_EQ(create_ragdoll(world, {.mass = NAN}).error().message, "mass is not finite");
  EXPECT_EQ(world.hash(), hash);
}

}  // namespace
}  // namespace retick::catalogue
