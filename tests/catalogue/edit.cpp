// Every kind of edit. A new way to write to a World adds a function and a row of kKinds.
#include "tests/catalogue/edit.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "sim/controllers/air.hpp"
#include "sim/controllers/vehicle.hpp"
#include "tests/catalogue/joint_edits.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

constexpr std::array kSpawners{Spawner{20}, Spawner{21}};
const std::array<Geometry, 3> kShapes{Sphere{0.4F}, Capsule{0.3F, 0.9F}, Box{}};

/// What an edit has to work with.
struct Target {
  World& world;
  BodyId id;
  BodyState state;
  Position site;
  ComponentId mark;  ///< Scoped to a body; the next component is free.
  Dice dice;

  /// From one that changes only the last bits to one that carries a body to its neighbours.
  Vec3 kick() {
    const float speed = dice.pick(std::array{1e-4F, 0.3F, 4.0F, 14.0F});
    return scale(dice.vector(speed), {1, 0.3F, 1});
  }
  [[nodiscard]] float mass() const { return world.mass(id)->mass; }
  /// Somewhere that touches whatever is at `centre`, or nearly.
  Position beside(const Position& centre) {
    const Vec3 side =
        dice.pick(std::array<Vec3, 4>{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {-1, 0, 0}}});
    return centre + to_position(side * dice.real(0.85F, 1.15F));
  }
};

Status impulse(Target& t) { return t.world.apply_impulse(t.id, t.kick() * t.mass()); }

Status force(Target& t) {
  const Position point = t.beside(t.state.position);
  return t.world.apply_force_at(t.id, t.kick() * (20 * t.mass()), point);
}

Status velocity(Target& t) {
  if (t.state.type == BodyType::Static) {
    return {};
  }
  return t.dice.one_in(3) ? t.world.set_velocity(t.id, {}, {})
                          : t.world.set_velocity(t.id, t.kick() * 0.5F, {0, 1, 0});
}

Status damping(Target& t) { return t.world.set_damping(t.id, t.dice.real(0, 5), 1); }

Status nudge(Target& t) {
  return t.world.set_pose(t.id, t.state.position + to_position(t.kick() * 0.05F), t.state.rotation);
}

Status teleport(Target& t) {
  const Position neighbour =
      t.site + t.dice.pick(std::array<Position, 3>{{{3, 0, 0}, {0, 0, 3}, {}}});
  return t.world.set_pose(t.id, t.beside(neighbour), {});
}

/// Makes a body the same in two runs that had parted, while its contacts still differ.
Status reset(Target& t) {
  RETICK_TRY(t.world.set_pose(t.id, t.site, {}));
  return t.state.type == BodyType::Static ? Status{} : t.world.set_velocity(t.id, {}, {});
}

/// Gives a character or a vehicle other input, and any other body a sail or a wind.
Status control(Target& t) {
  if (character_state(t.world, t.id)) {
    return move_character(t.world, t.id,
                          {.velocity = t.kick(), .launch = t.kick(), .crouch = t.dice.one_in(2)});
  }
  if (vehicle_state(t.world, t.id)) {
    return drive_vehicle(t.world, t.id, {t.dice.real(-1, 1), t.dice.real(-1, 1)});
  }
  return t.dice.one_in(3) ? set_air(t.world, {.wind = t.kick()})
                          : set_sail(t.world, t.id, static_cast<float>(t.dice.below(3)));
}

/// A write that may change nothing at all.
Status rewrite(Target& t) { return t.world.set_pose(t.id, t.state.position, t.state.rotation); }

Status throw_ball(Target& t) {
  const Vec3 from = t.dice.vector(0.5F) + Vec3{0.9F, 0.9F, 0.9F};
  return status_of(t.world.create_body({.position = t.site + to_position(from),
                                        .velocity = from * -t.dice.real(3, 12),
                                        .shape = Sphere{0.25F},
                                        .material = {.restitution = 0.5F},
                                        .by = t.dice.pick(kSpawners)}));
}

Status spawn(Target& t) {
  const BodyType type =
      t.dice.pick(std::array{BodyType::Static, BodyType::Kinematic, BodyType::Dynamic});
  const bool moving = type != BodyType::Static && t.dice.one_in(2);
  return status_of(t.world.create_body({.type = type,
                                        .position = t.beside(t.site),
                                        .velocity = moving ? t.kick() * 0.5F : Vec3{},
                                        .shape = t.dice.pick(kShapes),
                                        .material = {.density = 100},
                                        .awake = moving || t.dice.one_in(2),
                                        .by = t.dice.pick(kSpawners)}));
}

Status destroy(Target& t) { return t.world.destroy_body(t.id); }

Status add_shape(Target& t) {
  return status_of(t.world.add_shape(t.id, {.shape = t.dice.pick(kShapes),
                                            .material = {.density = 100},
                                            .position = t.dice.vector(0.8F),
                                            .rotation = t.dice.rotation()}));
}

Status remove_shape(Target& t) {
  std::vector<ShapeId> shapes;
  RETICK_TRY(t.world.shapes(t.id, shapes));
  return shapes.empty() ? Status{} : t.world.remove_shape(t.dice.pick(shapes));
}

/// Two runs that draw other frictions differ in a shape's record and in nothing else.
Status resurface(Target& t) {
  std::vector<ShapeId> shapes;
  RETICK_TRY(t.world.shapes(t.id, shapes));
  if (shapes.empty()) {
    return {};
  }
  ShapeDef def = *t.world.shape(shapes[0]);
  def.material.friction = t.dice.real(0, 1);
  RETICK_TRY(t.world.remove_shape(shapes[0]));
  return status_of(t.world.add_shape(t.id, def));
}

Status sleep(Target& t) {
  return t.state.type == BodyType::Static ? Status{} : t.world.set_awake(t.id, false);
}

Status wake(Target& t) {
  return t.state.type == BodyType::Static ? Status{} : t.world.set_awake(t.id, true);
}

Status settings(Target& t) {
  Settings changed = t.world.settings();
  switch (t.dice.below(5)) {
    case 0:
      changed.gravity.y = t.dice.real(-12, -8);
      break;
    case 1:
      changed.substeps = t.dice.between(2, 5);
      break;
    case 2:
      changed.sleep = !changed.sleep;
      break;
    case 3:
      changed.sleep_delay = t.dice.real(0.05F, 0.4F);
      break;
    default:
      changed.contact_hertz = t.dice.real(20, 45);
  }
  return t.world.set_settings(changed);
}

Status component(Target& t) {
  const auto id = static_cast<ComponentId>(static_cast<std::uint32_t>(t.mark) + t.dice.below(2));
  return t.world.component(id, t.id.value) && t.dice.one_in(2)
             ? t.world.remove_component(id, t.id.value)
             : t.world.set(id, t.id.value, t.state.position.y + t.world.random(kSpawners[0]));
}

bool is_surface(const Geometry& shape) {
  return std::holds_alternative<Mesh>(shape) || std::holds_alternative<HeightField>(shape);
}

/// A block that no other body has, so that snapshots and history must look after it.
Status build(Target& t) {
  const Landscape land(2, 1, t.dice.real(0, 0.4F));
  BodyDef def =
      land.body(t.dice.one_in(2) ? Geometry{land.mesh()} : land.field(), t.beside(t.site));
  def.materials = {{.friction = t.dice.real(0, 1)}};
  if (t.dice.one_in(2)) {
    def = {.position = t.beside(t.site), .shape = any_convex(t.dice.below(50))};
  }
  def.by = t.dice.pick(kSpawners);
  return status_of(t.world.create_body(def));
}

Status shoot(Target& t) {
  const Vec3 from = t.dice.vector(2) + Vec3{0, 2.5F, 0};
  return status_of(
      t.world.create_body({.position = t.site + to_position(from),
                           .velocity = from * -t.dice.real(10, 40),
                           .shape = any_convex(t.dice.below(50), 0.1F),
                           .report = {true, true},
                           .options = {.continuous = static_cast<Continuous>(t.dice.between(1, 2))},
                           .by = t.dice.pick(kSpawners)}));
}

Status explode(Target& t) { return t.world.explode({t.beside(t.site), 3, 0, t.dice.real(-2, 6)}); }

Status add_sensor(Target& t) {
  return status_of(t.world.add_shape(
      t.id, {.shape = Sphere{t.dice.real(0.5F, 3)}, .position = t.dice.vector(1), .sensor = true}));
}

Status change_shape(Target& t) {
  std::vector<ShapeId> shapes;
  RETICK_TRY(t.world.shapes(t.id, shapes));
  if (shapes.empty()) {
    return {};
  }
  const ShapeId id = t.dice.pick(shapes);
  ShapeDef def = *t.world.shape(id);
  switch (t.dice.below(8)) {
    case 0:
      return t.world.move_shape(id, def.position + t.kick() * 0.05F, def.rotation);
    case 1:
      return t.world.set_filter(
          id, {t.dice.between(1, 3), t.dice.below(4), static_cast<int>(t.dice.below(3)) - 1});
    case 2:
      def.sensor = !def.sensor && !is_surface(def.shape);
      break;
    case 3:
      def.crush = {t.dice.real(0, 3000), t.dice.one_in(2)};
      break;
    case 4:
      def.material.surface_velocity = t.kick() * 0.2F;
      def.material.rolling_resistance = t.dice.real(0, 0.3F);
      break;
    case 5:
      def = {.shape = any_convex(t.dice.below(50), 0.7F), .material = def.material};
      break;
    default:
      def.report = {!def.report.contacts, t.dice.one_in(2)};
  }
  return t.world.set_shape(id, def);
}

Status options(Target& t) {
  BodyOptions changed = *t.world.options(t.id);
  switch (t.dice.below(6)) {
    case 0:
      changed.gravity_scale = t.dice.real(-0.5F, 2);
      break;
    case 1:
      changed.locks = {t.dice.one_in(3), t.dice.one_in(3), t.dice.one_in(3),
                       t.dice.one_in(3), t.dice.one_in(3), t.dice.one_in(3)};
      break;
    case 2:
      changed.continuous = static_cast<Continuous>(t.dice.below(3));
      break;
    case 3:
      changed.always_awake = !changed.always_awake;
      break;
    case 4:
      changed.parked = !changed.parked;
      break;
    default:
      changed.report_motion = !changed.report_motion;
  }
  return t.world.set_options(t.id, changed);
}

Status mass(Target& t) {
  return t.world.set_mass(t.id, t.dice.one_in(3)
                                    ? MassOverride{}
                                    : MassOverride{t.dice.real(20, 300), t.dice.vector(0.3F)});
}

Status type(Target& t) {
  std::vector<ShapeId> shapes;
  RETICK_TRY(t.world.shapes(t.id, shapes));
  const bool solid = std::ranges::none_of(
      shapes, [&](const ShapeId& id) { return is_surface(t.world.shape(id)->shape); });
  return t.world.set_type(t.id, static_cast<BodyType>(t.dice.below(solid ? 3 : 2)));
}

Status target(Target& t) {
  return t.state.type == BodyType::Kinematic
             ? t.world.move_to(t.id, t.state.position + to_position(t.kick() * 0.1F),
                               t.state.rotation)
             : Status{};
}

Status join(Target& t) {
  const Spawner by = t.dice.pick(kSpawners);
  return make_joint(t.world, t.id, by, t.dice);
}

template <Status (*kEdit)(World&, BodyId, Dice&)>
Status on_joint(Target& t) {
  return kEdit(t.world, t.id, t.dice);
}

Status substeps(Target& t) {
  BodyOptions options = *t.world.options(t.id);
  options.substeps = t.dice.below(9);
  return t.world.set_options(t.id, options);
}

struct Kind {
  std::string_view name;
  Status (*apply)(Target&);
  std::uint32_t weight;
};

constexpr std::array<Kind, 33> kKinds{{
    {"impulse", impulse, 8},
    {"force", force, 2},
    {"velocity", velocity, 4},
    {"damping", damping, 1},
    {"nudge", nudge, 4},
    {"teleport", teleport, 3},
    {"reset", reset, 3},
    {"rewrite", rewrite, 1},
    {"control", control, 4},
    {"build", build, 2},
    {"shoot", shoot, 3},
    {"explode", explode, 1},
    {"add sensor", add_sensor, 2},
    {"change shape", change_shape, 6},
    {"options", options, 5},
    {"mass", mass, 1},
    {"type", type, 2},
    {"target", target, 2},
    {"throw", throw_ball, 6},
    {"spawn", spawn, 5},
    {"destroy", destroy, 3},
    {"add shape", add_shape, 2},
    {"remove shape", remove_shape, 1},
    {"resurface", resurface, 4},
    {"sleep", sleep, 3},
    {"wake", wake, 2},
    {"settings", settings, 2},
    {"component", component, 2},
    {"join", join, 6},
    {"change joint", on_joint<change_joint>, 3},
    {"weaken joint", on_joint<weaken_joint>, 3},
    {"remove joint", on_joint<remove_joint>, 3},
    {"substeps", substeps, 1},
}};

std::uint64_t draw_kind(Dice& dice) {
  constexpr std::uint32_t kHeaviest = 8;
  for (;;) {
    const std::uint32_t kind = dice.below(kKinds.size());
    if (dice.below(kHeaviest) < kKinds.at(kind).weight) {
      return kind;
    }
  }
}

}  // namespace

Scene editable(Scene scene) {
  const Layout layout{{"value", FieldType::F64}};
  scene.def.components.push_back({"mark", layout, ComponentScope::Body});
  scene.def.components.push_back({"note", layout, ComponentScope::Free});
  return scene;
}

Edit draw_edit(std::span<const Prop> props, const Position& near, Dice& dice) {
  const auto distance = [&](const Prop* prop) { return length_squared(prop->def.position - near); };
  const Prop* prop = &dice.pick(props);
  for (std::uint32_t tries = dice.below(props.size() / 2 + 1); tries > 0; --tries) {
    const Prop* other = &dice.pick(props);
    prop = distance(other) < distance(prop) ? other : prop;
  }
  Edit edit{draw_kind(dice), prop->id, prop->def.position, dice.bits()};
  if (dice.one_in(8)) {
    const Spawner spawner = dice.pick(kSpawners);
    edit.body = BodyId::make(spawner, dice.between(1, 4));
  }
  return edit;
}

void apply(const Edit& edit, const Scene& scene, World& world) {
  if (world.contains(edit.body)) {
    Target target{.world = world,
                  .id = edit.body,
                  .state = *world.body(edit.body),
                  .site = edit.site,
                  .mark = static_cast<ComponentId>(scene.def.components.size() - 2),
                  .dice = Dice(edit.seed)};
    kKinds.at(edit.kind).apply(target).expect();
  }
}

std::string describe(const Edit& edit) {
  return std::string(kKinds.at(edit.kind).name) + " " +
         std::to_string(static_cast<unsigned>(edit.body.spawner())) + ":" +
         std::to_string(edit.body.serial());
}

}  // namespace retick::catalogue
