// World: the public face of the simulation.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"
#include "sim/world/defs.hpp"

namespace retick {

namespace detail {
struct Engine;
}

/// A rigid-body world that gives the same bits on every platform.
///
/// A call that returns an error has changed nothing. Lists come in id order and replace the
/// contents of the vector that they are given. A World belongs to one thread at a time, for const
/// calls too, because they bring caches up to date.
class World {
 public:
  /// Also refuses a thread whose rounding mode or flush-to-zero flags would change results.
  static Result<World> create(const WorldDef& def = {});

  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  // ---- Stepping

  /// Advances one tick. After a rewind, it solves only the islands that differ from the earlier
  /// run of that tick and copies the rest; the result is that of a full step, bit for bit.
  void step();
  Status step(const StepOptions& options);
  [[nodiscard]] Tick tick() const;

  [[nodiscard]] Settings settings() const;
  /// Wakes every body if gravity changes or sleep is turned off.
  Status set_settings(const Settings& settings);

  // ---- Bodies. Every write wakes the body; moving or destroying one also wakes what it touches.

  Result<BodyId> create_body(const BodyDef& def);
  Status destroy_body(BodyId body);
  [[nodiscard]] bool contains(BodyId body) const;
  Result<BodyState> body(BodyId body) const;
  Result<BodyMass> mass(BodyId body) const;
  /// Replaces any earlier override, and holds as shapes come and go.
  Status set_mass(BodyId body, const MassOverride& mass);
  /// A body with a mesh or a height field cannot be dynamic.
  Status set_type(BodyId body, BodyType type);
  Result<BodyOptions> options(BodyId body) const;
  Status set_options(BodyId body, const BodyOptions& options);

  Status set_pose(BodyId body, const Position& position, const Quat& rotation);
  /// Refused for a static body.
  Status set_velocity(BodyId body, const Vec3& velocity, const Vec3& angular_velocity);
  /// Gives a kinematic body the velocity that takes it to this pose in the next step, carrying what
  /// stands on it. It stops there unless it is given another target or a velocity.
  Status move_to(BodyId body, const Position& position, const Quat& rotation);
  Status set_damping(BodyId body, float linear, float angular);
  /// A body put to sleep stops, and wakes again in the next step if its island is awake.
  Status set_awake(BodyId body, bool awake);

  // Impulses and forces act on dynamic bodies and leave others as they are. Forces and torques
  // add up, act throughout the next step and are then cleared.
  Status apply_impulse(BodyId body, const Vec3& impulse);
  Status apply_impulse_at(BodyId body, const Vec3& impulse, const Position& point);
  Status apply_angular_impulse(BodyId body, const Vec3& impulse);
  Status apply_force(BodyId body, const Vec3& force);
  Status apply_force_at(BodyId body, const Vec3& force, const Position& point);
  Status apply_torque(BodyId body, const Vec3& torque);
  Status explode(const Explosion& explosion);

  /// Adds a shape and works out the body's mass again.
  Result<ShapeId> add_shape(BodyId body, const ShapeDef& def);
  Status remove_shape(ShapeId shape);
  Result<ShapeDef> shape(ShapeId shape) const;
  /// Changes a shape and keeps its id. To change one thing, start from shape().
  Status set_shape(ShapeId shape, const ShapeDef& def);
  Status move_shape(ShapeId shape, const Vec3& position, const Quat& rotation);
  Status set_filter(ShapeId shape, const Filter& filter);

  // ---- Joints. Every change wakes the two bodies, and destroying a body destroys its joints. A
  // joint rests while neither body is dynamic or either is parked.

  Result<JointId> create_joint(const JointDef& def);
  Status destroy_joint(JointId joint);
  [[nodiscard]] bool contains(JointId joint) const;
  Result<JointDef> joint(JointId joint) const;
  Result<JointState> joint_state(JointId joint) const;
  /// Changes a joint and keeps its id, its type and its bodies. To change one thing, start from
  /// joint().
  Status set_joint(JointId joint, const JointDef& def);

  // For use every tick: one that changes nothing wakes nothing.

  /// Of a revolute, prismatic, distance or wheel joint.
  Status set_motor(JointId joint, const Motor& motor);
  /// The same four; a wheel's is its suspension.
  Status set_spring(JointId joint, const Spring& spring);
  /// Of a wheel joint.
  Status set_steering(JointId joint, float angle);
  /// Of a spherical joint.
  Status set_drive(JointId joint, const OrientationDrive& drive);

  [[nodiscard]] std::uint32_t joint_count() const;
  void joints(std::vector<JointId>& out) const;
  Status joints(BodyId body, std::vector<JointId>& out) const;

  // ---- Events

  /// What the last step reported, by type and then by ids. Events are records: they are hashed,
  /// stored and rolled back.
  void events(std::vector<WorldEvent>& out) const;

  // ---- Queries

  [[nodiscard]] std::uint32_t body_count() const;
  void bodies(std::vector<BodyId>& out) const;
  /// Awake dynamic bodies and moving kinematic ones.
  void awake_bodies(std::vector<BodyId>& out) const;
  Status shapes(BodyId body, std::vector<ShapeId>& out) const;
  /// As the last step found them.
  Status contacts(BodyId body, std::vector<Contact>& out) const;

  // ---- Spatial queries. A shape gives one hit at most. Hits go by distance, and then by id.

  Result<std::optional<QueryHit>> cast_ray(const Ray& ray) const;
  /// Whether cast_ray would hit, which is quicker to tell.
  Result<bool> cast_ray_any(const Ray& ray) const;
  Status cast_ray_all(const Ray& ray, std::vector<QueryHit>& out) const;
  /// cast_ray for each ray. A miss has the zero id, at the ray's max_distance.
  Status cast_rays(std::span<const Ray> rays, std::vector<QueryHit>& out) const;
  Result<std::optional<QueryHit>> cast_shape(const ShapeCast& cast) const;
  Status cast_shape_all(const ShapeCast& cast, std::vector<QueryHit>& out) const;
  /// In id order.
  Status overlap(const Overlap& query, std::vector<ShapeId>& out) const;
  Result<std::optional<QueryHit>> closest_point(const PointQuery& query) const;
  /// The closest point of each shape in range.
  Status closest_points(const PointQuery& query, std::vector<QueryHit>& out) const;

  // ---- The game's own state

  /// Adds or replaces. `value` follows the component's layout; NaN and infinity are refused.
  Status set_component(ComponentId component, std::uint64_t key, ByteView value);
  /// Nothing if there is no such value. The view lasts until the world next changes.
  [[nodiscard]] std::optional<ByteView> component(ComponentId component, std::uint64_t key) const;
  Status remove_component(ComponentId component, std::uint64_t key);
  Status component_keys(ComponentId component, std::vector<std::uint64_t>& out) const;

  /// The same for a struct that has the layout's fields, in order and with no padding.
  template <class T>
  Status set(ComponentId id, std::uint64_t key, const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    return set_component(id, key, {reinterpret_cast<const std::uint8_t*>(&value), sizeof(T)});
  }

  template <class T>
  [[nodiscard]] std::optional<T> get(ComponentId id, std::uint64_t key) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::optional<ByteView> bytes = component(id, key);
    if (!bytes) {
      return std::nullopt;
    }
    RETICK_CHECK(bytes->size() == sizeof(T));
    T value;
    std::memcpy(&value, bytes->data(), sizeof(T));
    return value;
  }

  /// The next 32 bits of a spawner's random stream.
  std::uint32_t random_bits(Spawner by = Spawner::World);
  /// The same stream as a number in [0, 1).
  float random(Spawner by = Spawner::World);

  // ---- The whole state

  /// Covers every record, and costs what changed since the last call.
  [[nodiscard]] std::uint64_t hash() const;
  /// A portable snapshot.
  [[nodiscard]] Bytes save() const;
  /// Replaces the state and forgets history. The world must have the snapshot's components.
  Status load(ByteView snapshot);

  // ---- History, for a world made with WorldDef::history

  /// Goes back to just after the step that reached `tick`, undoing any writes since the last step.
  /// The ticks undone are kept as the earlier run that the next steps copy from.
  Status rewind(Tick tick);
  /// Repeats the next tick of the earlier run, writes and all, as a plain copy. Returns false and
  /// does nothing if there is none, if it was culled, or if anything differs from that run.
  bool redo();
  /// The earliest tick that rewind accepts.
  [[nodiscard]] Tick oldest_tick() const;
  /// The tick before the first step that a focus made skip a body, or tick() if there was none.
  /// Rewind to it and step with no focus to get the true state.
  [[nodiscard]] Tick exact_tick() const;
  /// Promises that rewind(tick) will work until the next call, even past the history's limits, and
  /// lets earlier ticks go. The caller keeps to the limits by stopping at history_full().
  Status hold_history(Tick tick);
  [[nodiscard]] bool history_full() const;
  [[nodiscard]] std::size_t history_bytes() const;
  /// Makes the present state, with any writes since the last step, the oldest tick.
  void forget_history();
  /// Forgets history, and keeps it within new limits from now on.
  void set_history(const HistoryLimits& limits);

  // ---- Measuring. None of this is state.

  [[nodiscard]] std::uint32_t lanes() const;
  [[nodiscard]] StepStats stats() const;
  /// The dynamic bodies that the last step solved rather than copied or left asleep.
  void solved_bodies(std::vector<BodyId>& out) const;
  /// Not owned; null to stop observing.
  void observe_stages(StageObserver* observer);

 private:
  friend struct WorldInternals;
  explicit World(std::unique_ptr<detail::Engine> engine);

  std::unique_ptr<detail::Engine> engine_;
};

/// Nothing if the two snapshots hold the same state. Needs no World and no game.
Result<std::optional<Difference>> diff_snapshots(ByteView left, ByteView right);

}  // namespace retick
