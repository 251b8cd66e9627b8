#include "sim/controllers/bodies.hpp"

#include "sim/state/canonical.hpp"
#include "sim/world/arguments.hpp"

namespace retick::detail {

bool stirs(const Engine& engine, Slot body) {
  const Body& record = engine.tables.bodies[body];
  const Motion& motion = engine.tables.motions[body];
  if (motion.awake == 0 || record.type != BodyType::Dynamic) {
    return motion.awake != 0;
  }
  return length(motion.velocity) + length(motion.angular_velocity) * record.extent >=
         engine.settings().sleep_speed;
}

ShapeFilter filter_of(const Tables& tables, BodyId body) {
  const Slot shape = tables.shapes.find({shape_key({body, 0})});
  return (shape != kNoSlot ? tables.shapes[shape] : Shape{}).filter();
}

Vec3 surface_velocity(const Engine& engine, Slot shape, std::uint32_t material,
                      const Position& point, const Vec3& normal) {
  const Slot body = engine.graph.shape(shape).body;
  const Motion& motion = engine.tables.motions[body];
  const Vec3 belt =
      rotate(motion.rotation * engine.tables.shapes[shape].rotation,
             engine.tables.surface(shape, static_cast<std::uint8_t>(material)).surface_velocity);
  const Vec3 own =
      motion.velocity + cross(motion.angular_velocity, to_vec3(point - motion.position));
  return across(belt, normal) + (stirs(engine, body) ? own : Vec3{});
}

void add_load(Tables& tables, Slot body, const Vec3& force, const Vec3& torque) {
  if (tables.bodies[body].type != BodyType::Dynamic || tables.motions[body].awake == 0 ||
      (force == Vec3{} && torque == Vec3{})) {
    return;
  }
  const auto limited = [](const Vec3& v) {
    const Vec3 limit{kForceLimit, kForceLimit, kForceLimit};
    return min(max(canonical(v), -limit), limit);
  };
  const Load before = tables.loads.has(body) ? tables.loads[body] : Load{};
  tables.loads.set(body, {limited(before.force + force), limited(before.torque + torque)});
}

void add_force_at(Tables& tables, Slot body, const Vec3& force, const Position& point) {
  add_load(tables, body, force, cross(to_vec3(point - tables.motions[body].position), force));
}

Forecast::Forecast(const Engine& engine, Slot body)
    : body_(body), inverse_mass_(1 / engine.tables.bodies[body].mass) {
  const Tables& tables = engine.tables;
  const Body& record = tables.bodies[body];
  const Motion& motion = tables.motions[body];
  const Mat3 axes = to_matrix(motion.rotation * record.principal);
  inverse_inertia_ = Mat3{axes.x * (1 / record.inertia.x), axes.y * (1 / record.inertia.y),
                          axes.z * (1 / record.inertia.z)} *
                     transposed(axes);
  const float dt = engine.settings().time_step;
  const Load load = tables.loads.has(body) ? tables.loads[body] : Load{};
  linear_ = motion.velocity +
            (engine.settings().gravity * record.gravity_scale + load.force * inverse_mass_) * dt;
  angular_ = motion.angular_velocity + inverse_inertia_ * load.torque * dt;
}

void Forecast::push(const Vec3& arm, const Vec3& impulse) {
  linear_ += impulse * inverse_mass_;
  impulse_ += impulse;
  twist(cross(arm, impulse));
}

void Forecast::twist(const Vec3& impulse) {
  angular_ += inverse_inertia_ * impulse;
  angular_impulse_ += impulse;
}

void Forecast::commit(Engine& engine) const {
  const float rate = 1 / engine.settings().time_step;
  add_load(engine.tables, body_, impulse_ * rate, angular_impulse_ * rate);
}

}  // namespace retick::detail
