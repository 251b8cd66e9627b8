// World: moving and pushing bodies.
#include <algorithm>
#include <array>

#include "sim/math/trig.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/wake.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Body;
using detail::canonical;
using detail::Engine;
using detail::kForceLimit;
using detail::kNoSlot;
using detail::Motion;
using detail::Slot;
using detail::Tables;

namespace {

/// A push through the centre of mass, or through `point`, and a turn.
struct Push {
  Vec3 linear;
  Vec3 angular;
  const Position* point = nullptr;

  [[nodiscard]] Position moment(const Motion& motion) const {
    return point == nullptr ? to_position(angular)
                            : cross(*point - motion.position, to_position(linear));
  }
};

/// The spin that an angular impulse gives. A locked axis is a bearing, which takes up whatever
/// would turn the body about it.
Position spin_from(const Body& body, const Quat& rotation, const Position& moment) {
  const Quat q = rotation * body.principal;
  const Quaternion<double> axes{q.x, q.y, q.z, q.w};
  const auto response = [&](const Position& impulse) {
    const Position local = unrotate(axes, impulse);
    return rotate(axes, Position{local.x / body.inertia.x, local.y / body.inertia.y,
                                 local.z / body.inertia.z});
  };
  Position spin = response(moment);
  if (body.locks < 8) {
    return spin;
  }
  constexpr std::array<Position, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::array<Position, 3> bearings{response(kAxes[0]), response(kAxes[1]), response(kAxes[2])};
  for (std::size_t i = 0; i < 3; ++i) {
    const Position bearing = bearings[i];
    if ((body.locks >> (3 + i) & 1U) != 0 && dot(bearing, kAxes[i]) > 0) {
      const auto hold = [&](Position& v) {
        v -= bearing * (dot(v, kAxes[i]) / dot(bearing, kAxes[i]));
      };
      hold(spin);
      std::ranges::for_each(bearings, hold);
    }
  }
  return spin;
}

Status kick(Engine& engine, Slot slot, const Push& push) {
  const Body& body = engine.tables.bodies[slot];
  Motion& motion = engine.tables.motions.edit(slot);
  Position spin = to_position(motion.angular_velocity);
  if (const Position moment = push.moment(motion); moment != Position{}) {
    spin += spin_from(body, motion.rotation, moment);
  }
  detail::set_velocity(motion, body, engine.settings(),
                       to_position(motion.velocity) + to_position(push.linear) * (1.0 / body.mass),
                       spin);
  return {};
}

Status add_load(Engine& engine, Slot slot, const Push& push) {
  Tables& tables = engine.tables;
  if (tables.bodies[slot].has(Body::kParked)) {
    return {};
  }
  detail::Load sum = tables.loads.has(slot) ? tables.loads[slot] : detail::Load{};
  sum.force += push.linear;
  sum.torque += to_vec3(push.moment(tables.motions[slot]));
  RETICK_TRY(detail::check("the sum of the forces", sum.force, kForceLimit));
  RETICK_TRY(detail::check("the sum of the torques", sum.torque, kForceLimit));
  tables.loads.set(slot, {canonical(sum.force), canonical(sum.torque)});
  return {};
}

template <auto kApply>
Status apply(Engine& engine, BodyId body, const char* name, const Push& push) {
  const Slot slot = engine.find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  RETICK_TRY(detail::check(name, push.linear + push.angular, kForceLimit));
  if (push.point != nullptr) {
    RETICK_TRY(detail::check("point", *push.point));
  }
  if (engine.tables.bodies[slot].type == BodyType::Dynamic) {
    RETICK_TRY(kApply(engine, slot, push));
    detail::wake(engine.tables, slot);
  }
  return {};
}

/// The rotation as an axis times an angle, the short way round. What is only rounding gives zero,
/// so that a body held at one pose is at rest.
Position angle_of(const Quat& turn) {
  const Position axis = to_position({turn.x, turn.y, turn.z}) * sign<double>(turn.w);
  const double sine = length(axis);
  return sine < 3e-7 ? Position{} : axis * (2 * atan2(sine, abs<double>(turn.w)) / sine);
}

void put_to_sleep(Engine& engine, Slot body) {
  Tables& tables = engine.tables;
  Motion& motion = tables.motions.edit(body);
  motion = {.position = motion.position, .rotation = motion.rotation};
  tables.loads.erase(body);
  engine.forget_target(body);
  // Sleepers' contacts are not looked at again, so none may be left from an older pose.
  engine.graph.for_each_pair(body, [&](Slot pair, std::uint32_t /*side*/) {
    if (tables.contacts.has(pair) &&
        !detail::still_fits(tables, engine.graph.pair(pair), tables.contacts[pair])) {
      detail::erase_contact(tables, pair);
    }
  });
}

}  // namespace

Status World::set_pose(BodyId body, const Position& position, const Quat& rotation) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  RETICK_TRY(detail::check("position", position));
  const Result<Quat> unit = detail::unit_rotation(rotation);
  RETICK_TRY(unit);
  Tables& tables = engine_->tables;
  detail::wake_neighbours(tables, engine_->graph, slot);
  detail::set_origin(tables.motions.edit(slot), tables.bodies[slot], position, *unit);
  if (tables.bodies[slot].type == BodyType::Dynamic) {
    detail::wake(tables, slot);
  } else {
    detail::wake_neighbours(tables, engine_->graph, slot);
  }
  return {};
}

Status World::set_velocity(BodyId body, const Vec3& velocity, const Vec3& angular_velocity) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  RETICK_TRY(detail::check_velocity(velocity, angular_velocity));
  const BodyType type = engine_->tables.bodies[slot].type;
  if (type == BodyType::Static) {
    return Error{
        ErrorCode::InvalidArgument,
        "body " + detail::to_string(body) + " is static and has no velocity; make it kinematic"};
  }
  detail::set_velocity(engine_->tables.motions.edit(slot), engine_->tables.bodies[slot],
                       engine_->settings(), to_position(velocity), to_position(angular_velocity));
  engine_->forget_target(slot);
  return {};
}

Status World::move_to(BodyId body, const Position& position, const Quat& rotation) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  RETICK_TRY(detail::check("position", position));
  const Result<Quat> unit = detail::unit_rotation(rotation);
  RETICK_TRY(unit);
  const Body& record = engine_->tables.bodies[slot];
  if (record.type != BodyType::Kinematic) {
    return Error{ErrorCode::InvalidArgument, "body " + detail::to_string(body) +
                                                 " is not kinematic, so it takes no target pose"};
  }
  Motion& motion = engine_->tables.motions.edit(slot);
  const double rate = 1.0 / engine_->settings().time_step;
  const Position shift = position - motion.position;
  detail::set_velocity(motion, record, engine_->settings(),
                       length(shift) < 1e-6 ? Position{} : shift * rate,
                       angle_of(*unit * conjugate(motion.rotation)) * rate);
  engine_->targets.set(engine_->targets.rows().find_or_add({body.value}), {});
  return {};
}

Status World::set_damping(BodyId body, float linear, float angular) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  RETICK_TRY(detail::check_damping(linear, angular));
  Body& record = engine_->tables.bodies.edit(slot);
  record.linear_damping = canonical(linear);
  record.angular_damping = canonical(angular);
  detail::wake(engine_->tables, slot);
  return {};
}

Status World::set_awake(BodyId body, bool awake) {
  const Slot slot = engine_->find(body);
  if (slot == kNoSlot) {
    return detail::dead(body);
  }
  if (awake) {
    detail::wake(engine_->tables, slot);
  } else if (engine_->tables.motions[slot].awake != 0 &&
             !engine_->tables.bodies[slot].has(Body::kAlwaysAwake)) {
    put_to_sleep(*engine_, slot);
  }
  return {};
}

Status World::apply_impulse(BodyId body, const Vec3& impulse) {
  return apply<kick>(*engine_, body, "impulse", {.linear = impulse});
}

Status World::apply_impulse_at(BodyId body, const Vec3& impulse, const Position& point) {
  return apply<kick>(*engine_, body, "impulse", {.linear = impulse, .point = &point});
}

Status World::apply_angular_impulse(BodyId body, const Vec3& impulse) {
  return apply<kick>(*engine_, body, "angular impulse", {.angular = impulse});
}

Status World::apply_force(BodyId body, const Vec3& force) {
  return apply<add_load>(*engine_, body, "force", {.linear = force});
}

Status World::apply_force_at(BodyId body, const Vec3& force, const Position& point) {
  return apply<add_load>(*engine_, body, "force", {.linear = force, .point = &point});
}

Status World::apply_torque(BodyId body, const Vec3& torque) {
  return apply<add_load>(*engine_, body, "torque", {.angular = torque});
}

}  // namespace retick
