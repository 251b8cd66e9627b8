// Every kind of edit. A new way to write to a World adds a function and a row of kKinds.
#include "tests/catalogue/edit.hpp"

#include <array>
#include <string_view>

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

struct Kind {
  std::string_view name;
  Status (*apply)(Target&);
  std::uint32_t weight;
};

constexpr std::array<Kind, 18> kKinds{{
    {"impulse", impulse, 8},
    {"force", force, 2},
    {"velocity", velocity, 4},
    {"damping", damping, 1},
    {"nudge", nudge, 4},
    {"teleport", teleport, 3},
    {"reset", reset, 3},
    {"rewrite", rewrite, 1},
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
