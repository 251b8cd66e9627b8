// Drag is implicit: it can bring a shape to the air's speed and never past it, however light the
// body or strong the wind.
#include "sim/controllers/air.hpp"

#include "sim/base/sort.hpp"
#include "sim/controllers/bodies.hpp"
#include "sim/controllers/controllers.hpp"
#include "sim/geometry/hull.hpp"
#include "sim/math/trig.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/wake.hpp"

namespace retick {
namespace detail {
namespace {

constexpr auto kPiF = static_cast<float>(kPi);

/// A shape seen along a flow.
struct Outline {
  float area = 0;
  Vec3 push;  ///< The sum of the normals that face the flow, each by the area that it shows.

  void add(const Vec3& normal, float face_area, const Vec3& flow) {
    const float shown = face_area * dot(normal, flow);
    area += abs(shown);
    push += normal * shown;
  }
};

Outline outline_of_hull(const Polytope& hull, const Vec3& flow) {
  Outline outline;
  for (std::uint32_t face = 0; face < hull.planes.size(); ++face) {
    const Vec3& normal = hull.planes[face].normal;
    const std::span<const std::uint8_t> corners = hull.face(face);
    const Vec3& first = hull.vertices[corners[0]];
    for (std::size_t i = 2; dot(normal, flow) < 0 && i < corners.size(); ++i) {
      const Vec3 twice =
          cross(hull.vertices[corners[i - 1]] - first, hull.vertices[corners[i]] - first);
      outline.add(normal, 0.5F * dot(twice, normal), flow);
    }
  }
  return outline;
}

/// `flow` is a unit vector in the shape's frame.
Outline outline_of(const Collider& shape, const Vec3& flow) {
  const Vec3& size = shape.size;
  if (shape.kind == ShapeKind::Hull) {
    return outline_of_hull(as_hull(*shape.block).polytope, flow);
  }
  Outline outline;
  if (shape.kind == ShapeKind::Box) {
    outline.add({1, 0, 0}, 4 * size.y * size.z, flow);
    outline.add({0, 1, 0}, 4 * size.z * size.x, flow);
    outline.add({0, 0, 1}, 4 * size.x * size.y, flow);
    return outline;
  }
  outline.add(shape.kind == ShapeKind::Cylinder ? Vec3{0, 1, 0} : flow, kPiF * size.x * size.x,
              flow);
  outline.add(direction_of({flow.x, 0, flow.z}), 4 * size.x * size.y, flow);
  return outline;
}

/// About each axis, the integral of radius^3 over the area that meets the air as the shape spins.
/// It is that of the shape's box, less what a round shape does not sweep.
Vec3 paddles_of(const Collider& shape) {
  const Vec3 half = rotated_bounds(shape, {}).half();
  const Vec3 fourth = scale(scale(half, half), scale(half, half));
  Vec3 paddles = scale(half, {fourth.y + fourth.z, fourth.z + fourth.x, fourth.x + fourth.y});
  if (shape.kind != ShapeKind::Box && shape.kind != ShapeKind::Hull) {
    paddles.y = 0;
  }
  return shape.kind == ShapeKind::Sphere ? Vec3{} : paddles;
}

/// The impulse of a drag that is `rate` times the speed at the end of the step, where `speed` is
/// what that would be without it.
float implicit_drag(float rate, float speed, float mobility) {
  return rate > 0 ? speed / (1 / rate + mobility) : 0;
}

/// `thickness` is density * drag * time step / 2.
void blow_on_shape(const Engine& engine, Slot shape, const Vec3& wind, float thickness,
                   Forecast& forecast) {
  const Motion& motion = engine.tables.motions[engine.graph.shape(shape).body];
  const Collider collider = engine.graph.collider(shape);
  const Transform frame = engine.graph.local_frame(shape);
  const Quat rotation = motion.rotation * frame.rotation;
  const Vec3 centre = collider.kind == ShapeKind::Hull ? mass_properties(collider).centre : Vec3{};
  const Vec3 arm = rotate(motion.rotation, frame * centre);

  const Vec3 flow = wind - motion.velocity - cross(motion.angular_velocity, arm);
  const Vec3 along = direction_of(flow);
  const Outline outline = outline_of(collider, unrotate(rotation, along));
  if (outline.area > 0) {
    const Vec3 way = rotate(rotation, direction_of(outline.push * (1 / outline.area)));
    const float rate = thickness * outline.area * length(flow) / max(dot(along, way), 1e-3F);
    const float speed = dot(wind - forecast.velocity_at(arm), way);
    forecast.push(arm, way * implicit_drag(rate, speed, forecast.mobility(arm, way)));
  }

  const Vec3 axis = direction_of(motion.angular_velocity);
  const Vec3 local = unrotate(rotation, axis);
  const float rate =
      thickness * dot(paddles_of(collider), scale(local, local)) * length(motion.angular_velocity);
  forecast.twist(axis *
                 implicit_drag(rate, -dot(forecast.spin(), axis), forecast.turnability(axis)));
}

Air air_of(const Controllers& controllers) {
  const Slot row = controllers.engine.world_slot;
  return controllers.air.has(row) ? controllers.air[row] : Air{};
}

}  // namespace

// A sail's drag depends on no other body, so their order does not matter. Its shapes' order does.
void blow_on_sails(Controllers& controllers) {
  Engine& engine = controllers.engine;
  const Tables& tables = engine.tables;
  const Air air = air_of(controllers);
  std::vector<Slot>& shapes = controllers.order;
  controllers.sails.for_each([&](Slot row) {
    const Slot body = engine.find(body_of(controllers.sails, row));
    if (tables.motions[body].awake == 0 || !acts_as(tables.bodies[body], BodyType::Dynamic)) {
      return;
    }
    engine.graph.update();
    shapes.clear();
    engine.graph.for_each_shape(body, [&](Slot shape) { shapes.push_back(shape); });
    sort_by_key(shapes, tables.shape_rows);
    const float thickness =
        0.5F * air.density * controllers.sails[row].drag * engine.settings().time_step;
    Forecast forecast(engine, body);
    for (const Slot shape : shapes) {
      if (!tables.shapes[shape].is_sensor()) {
        blow_on_shape(engine, shape, air.wind, thickness, forecast);
      }
    }
    forecast.commit(engine);
  });
}

}  // namespace detail

using detail::Controllers;
using detail::kNoSlot;
using detail::Slot;

Air air(const World& world) { return detail::air_of(Controllers::of(world)); }

Status set_air(World& world, const Air& air) {
  RETICK_TRY(detail::check_limits(air));
  Controllers& controllers = Controllers::of(world);
  detail::Engine& engine = controllers.engine;
  if (air != detail::air_of(controllers)) {
    write_unless_default(controllers.air, engine.world_slot, air);
    controllers.sails.for_each(
        [&](Slot row) { wake(engine.tables, engine.find(body_of(controllers.sails, row))); });
  }
  return {};
}

Status set_sail(World& world, BodyId body, float drag) {
  const Result<float> before = sail(world, body);
  RETICK_TRY(before);
  RETICK_TRY(check_limits(detail::Sail{drag}));
  if (drag != *before) {
    Controllers& controllers = Controllers::of(world);
    write_unless_default(controllers.sails, controllers.sails.rows().find_or_add({body.value}),
                         {drag});
    wake(controllers.engine.tables, controllers.engine.find(body));
  }
  return {};
}

Result<float> sail(const World& world, BodyId body) {
  if (!world.contains(body)) {
    return detail::dead(body);
  }
  const Controllers& controllers = Controllers::of(world);
  const Slot row = controllers.sails.find({body.value});
  return row != kNoSlot ? controllers.sails[row].drag : 0;
}

}  // namespace retick
