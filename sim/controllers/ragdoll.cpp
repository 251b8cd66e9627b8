#include "sim/controllers/ragdoll.hpp"

#include <array>
#include <string>

#include "sim/controllers/controllers.hpp"
#include "sim/math/trig.hpp"
#include "sim/world/arguments.hpp"

namespace retick {
namespace {

constexpr float kModelHeight = 1.8F;
constexpr float kEarthGravity = 9.81F;

/// A part of the model, in metres. Those of the left side mirror the right's.
struct Bone {
  Vec3 from, to;  ///< The ends of its capsule's axis.
  float radius;
  float share;  ///< Of the mass.
  Vec3 anchor;  ///< Of the joint to its parent.
  Vec3 axis;    ///< A hinge's, or the middle of a cone.
  float cone;   ///< 0 for a hinge.
  Range turn;   ///< A hinge's limits, or a cone's twist.
  float lever;  ///< The first moment of all that the joint carries, as a share of the mass.
};

// Hips and shoulders move further forward than back, so their cones lean forward.
constexpr Bone kPelvis{{-0.06F, 0.99F, 0}, {0.06F, 0.99F, 0}, 0.12F, 0.20F, {}, {}, 0, {}, 0};
constexpr Bone kChest{{0, 1.25F, 0}, {0, 1.37F, 0}, 0.15F,         0.28F, {0, 1.1F, 0},
                      {0, 1, -0.2F}, 0.55F,         {-0.5F, 0.5F}, 0.15F};
constexpr Bone kHead{{0, 1.65F, 0}, {0, 1.7F, 0}, 0.1F,    0.08F, {0, 1.53F, 0},
                     {0, 1, -0.1F}, 0.7F,         {-1, 1}, 0.012F};
constexpr Bone kUpperArm{{0.22F, 1.43F, 0},
                         {0.44F, 1.43F, 0},
                         0.055F,
                         0.035F,
                         {0.19F, 1.43F, 0},
                         {1, -0.3F, -0.4F},
                         1.5F,
                         {-1, 1},
                         0.02F};
constexpr Bone kForearm{{0.52F, 1.43F, 0},
                        {0.82F, 1.43F, 0},
                        0.05F,
                        0.03F,
                        {0.48F, 1.43F, 0},
                        {0, 1, 0},
                        0,
                        {0, 2.4F},
                        0.006F};
constexpr Bone kThigh{{0.1F, 0.85F, 0},
                      {0.1F, 0.56F, 0},
                      0.08F,
                      0.1F,
                      {0.1F, 0.92F, 0},
                      {0.2F, -1, -0.7F},
                      1.05F,
                      {-0.5F, 0.5F},
                      0.06F};
constexpr Bone kShin{{0.1F, 0.44F, 0},
                     {0.1F, 0.06F, 0},
                     0.06F,
                     0.055F,
                     {0.1F, 0.5F, 0},
                     {-1, 0, 0},
                     0,
                     {0, 2.4F},
                     0.014F};

struct Part {
  RagdollPart Ragdoll::* part;
  RagdollPart Ragdoll::* parent;
  const Bone* bone;
  float side;
};

constexpr std::array<Part, 11> kParts{{
    {&Ragdoll::pelvis, nullptr, &kPelvis, 1},
    {&Ragdoll::chest, &Ragdoll::pelvis, &kChest, 1},
    {&Ragdoll::head, &Ragdoll::chest, &kHead, 1},
    {&Ragdoll::left_upper_arm, &Ragdoll::chest, &kUpperArm, -1},
    {&Ragdoll::left_forearm, &Ragdoll::left_upper_arm, &kForearm, -1},
    {&Ragdoll::right_upper_arm, &Ragdoll::chest, &kUpperArm, 1},
    {&Ragdoll::right_forearm, &Ragdoll::right_upper_arm, &kForearm, 1},
    {&Ragdoll::left_thigh, &Ragdoll::pelvis, &kThigh, -1},
    {&Ragdoll::left_shin, &Ragdoll::left_thigh, &kShin, -1},
    {&Ragdoll::right_thigh, &Ragdoll::pelvis, &kThigh, 1},
    {&Ragdoll::right_shin, &Ragdoll::right_thigh, &kShin, 1},
}};

/// The shortest turn from one unit vector to another that is not its opposite.
Quat turn_between(const Vec3& from, const Vec3& to) {
  const Vec3 axis = cross(from, to);
  return normalized(Quat{axis.x, axis.y, axis.z, 1 + dot(from, to)});
}

/// A frame whose x is the unit vector.
Quat frame_along(const Vec3& x) {
  return x.x < 0 ? turn_between({-1, 0, 0}, x) * Quat{0, 1, 0, 0} : turn_between({1, 0, 0}, x);
}

class Builder {
 public:
  Builder(World& world, const RagdollDef& def, const Quat& rotation)
      : world_(world), def_(def), rotation_(rotation), size_(def.height / kModelHeight) {}

  [[nodiscard]] Result<BodyId> add_body(const Part& part) const {
    const Bone& bone = *part.bone;
    const Vec3 span = placed(part, bone.to - bone.from);
    const Capsule capsule{bone.radius * size_, 0.5F * length(span)};
    const float mass = def_.mass * bone.share;
    // A thin limb spins so easily about its length that its joints would open, so each part has
    // the inertia of a ball that holds it.
    const float reach = capsule.radius + capsule.half_height;
    const float moment = 0.4F * mass * reach * reach;
    Result<BodyId> id = world_.create_body(
        {.position = def_.position + to_position(rotate(rotation_, centre_of(part))),
         .rotation = rotation_,
         .velocity = def_.velocity,
         .shape = capsule,
         .material = {.rolling_resistance = 0.1F},
         .filter = def_.filter,
         .report = def_.report,
         .angular_damping = 0.5F,
         // A sweep stops one part and not its neighbours, which opens the joints between them.
         .options = {.continuous = Continuous::Off, .substeps = 8},
         .mass = {.mass = mass, .inertia = Mat3{{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}},
         .by = def_.by});
    if (id && span.x != 0) {
      RETICK_TRY(world_.move_shape({*id, 0}, {}, turn_between({0, 1, 0}, {1, 0, 0})));
    }
    return id;
  }

  [[nodiscard]] Result<JointId> add_joint(const Part& part, const Ragdoll& ragdoll) const {
    const Bone& bone = *part.bone;
    const Part* parent = kParts.data();
    while (parent->part != part.parent) {
      ++parent;
    }
    const float friction = def_.stiffness * def_.mass * kEarthGravity * bone.lever * size_;
    const Vec3 anchor = placed(part, bone.anchor);
    JointDef joint{.a = (ragdoll.*part.parent).body, .b = (ragdoll.*part.part).body, .by = def_.by};
    JointFrames frames{{anchor - centre_of(*parent), {}}, {anchor - centre_of(part), {}}};
    if (bone.cone == 0) {
      // A mirror reverses the sense of a turn.
      frames.a.rotation = frame_along(normalized(placed(part, bone.axis)) * part.side);
      frames.b.rotation = frames.a.rotation;
      joint.type = RevoluteJoint{.limits = bone.turn, .motor = {.max_force = friction}};
    } else {
      const Vec3 limb = normalized(centre_of(part) - anchor);
      frames.b.rotation = frame_along(limb);
      frames.a.rotation =
          turn_between(limb, normalized(placed(part, bone.axis))) * frames.b.rotation;
      joint.type = SphericalJoint{.cone = bone.cone, .twist = bone.turn, .friction = friction};
    }
    joint.frames = frames;
    return world_.create_joint(joint);
  }

 private:
  [[nodiscard]] Vec3 placed(const Part& part, const Vec3& v) const {
    return Vec3{v.x * part.side, v.y, v.z} * size_;
  }
  [[nodiscard]] Vec3 centre_of(const Part& part) const {
    return placed(part, (part.bone->from + part.bone->to) * 0.5F);
  }

  World& world_;
  const RagdollDef& def_;
  Quat rotation_;
  float size_;
};

/// Everything that could stop it half way.
Status check(const World& world, const RagdollDef& def) {
  RETICK_TRY(detail::check("height", def.height, 0.1F, 100));
  RETICK_TRY(detail::check("mass", def.mass, 1e-3F, 1e7F));
  RETICK_TRY(detail::check("stiffness", def.stiffness, 0, 100));
  RETICK_TRY(detail::check_velocity(def.velocity, {}));
  RETICK_TRY(detail::check("position", def.position));
  const double reach = def.height;
  RETICK_TRY(detail::check("position", abs(def.position) + Position{reach, reach, reach}));
  const std::uint32_t limit = detail::Controllers::of(world).engine.def.max_bodies;
  if (world.body_count() + kParts.size() > limit) {
    return Error{ErrorCode::LimitReached, "a ragdoll's 11 bodies would pass the world's limit of " +
                                              std::to_string(limit) + " (max_bodies)"};
  }
  return {};
}

}  // namespace

Result<Ragdoll> create_ragdoll(World& world, const RagdollDef& def) {
  RETICK_TRY(check(world, def));
  const Result<Quat> rotation = detail::unit_rotation(def.rotation);
  RETICK_TRY(rotation);
  const Builder builder(world, def, *rotation);
  Ragdoll ragdoll;
  for (const Part& part : kParts) {
    const Result<BodyId> body = builder.add_body(part);
    RETICK_TRY(body);
    (ragdoll.*part.part).body = *body;
    if (part.parent != nullptr) {
      const Result<JointId> joint = builder.add_joint(part, ragdoll);
      RETICK_TRY(joint);
      (ragdoll.*part.part).joint = *joint;
    }
  }
  return ragdoll;
}

}  // namespace retick
