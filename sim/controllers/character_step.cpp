// One step of every character: from its input to the velocity that takes its body where it can go.
//
// Obstacles are met where they will be when the step ends. Characters move in id order, so each
// knows where the earlier ones are going, and takes the later ones to stay on their ground.
#include "sim/controllers/bodies.hpp"
#include "sim/controllers/controllers.hpp"
#include "sim/controllers/walker.hpp"
#include "sim/math/trig.hpp"
#include "sim/world/motion.hpp"
#include "sim/world/wake.hpp"

namespace retick::detail {
namespace {

/// How a body moves in one step.
struct Move {
  Vec3 shift;
  Vec3 turn;
};

Move move_of(const Motion& motion, float dt) {
  Move move{motion.velocity * dt, motion.angular_velocity * dt};
  cap_length(move.turn, kMaxTurn);
  return move;
}

/// What a character's ground does to its feet in this step.
Move carry_of(const Engine& engine, const CharacterMotion& state, const Position& feet) {
  const Tables& tables = engine.tables;
  const Slot shape = tables.shapes.find({state.ground});
  const Slot body = shape != kNoSlot ? engine.graph.shape(shape).body : kNoSlot;
  if (body == kNoSlot || tables.bodies[body].has(Body::kParked)) {
    return {};
  }
  const float dt = engine.settings().time_step;
  const Motion& motion = tables.motions[body];
  // The centre of mass does not turn, so what is left there is the body's travel and its belt's.
  Move carry{surface_velocity(engine, shape, state.material, motion.position, state.normal) * dt};
  if (stirs(engine, body)) {
    const Vec3 arm = to_vec3(feet - motion.position) + state.point;
    // After a teleport the old ground is out of reach.
    if (length(arm) > 1.01F * tables.bodies[body].extent + 1) {
      return {};
    }
    carry.turn = move_of(motion, dt).turn;
    carry.shift += rotate(turn_by(carry.turn), arm) - arm;
  }
  return carry;
}

Vec3 towards(const Vec3& from, const Vec3& to, float most) {
  const float distance = length(to - from);
  return distance <= most ? to : from + (to - from) * (most / distance);
}

class CharacterStep {
 public:
  CharacterStep(Controllers& controllers, Slot row, Slot body, const CharacterOrders& orders)
      : controllers_(controllers),
        engine_(controllers.engine),
        tables_(engine_.tables),
        around_(controllers.surroundings),
        row_(row),
        body_(body),
        dt_(engine_.settings().time_step),
        options_(controllers.characters[row]),
        orders_(orders),
        state_(controllers.character_motions[row]),
        origin_(origin_of(tables_.motions[body], tables_.bodies[body])),
        up_(normalized(to_matrix(tables_.motions[body].rotation).y)),
        gravity_(engine_.settings().gravity * options_.gravity_scale),
        carry_(carry_of(engine_, state_, origin_)) {}

  void run(World& world) {
    const bool idle = orders_ == CharacterOrders{.buttons = orders_.buttons & kCrouch} &&
                      state_.velocity == Vec3{} && carry_.shift == Vec3{};
    steer();
    gather();
    const std::uint64_t print = idle ? around_.fingerprint(orders_.buttons) : 0;
    if (print != 0 && print == state_.rested) {
      return;
    }
    for (Obstacle& obstacle : around_.obstacles()) {
      const Move move = expected_move(obstacle);
      around_.place(obstacle, move.shift, move.turn);
    }
    const bool crouched = state_.crouching != 0;
    const Stride stride = move();
    record(stride);
    state_.rested = stride.footing && stride.feet == Vec3{} ? print : 0;
    write(controllers_.character_motions, row_, state_);
    press(stride);
    set_body_velocity(stride.feet);
    if (crouched != (state_.crouching != 0)) {
      fit_capsule(world, tables_.body_id(body_), options_, !crouched);
    }
  }

 private:
  static constexpr std::uint32_t kCrouch = CharacterOrders::kCrouch;

  [[nodiscard]] bool grounded() const { return state_.ground != 0; }

  void steer() {
    wish_ = across(orders_.velocity, up_);
    Vec3& velocity = state_.velocity;
    Vec3 launch = orders_.launch;
    if (grounded()) {
      velocity = towards(across(velocity, up_), wish_, options_.acceleration * dt_);
      if ((orders_.buttons & CharacterOrders::kJump) != 0) {
        launch += up_ * options_.jump_speed;
      }
      if (dot(launch, up_) > 0) {
        leave_ground();
        carry_ = {};
      } else {
        launch = across(launch, up_);
      }
    } else if (wish_ != Vec3{}) {
      const Vec3 level = across(velocity - state_.ground_velocity, up_);
      velocity += towards(level, wish_, options_.air_acceleration * dt_) - level;
    }
    velocity += launch;
    cap_length(velocity, engine_.settings().max_speed);
  }

  void leave_ground() {
    state_.ground = 0;
    state_.ground_velocity = carry_.shift * (1 / dt_);
    state_.velocity += state_.ground_velocity;
  }

  void gather() {
    // A ramp lengthens a move, and each of escaping, climbing and snapping can add to it.
    const float travel = (length(state_.velocity) + length(gravity_) * dt_) * dt_;
    const float ramped = travel > 0 ? 2 * travel / cos(options_.max_slope) : 0;
    const float reach = length(carry_.shift) + ramped + 2 * options_.radius + options_.step_height +
                        options_.snap_distance;
    const Vec3 half = up_ * (0.5F * options_.height - options_.radius);
    around_.gather(body_, origin_,
                   abs(half) * 2 + Vec3{reach, reach, reach} + abs(up_) * options_.radius);
  }

  [[nodiscard]] Move expected_move(const Obstacle& obstacle) const {
    const Body& body = tables_.bodies[obstacle.body];
    const Motion& motion = tables_.motions[obstacle.body];
    const BodyId id = tables_.body_id(obstacle.body);
    if (body.type == BodyType::Kinematic && id > tables_.body_id(body_)) {
      if (const Slot other = controllers_.characters.find({id.value}); other != kNoSlot) {
        return {carry_of(engine_, controllers_.character_motions[other], motion.position).shift};
      }
    }
    if (!stirs(engine_, obstacle.body)) {
      return {};
    }
    const Move move = move_of(motion, dt_);
    if (body.type == BodyType::Kinematic || id == shape_id(state_.ground).body) {
      return move;
    }
    // To the solver a character has infinite mass. Giving way by this share of a body's approach
    // leaves both at the speed that a collision between their real masses would.
    const Vec3 to_centre = to_vec3(origin_ - motion.position) + up_ * (0.5F * options_.height);
    const Vec3 closing = move.shift - carry_.shift;
    const float share = dot(closing, to_centre) > 0 ? body.mass / (body.mass + options_.mass) : 0;
    return {carry_.shift + closing * share};
  }

  Stride move() {
    Walker walker(around_, tables_, options_, tables_.motions[body_].rotation);
    walker.set_height(state_.crouching != 0 ? options_.crouch_height : options_.height);
    Planes planes;
    Vec3 feet = walker.slide({}, carry_.shift, planes, engine_.find(shape_id(state_.ground).body));
    feet = walker.escape(feet);

    const bool crouch =
        (orders_.buttons & kCrouch) != 0 || (state_.crouching != 0 && !walker.stand_up(feet));
    state_.crouching = crouch ? 1 : 0;
    walker.set_height(crouch ? options_.crouch_height : options_.height);
    return grounded() ? walk(walker, feet) : fly(walker, feet);
  }

  Stride walk(Walker& walker, const Vec3& feet) {
    const Stride stride = walker.walk(feet, state_.velocity * dt_, dot(feet, up_) + state_.level);
    if (stride.blocked) {
      slow_to(across(stride.feet - feet, up_));
    }
    if (!stride.footing) {
      leave_ground();
    }
    return stride;
  }

  Stride fly(Walker& walker, const Vec3& feet) {
    // Half of gravity before the move and half after it give the exact parabola.
    Vec3& velocity = state_.velocity;
    velocity += gravity_ * (0.5F * dt_);
    const float rise = dot(velocity, up_) * dt_;
    Stride stride = walker.advance(feet, across(velocity, up_) * dt_);
    if (stride.blocked) {
      slow_to(across(stride.feet - feet, up_));
    }
    Planes planes;
    if (rise > 0) {
      stride.feet = walker.slide(stride.feet, up_ * rise, planes);
    }
    stride.footing = walker.sink(stride.feet, max(-rise, 0.0F), dot(feet, up_), planes);
    velocity += gravity_ * (0.5F * dt_);
    if (stride.footing) {
      const Vec3 relative = velocity - ground_velocity(stride.footing->touch);
      if (dot(relative, up_) <= 0) {
        velocity = across(relative, up_);
        return stride;
      }
      stride.footing.reset();
    }
    velocity = clip(velocity, planes);
    return stride;
  }

  /// Makes the level part of the velocity that of the move that was possible.
  void slow_to(const Vec3& move) {
    const Vec3 level = across(state_.velocity, up_);
    Vec3 possible = move * (1 / dt_);
    if (length_squared(possible) > length_squared(level)) {
      possible = level;
    }
    state_.velocity += possible - level;
  }

  [[nodiscard]] Vec3 ground_velocity(const Touch& touch) const {
    return surface_velocity(engine_, touch.obstacle->shape, touch.material,
                            around_.in_world(touch.point), touch.normal);
  }

  void record(const Stride& stride) {
    if (!stride.footing) {
      state_ = {.ground_velocity = state_.ground_velocity,
                .velocity = state_.velocity,
                .air_time = state_.air_time + dt_,
                .crouching = state_.crouching};
      return;
    }
    const Touch& touch = stride.footing->touch;
    state_ = {.ground = touch.obstacle->key,
              .point = touch.point - stride.feet,
              .normal = touch.normal,
              .ground_velocity = ground_velocity(touch),
              .velocity = state_.velocity,
              .level = stride.footing->level - dot(stride.feet, up_),
              .material = touch.material,
              .crouching = state_.crouching};
  }

  /// Weighs on its ground, and pushes what blocked it.
  void press(const Stride& stride) {
    if (stride.footing) {
      const Touch& touch = stride.footing->touch;
      const Slot ground = touch.obstacle->body;
      if (length(stride.feet) > engine_.settings().sleep_speed * dt_) {
        wake(tables_, ground);
      }
      // Its full weight would fire a pebble out from underfoot.
      const float mass = min(options_.mass, 4 * tables_.bodies[ground].mass);
      add_force_at(tables_, ground, gravity_ * mass, around_.in_world(touch.point));
    }
    if (stride.pushed) {
      push(*stride.pushed);
    }
  }

  /// Level with the body's centre of mass, so that a crate slides and does not topple.
  void push(const Touch& touch) {
    const Slot body = touch.obstacle->body;
    const Vec3 way = -direction_of(across(touch.normal, up_));
    const Motion& motion = tables_.motions[body];
    const Vec3 arm = across(to_vec3(around_.in_world(touch.point) - motion.position), up_);
    const Vec3 velocity = motion.velocity + cross(motion.angular_velocity, arm);
    const float lag = dot(wish_ + state_.ground_velocity - velocity, way);
    const float force =
        min(lag / (Forecast(engine_, body).mobility(arm, way) * dt_), options_.push_force);
    if (force > 0) {
      wake(tables_, body);
      add_load(tables_, body, way * force, cross(arm, way * force));
    }
  }

  void set_body_velocity(const Vec3& shift) {
    const Vec3 spin = up_ * (orders_.turn + dot(carry_.turn, up_) / dt_);
    if (shift == Vec3{} && spin == Vec3{} && tables_.motions[body_].awake == 0) {
      return;
    }
    Motion& motion = tables_.motions.edit(body_);
    set_velocity(motion, tables_.bodies[body_], engine_.settings(), to_position(shift * (1 / dt_)),
                 to_position(spin));
    motion.awake = moves(motion) ? 1 : 0;
  }

  Controllers& controllers_;
  Engine& engine_;
  Tables& tables_;
  Surroundings& around_;
  Slot row_;
  Slot body_;
  float dt_;
  CharacterOptions options_;
  CharacterOrders orders_;
  CharacterMotion state_;
  Position origin_;
  Vec3 up_;
  Vec3 gravity_;
  Move carry_;
  Vec3 wish_;
};

}  // namespace

void step_characters(Controllers& controllers, World& world) {
  for (const Slot row : controllers.in_order(controllers.characters)) {
    const CharacterOrders orders = take_input(controllers.character_orders, row);
    const Slot body = controllers.engine.find(body_of(controllers.characters, row));
    if (acts_as(controllers.engine.tables.bodies[body], BodyType::Kinematic)) {
      CharacterStep(controllers, row, body, orders).run(world);
    }
  }
}

}  // namespace retick::detail
