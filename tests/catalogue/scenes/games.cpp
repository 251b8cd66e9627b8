// Scenes whose scripts read the world and keep state in it, as a game's rules do.
#include <array>

#include "sim/math/trig.hpp"
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

/// Crates wear out under the impulses that their contacts report.
Scene components() {
  Scene scene("components", 120);
  constexpr ComponentId kWear{0};
  constexpr ComponentId kGraves{1};
  scene.def.components = {{"wear", {{"impulse", FieldType::F32}}, ComponentScope::Body},
                          {"graves", {{"position", FieldType::F64, 3}}}};
  scene.add(ground());
  const std::vector<BodyId> stack = add_stack(scene, {}, 4);
  scene.add(ball({-6, 0.5, 0.1}, {9, 0, 0}));
  for (const BodyId id : stack) {
    scene.each_tick([id](World& world) -> Status {
      if (!world.contains(id)) {
        return {};
      }
      std::vector<Contact> contacts;
      RETICK_TRY(world.contacts(id, contacts));
      float wear = world.get<float>(kWear, id.value).value_or(0);
      for (const Contact& contact : contacts) {
        wear += contact.impulse;
      }
      if (wear < 3500) {
        return world.set(kWear, id.value, wear);
      }
      RETICK_TRY(world.set(kGraves, world.tick(), world.body(id)->position));
      return world.destroy_body(id);
    });
  }
  scene.at(110, [](World& world) -> Status {
    std::vector<std::uint64_t> keys;
    RETICK_TRY(world.component_keys(kGraves, keys));
    return world.remove_component(kGraves, keys.empty() ? 0 : keys.front());
  });
  return scene;
}

Scene random_streams() {
  Scene scene("random_streams", 80);
  scene.def.seed = 0xFEEDFACECAFEBEEF;
  scene.add(ground());
  for (const Spawner by : {Spawner::World, Spawner{12}, Spawner{65'534}}) {
    const BodyId body = scene.add(crate({2.0 * static_cast<double>(scene.props().size()), 0.5, 0}));
    scene.each_tick([=](World& world) {
      if (world.random_bits(by) % 8 != 0) {
        return Status{};
      }
      return world.apply_impulse(body, {400 * world.random(by) - 200, 200 * world.random(by), 0});
    });
  }
  return scene;
}

/// A hovercraft rides on one ray, and a turret kicks whatever its own ray finds.
Scene steered_by_rays() {
  Scene scene("steered_by_rays", 120);
  scene.add(ground());
  scene.add(slab({3, 0, 0}, {0.5F, 0.3F, 2}));
  const BodyId craft = scene.add(crate({0, 1.5, 0}, {3, 0, 0}));
  add_stack(scene, {5, 0, 10}, 2);
  scene.add(ball({0, 0.5, 14}));
  scene.add({.position = {-4, 1, 10}, .shape = Capsule{}});
  scene.each_tick([craft](World& world) -> Status {
    const Result<BodyState> state = world.body(craft);
    RETICK_TRY(state);
    const std::optional<QueryHit> hit = *world.cast_ray({.origin = state->position,
                                                         .direction = {0, -1, 0},
                                                         .max_distance = 2,
                                                         .filter = {.ignore = craft}});
    return hit ? world.apply_force(craft, hit->normal * (2000 * (2 - hit->distance))) : Status{};
  });
  scene.each_tick([](World& world) {
    const float angle = 0.11F * static_cast<float>(world.tick());
    const Vec3 aim{cos(angle), 0, sin(angle)};
    const std::optional<QueryHit> hit =
        *world.cast_ray({.origin = {0, 0.7, 10}, .direction = aim, .max_distance = 8});
    return hit ? world.apply_impulse_at(hit->shape.body, hit->normal * -150, hit->point) : Status{};
  });
  return scene;
}

void add_bowl(Scene& scene) {
  constexpr int kSides = 8;
  constexpr float kTilt = 0.45F;
  scene.add(ground());
  for (int side = 0; side < kSides; ++side) {
    const float half_turn = 3.14159265F * static_cast<float>(side) / kSides;
    const Quat facing{0, sin(half_turn), 0, cos(half_turn)};
    BodyDef wall = slab(to_position(rotate(facing, {11, 6, 0})), {12, 0.5F, 10});
    wall.rotation = facing * Quat{0, 0, sin(kTilt), cos(kTilt)};
    scene.add(wall);
  }
}

/// A hundred spinning bodies in a bowl, and a character who steers through them by angle.
Scene bowl() {
  Scene scene("bowl", 100);
  constexpr ComponentId kHeading{0};
  scene.def.components = {{"heading", {{"angle", FieldType::F32}}}};
  add_bowl(scene);
  Dice dice(4);
  const std::array<Geometry, 3> shapes{Sphere{0.4F}, Capsule{0.25F, 0.3F}, Box{{0.4F, 0.3F, 0.2F}}};
  std::vector<BodyId> ids;
  for (int layer = 0; layer < 4; ++layer) {
    for (int i = 0; i < 5; ++i) {
      for (int k = 0; k < 5; ++k) {
        ids.push_back(scene.add({.position = {1.6 * (i - 2), 2 + 1.2 * layer, 1.6 * (k - 2)},
                                 .rotation = dice.rotation(),
                                 .angular_velocity = dice.vector(10),
                                 .shape = dice.pick(shapes),
                                 .material = {.density = 200, .restitution = 0.2F}}));
      }
    }
  }
  const BodyId character = scene.add({.position = {0, 0.7, 0}, .shape = Sphere{0.7F}});
  scene.each_tick([=](World& world) -> Status {
    const float turned = world.get<float>(kHeading, 0).value_or(0) + 0.2F * world.random() - 0.09F;
    const Vec3 ahead{cos(turned), 0, sin(turned)};
    RETICK_TRY(world.set(kHeading, 0, atan2(ahead.z, ahead.x)));
    RETICK_TRY(world.apply_force(character, ahead * 9000));
    return world.apply_angular_impulse(ids[world.tick() % ids.size()], ahead * 10);
  });
  return scene;
}

/// Keeps a body awake by a push that does not depend on the world.
void fidget(Scene& scene, BodyId body) {
  scene.each_tick([body](World& world) {
    const bool due = (world.tick() + body.serial()) % 16 == 0;
    return due ? world.apply_angular_impulse(body, {0, 8, 0}) : Status{};
  });
}

void add_shuttle(Scene& scene, const Position& site, const Vec3& velocity) {
  const BodyId id = scene.add(platform(site + Position{0, 0.3, 0}, {0.9F, 0.2F, 0.9F}, {}));
  add_stack(scene, site + Position{0, 0.5, 0}, 1);
  scene.each_tick([=](World& world) {
    // It rests for long enough that its rider sleeps.
    constexpr std::array<float, 6> kLegs{1, -1, 0, 0, 0, 0};
    const Tick phase = world.tick() + 15 * id.serial();
    return phase % 15 == 0 ? world.set_velocity(id, velocity * kLegs.at(phase / 15 % 6), {})
                           : Status{};
  });
}

/// The scene for local rollback: many islands, each a short throw from its neighbours.
Scene yard() {
  Scene scene("yard", 100);
  scene.def.settings.sleep_delay = 0.3F;
  scene.add(ground());
  for (int cell = 0; cell < 42; ++cell) {
    const int row = cell / 6;
    const Position site{3.0 * (cell % 6), 0, 3.0 * row};
    switch (cell % 7) {
      case 0:
        add_stack(scene, site, 2);
        break;
      case 1:
        add_shuttle(scene, site, row % 2 == 0 ? Vec3{0, 1.5F, 0} : Vec3{2, 0, 0});
        break;
      case 2:
        scene.add(slab(site + Position{0, 0.5, 0}, {0.8F, 0.1F, 0.8F}));
        if (const BodyId top = add_stack(scene, site + Position{0, 0.6, 0}, 2)[1]; row % 2 == 0) {
          fidget(scene, top);
        }
        break;
      case 3:
        scene.add(platform(site + Position{0, 0.2, 0}, {0.9F, 0.2F, 0.9F}, {}, {0, 1, 0}));
        add_stack(scene, site + Position{0.2, 0.4, 0}, 1);
        break;
      case 4:
        scene.add({.position = site + Position{0, 0.8 + 0.1 * row, 0},
                   .shape = Sphere{},
                   .material = {.density = 200, .restitution = 1}});
        break;
      default:
        fidget(scene, add_stack(scene, site, 1 + cell % 3).back());
    }
  }
  return scene;
}

}  // namespace

std::vector<Scene> game_scenes() {
  return {components(), random_streams(), steered_by_rays(), bowl(), yard()};
}

}  // namespace retick::catalogue
