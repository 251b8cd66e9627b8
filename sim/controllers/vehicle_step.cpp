// One step of every vehicle: it steers its wheels, casts them at the ground and loads the chassis.
#include <array>

#include "sim/controllers/controllers.hpp"
#include "sim/controllers/tyres.hpp"
#include "sim/math/trig.hpp"
#include "sim/world/wake.hpp"

namespace retick::detail {
namespace {

constexpr float kTurn = 2 * static_cast<float>(kPi);
constexpr float kFullGripFriction = Material{}.friction;
/// Anything steeper than this cosine is a wall, which is for the chassis to meet.
constexpr float kLeastUpward = 0.35F;
/// How fast a wheel that is past its bump stop lifts the chassis, at most.
constexpr float kRecoverySpeed = 1;

struct Wheel {
  Slot row = kNoSlot;
  WheelDef def;
  WheelMotion motion;
  Vec3 top;  ///< Its centre when fully compressed, from the centre of mass, in world axes.
  const Obstacle* ground = nullptr;
  float length = 0;  ///< From `top` to its centre; negative past the bump stop.
};

class VehicleStep {
 public:
  VehicleStep(Controllers& controllers, Slot row, Slot body, const VehicleInput& input)
      : controllers_(controllers),
        engine_(controllers.engine),
        tables_(engine_.tables),
        around_(controllers.surroundings),
        row_(row),
        body_(body),
        dt_(engine_.settings().time_step),
        mass_(tables_.bodies[body].mass),
        options_(controllers.vehicles[row]),
        input_(input),
        state_(controllers.vehicle_motions[row]),
        axes_(to_matrix(tables_.motions[body].rotation)) {}

  void run() {
    gather();
    const bool steered = input_.steering != state_.steering;
    const std::uint64_t print = around_.fingerprint(0);
    const bool holds_itself = options_.hold_speed > 0;
    const bool eased = input_.brake < state_.brake || input_.handbrake < state_.handbrake;
    bool disturbed = input_.throttle != 0 || (eased && !holds_itself);
    if (print != 0 && print == state_.rested && !disturbed && !steered) {
      return;
    }
    for (Obstacle& obstacle : around_.obstacles()) {
      around_.place(obstacle, {}, {});
    }
    const bool asleep = tables_.motions[body_].awake == 0;
    for (Wheel& wheel : wheels()) {
      disturbed = cast(wheel, asleep) || disturbed;
    }
    if (disturbed) {
      wake(tables_, body_);
    }
    steer();
    if (tables_.motions[body_].awake != 0) {
      roll();
    }
    for (const Wheel& wheel : wheels()) {
      press(wheel);
      write(controllers_.wheel_motions, wheel.row, wheel.motion);
    }
    write(controllers_.vehicle_motions, row_,
          {disturbed ? 0 : print, state_.steering, input_.brake, input_.handbrake, state_.wheels});
  }

 private:
  std::span<Wheel> wheels() { return {wheels_.data(), state_.wheels}; }

  void gather() {
    const BodyId id = tables_.body_id(body_);
    Vec3 reach;
    for (std::uint32_t i = 0; i < state_.wheels; ++i) {
      Wheel& wheel = wheels_[i];
      wheel.row = controllers_.wheels.find({id.value, i});
      wheel.def = controllers_.wheels[wheel.row];
      wheel.motion = controllers_.wheel_motions[wheel.row];
      wheel.top = axes_ * (wheel.def.position - tables_.bodies[body_].centre);
      const float radius = wheel.def.radius;
      reach = max(reach,
                  abs(wheel.top) + abs(axes_.y) * wheel.def.travel + Vec3{radius, radius, radius});
    }
    around_.gather(body_, tables_.motions[body_].position, reach);
  }

  /// A ball, which rolls up a kerb where a ray would jump. Returns whether the wheel must wake the
  /// vehicle, or keep it awake. A sleeper keeps its compression, so that small changes add up.
  bool cast(Wheel& wheel, bool asleep) {
    const float above = 0.5F * wheel.def.radius;
    const float span = above + wheel.def.travel;
    const std::optional<Touch> hit =
        around_.sweep({.radius = wheel.def.radius}, wheel.top + axes_.y * above, axes_.y * -span,
                      {.head_on = kLeastUpward});
    wheel.ground = hit ? hit->obstacle : nullptr;
    wheel.length = hit ? hit->fraction * span - above : wheel.def.travel;
    WheelMotion& motion = wheel.motion;
    const float compression = wheel.def.travel - max(wheel.length, 0.0F);
    const bool shifted = asleep && abs(compression - motion.compression) > 5 * kTouchGap;
    motion.compression = asleep && !shifted ? motion.compression : compression;
    if (!hit) {
      motion = {.angle = motion.angle, .spin = motion.spin};
      return shifted;
    }
    motion.ground = hit->obstacle->key;
    motion.point = hit->point;
    motion.normal = hit->normal;
    motion.material = hit->material;
    motion.ground_velocity = surface_velocity(engine_, hit->obstacle->shape, hit->material,
                                              around_.in_world(hit->point), hit->normal);
    return shifted || motion.ground_velocity != Vec3{};
  }

  /// Over the ground, in the chassis's axes.
  Vec3 local_velocity() {
    Vec3 ground;
    float touching = 0;
    for (const Wheel& wheel : wheels()) {
      ground += wheel.motion.ground_velocity;
      touching += wheel.ground != nullptr ? 1 : 0;
    }
    return transposed_times(axes_,
                            tables_.motions[body_].velocity - ground * (1 / max(touching, 1.0F)));
  }

  void steer() {
    const float most = options_.steering_rate * dt_;
    const float lag = input_.steering - state_.steering;
    state_.steering = abs(lag) <= most ? input_.steering : state_.steering + sign(lag) * most;

    float front = wheels_[0].def.position.z;
    float back = front;
    for (const Wheel& wheel : wheels()) {
      front = min(front, wheel.def.position.z);
      back = max(back, wheel.def.position.z);
    }
    const float wheelbase = max(back - front, 0.01F);
    // The lock that turns as hard as the tyres allow, and more for steering into a slide.
    const Vec3 velocity = local_velocity();
    const float speed2 = max(length_squared(velocity), 1e-6F);
    const float sideways = options_.grip * length(engine_.settings().gravity);
    const float slide = max(velocity.x * sign(state_.steering), 0.0F) / max(abs(velocity.z), 1.0F);
    const float lock = wheelbase * sideways / speed2 + 0.25F * options_.peak_slip + slide;
    const float angle = state_.steering * min(lock, options_.max_steering);
    for (Wheel& wheel : wheels()) {
      // The inner wheel turns further, so that all of them circle one point (Ackermann).
      const float own = angle * wheel.def.steering;
      const float inward = clamp(wheel.def.position.x / wheelbase, -0.5F, 0.5F);
      wheel.motion.steering = own == 0 ? 0 : atan2(sin(own), cos(own) - inward * sin(own));
    }
  }

  /// Rolling, sideways and normal.
  [[nodiscard]] Mat3 tyre_axes(const WheelMotion& motion) const {
    const Vec3 axle = axes_.x * cos(motion.steering) + axes_.z * sin(motion.steering);
    const Vec3 forward = direction_of(cross(motion.normal, axle));
    return {forward, cross(forward, motion.normal), motion.normal};
  }

  [[nodiscard]] Tyre tyre_of(const Wheel& wheel, const Forecast& chassis) const {
    const WheelMotion& motion = wheel.motion;
    const float rate = kTurn * options_.suspension_hertz;
    const float share = mass_ / static_cast<float>(state_.wheels);
    const float stiffness = share * rate * rate;
    const float damping = 2 * share * rate * options_.suspension_damping_ratio;
    const float lock = input_.handbrake * wheel.def.handbrake;
    const float surface =
        tables_.surface(wheel.ground->shape, static_cast<std::uint8_t>(motion.material)).friction;
    Tyre tyre{
        .axes = tyre_axes(motion),
        .arm = motion.point,
        .side_arm = motion.point - axes_.y * (dot(motion.point, axes_.y) * (1 - options_.lean)),
        .ground_velocity = motion.ground_velocity,
        .spring = stiffness * motion.compression * dt_,
        .damper = (damping + stiffness * dt_) * dt_,
        .stop_speed = min(-wheel.length / dt_, kRecoverySpeed),
        .friction = options_.grip * wheel.def.grip * min(surface / kFullGripFriction, 1.0F),
        .drive = wheel.def.drive * (1 - lock),
        .lock = lock,
        .impulse = motion.force * dt_};
    const Vec3 speed = tyre.speed(chassis);
    const Motion& now = tables_.motions[body_];
    tyre.creep = options_.peak_slip * abs(dot(now.velocity - motion.ground_velocity, tyre.axes.x));
    // A locked tyre holds as well as any until it is sliding.
    const float sliding = min(length(Vec3{speed.x, speed.y, 0}), 1.0F);
    tyre.friction *= 1 - lock * sliding * (1 - options_.handbrake_grip);
    return tyre;
  }

  void roll() {
    const Vec3 velocity = local_velocity();
    const float throttle = input_.throttle;
    const float top = throttle > 0 ? options_.top_speed : options_.reverse_speed;
    const float pace = clamp(-velocity.z * sign(throttle) / top, 0.0F, 1.0F);
    const float drive = throttle * options_.acceleration * (1 - pace * pace);
    const bool parks = throttle == 0 && length(velocity) < options_.hold_speed;
    const float brake =
        max((parks ? 1 : input_.brake) * options_.braking, throttle == 0 ? options_.coasting : 0);

    Forecast chassis(engine_, body_);
    std::array<Tyre, kMaxWheels> tyres;
    std::size_t count = 0;
    for (const Wheel& wheel : wheels()) {
      if (wheel.ground != nullptr) {
        tyres[count++] = tyre_of(wheel, chassis);
      }
    }
    solve_tyres({tyres.data(), count}, chassis, drive * mass_ * dt_, brake * mass_ * dt_);
    limit_drift(chassis, velocity, static_cast<float>(count) / static_cast<float>(state_.wheels));
    chassis.commit(engine_);

    const Tyre* tyre = tyres.data();
    for (Wheel& wheel : wheels()) {
      spin(wheel, wheel.ground != nullptr ? tyre++ : nullptr, chassis);
    }
  }

  /// Holds back the nose as the drift nears its limit, much as stability control would.
  void limit_drift(Forecast& chassis, const Vec3& local, float footing) const {
    constexpr float kLeastSpeed = 3;
    constexpr float kApproachRate = 4;
    constexpr float kMostAngularAcceleration = 12;
    if (-local.z < kLeastSpeed) {
      return;
    }
    const Vec3 gained = chassis.velocity_at({}) - tables_.motions[body_].velocity;
    const float path_rate =
        dot(cross(axes_ * local, gained), axes_.y) / (length_squared(local) * dt_);
    const float drift = atan2(local.x, -local.z);
    const float widening = sign(drift) * (dot(chassis.spin(), axes_.y) - path_rate);
    const float excess = clamp(widening - kApproachRate * (options_.max_drift - abs(drift)), 0.0F,
                               kMostAngularAcceleration * footing * dt_);
    chassis.twist(axes_.y * (-sign(drift) * excess / chassis.turnability(axes_.y)));
  }

  /// Only for show: no force depends on how a wheel spins.
  void spin(Wheel& wheel, const Tyre* tyre, const Forecast& chassis) const {
    WheelMotion& motion = wheel.motion;
    const float free = 1 - input_.handbrake * wheel.def.handbrake;
    if (tyre != nullptr) {
      const Vec3 speed = tyre->speed(chassis);
      motion.force = tyre->impulse * (1 / dt_);
      motion.spin = free * speed.x / wheel.def.radius;
      motion.skid = tyre->sliding ? length(Vec3{speed.x * (1 - free), speed.y, 0}) : 0;
    } else {
      motion.spin *= free * (1 - input_.brake) / (1 + dt_);
    }
    const float angle = motion.angle + motion.spin * dt_;
    motion.angle = angle - kTurn * std::floor(angle / kTurn);
  }

  /// Ground that is lighter than the vehicle feels less, since the tyres took it to be immovable.
  void press(const Wheel& wheel) {
    if (wheel.ground == nullptr || tables_.bodies[wheel.ground->body].type != BodyType::Dynamic) {
      return;
    }
    const Slot ground = wheel.ground->body;
    // Only a vehicle that moves over its ground wakes it, or the two would keep each other awake.
    if (length(local_velocity()) >= engine_.settings().sleep_speed && stirs(engine_, body_)) {
      wake(tables_, ground);
    }
    const float share = min(tables_.bodies[ground].mass / mass_, 1.0F);
    add_force_at(tables_, ground, tyre_axes(wheel.motion) * wheel.motion.force * -share,
                 around_.in_world(wheel.motion.point));
  }

  Controllers& controllers_;
  Engine& engine_;
  Tables& tables_;
  Surroundings& around_;
  Slot row_;
  Slot body_;
  float dt_;
  float mass_;
  VehicleOptions options_;
  VehicleInput input_;
  VehicleMotion state_;
  Mat3 axes_;
  std::array<Wheel, kMaxWheels> wheels_;
};

}  // namespace

void step_vehicles(Controllers& controllers) {
  for (const Slot row : controllers.in_order(controllers.vehicles)) {
    const VehicleInput input = take_input(controllers.vehicle_inputs, row);
    const Slot body = controllers.engine.find(body_of(controllers.vehicles, row));
    if (acts_as(controllers.engine.tables.bodies[body], BodyType::Dynamic)) {
      VehicleStep(controllers, row, body, input).run();
    }
  }
}

}  // namespace retick::detail
