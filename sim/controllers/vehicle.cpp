// Making, driving and reading vehicles.
#include "sim/controllers/vehicle.hpp"

#include <string>

#include "sim/controllers/controllers.hpp"
#include "sim/math/trig.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/wake.hpp"

namespace retick {

using detail::Controllers;
using detail::Slot;
using detail::WheelMotion;

namespace {

Result<Slot> vehicle_row(const Controllers& controllers, BodyId vehicle) {
  return controllers.row_of(controllers.vehicles, vehicle, "vehicle");
}

Status check_wheels(const std::vector<WheelDef>& wheels) {
  if (wheels.size() > kMaxWheels) {
    return Error{ErrorCode::LimitReached, "a vehicle has at most 16 wheels"};
  }
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    if (const Status valid = detail::check_limits(wheels[i]); !valid) {
      return Error{valid.error().code, "wheel " + std::to_string(i) + ": " + valid.error().message};
    }
  }
  return {};
}

WheelState describe(const WheelDef& wheel, const WheelMotion& motion, const Position& centre) {
  WheelState state{.position = wheel.position - Vec3{0, wheel.travel - motion.compression, 0},
                   .rotation = from_axis_angle({0, -1, 0}, motion.steering) *
                               from_axis_angle({-1, 0, 0}, motion.angle),
                   .compression = motion.compression,
                   .steering = motion.steering,
                   .spin = motion.spin,
                   .load = motion.force.z,
                   .skid = motion.skid};
  if (motion.ground != 0) {
    state.ground = {detail::shape_id(motion.ground), centre + to_position(motion.point),
                    motion.normal, motion.ground_velocity,
                    static_cast<std::uint8_t>(motion.material)};
  }
  return state;
}

}  // namespace

std::vector<WheelDef> car_wheels() {
  return {{.position = {-0.85F, -0.1F, -1.35F}, .steering = 1},
          {.position = {0.85F, -0.1F, -1.35F}, .steering = 1},
          {.position = {-0.85F, -0.1F, 1.35F}, .handbrake = 1, .grip = 1.15F},
          {.position = {0.85F, -0.1F, 1.35F}, .handbrake = 1, .grip = 1.15F}};
}

Result<BodyId> create_vehicle(World& world, const VehicleDef& def) {
  RETICK_TRY(detail::check_limits(def.options));
  RETICK_TRY(check_wheels(def.wheels));
  // A slippery chassis scrapes along a wall, where a rough one would be spun round by it.
  Result<BodyId> id = world.create_body({.position = def.position,
                                         .rotation = def.rotation,
                                         .velocity = def.velocity,
                                         .shape = def.shape,
                                         .material = {.friction = 0.2F},
                                         .filter = def.filter,
                                         .report = def.report,
                                         .mass = {.mass = def.mass, .centre = def.centre},
                                         .by = def.by});
  RETICK_TRY(id);
  Controllers& controllers = Controllers::of(world);
  std::uint32_t count = 0;
  for (const WheelDef& wheel : def.wheels.empty() ? car_wheels() : def.wheels) {
    const Slot row = controllers.wheels.rows().find_or_add({id->value, count++});
    write(controllers.wheels, row, wheel);
    write(controllers.wheel_motions, row, {});
  }
  const Slot row = controllers.vehicles.rows().find_or_add({id->value});
  write(controllers.vehicles, row, def.options);
  write(controllers.vehicle_motions, row, {.wheels = count});
  return id;
}

Status drive_vehicle(World& world, BodyId vehicle, const VehicleInput& input) {
  Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = vehicle_row(controllers, vehicle);
  RETICK_TRY(row);
  constexpr detail::Limits kFinite{-3e38F, 3e38F};
  constexpr std::array kLimits{kFinite, kFinite, kFinite, kFinite};
  RETICK_TRY(check_limits(&input, detail::Record<VehicleInput>::kFields, kLimits.data()));
  write_unless_default(controllers.vehicle_inputs, *row, input);
  return {};
}

Result<VehicleState> vehicle_state(const World& world, BodyId vehicle) {
  const Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = vehicle_row(controllers, vehicle);
  RETICK_TRY(row);
  VehicleState state;
  Vec3 ground;
  for (std::uint32_t i = 0; i < controllers.vehicle_motions[*row].wheels; ++i) {
    const WheelMotion& wheel =
        controllers.wheel_motions[controllers.wheels.find({vehicle.value, i})];
    state.wheels_on_ground += wheel.ground != 0 ? 1 : 0;
    ground += wheel.ground_velocity;
  }
  ground = ground * (1 / max(static_cast<float>(state.wheels_on_ground), 1.0F));
  const BodyState body = *world.body(vehicle);
  const Vec3 local = unrotate(body.rotation, body.velocity - ground);
  state.speed = 0 - local.z;
  constexpr float kCrawl = 1;  // slower, its path has no direction worth the name
  state.drift = length(local) > kCrawl ? atan2(local.x, abs(local.z)) : 0;
  return state;
}

Status vehicle_wheels(const World& world, BodyId vehicle, std::vector<WheelState>& out) {
  const Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = vehicle_row(controllers, vehicle);
  RETICK_TRY(row);
  const detail::Engine& engine = controllers.engine;
  const Position& centre = engine.tables.motions[engine.find(vehicle)].position;
  out.clear();
  for (std::uint32_t i = 0; i < controllers.vehicle_motions[*row].wheels; ++i) {
    const Slot wheel = controllers.wheels.find({vehicle.value, i});
    out.push_back(describe(controllers.wheels[wheel], controllers.wheel_motions[wheel], centre));
  }
  return {};
}

Result<VehicleOptions> vehicle_options(const World& world, BodyId vehicle) {
  const Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = vehicle_row(controllers, vehicle);
  RETICK_TRY(row);
  return controllers.vehicles[*row];
}

Status set_vehicle_options(World& world, BodyId vehicle, const VehicleOptions& options) {
  Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = vehicle_row(controllers, vehicle);
  RETICK_TRY(row);
  RETICK_TRY(detail::check_limits(options));
  if (write(controllers.vehicles, *row, options)) {
    detail::wake(controllers.engine.tables, controllers.engine.find(vehicle));
  }
  return {};
}

}  // namespace retick
