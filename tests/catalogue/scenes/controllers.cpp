// Scenes of characters, vehicles, ragdolls and sails.
#include <array>

#include "sim/controllers/air.hpp"
#include "sim/controllers/ragdoll.hpp"
#include "sim/controllers/vehicle.hpp"
#include "sim/math/trig.hpp"
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

/// It runs along `velocity`, and jumps and crouches at set ticks. With none, it is left alone.
void add_character(Scene& scene, const Position& feet, const Vec3& velocity = {}) {
  const BodyId id = scene.add_made(feet, [feet](World& world, Spawner by) {
    return create_character(world, {.position = feet, .report = {.contacts = true}, .by = by});
  });
  if (velocity != Vec3{}) {
    scene.each_tick([=](World& world) {
      const Tick tick = world.tick();
      return move_character(
          world, id,
          {.velocity = velocity, .turn = 1, .jump = tick == 60, .crouch = tick / 20 == 2});
    });
  }
}

Scene characters() {
  Scene scene("characters", 110);
  scene.def.settings.sleep_delay = 0.2F;
  scene.add(ground());
  for (int i = 0; i < 4; ++i) {
    scene.add(slab({3 + 0.3 * i, 0.1 + 0.2 * i, 0}, {2, 0.1F, 1}));
  }
  add_character(scene, {0, 0, 0}, {3, 0, 0.2F});
  add_character(scene, {0, 0, 3}, {3, 0, 0});
  add_character(scene, {3, 0, 3.1}, {-2, 0, 0});
  add_character(scene, {0, 0, 6}, {2, 0, 0});
  scene.add({.position = {1.2, 0.4, 6.1}, .shape = Box{{0.4F, 0.4F, 0.4F}}, .mass = {.mass = 20}});
  BodyDef zone = slab({2, 1, 6}, {0.5F, 1, 1});
  zone.sensor = true;
  scene.add(zone);
  scene.add(platform({0, 0.3, 9}, {1.5F, 0.2F, 1.5F}, {0.5F, 0.2F, 0}, {0, 1, 0}));
  add_character(scene, {0.8, 0.5, 9});
  const BodyId stool = scene.add(crate({6, 0.5, 6}));
  add_character(scene, {6, 1.1, 6});
  add_character(scene, {6, 0, 9});
  scene.add(ball({12, 0.5, 9.1}, {-6, 0, 0}));
  const Landscape hills(10, 0.8F, 0.9F);
  scene.add(hills.body(hills.mesh(), {0, 0.1, -8}));
  add_character(scene, {-3, 1.1, -8}, {4, 0, 1});
  scene.at(80, [stool](World& world) { return world.destroy_body(stool); });
  return scene;
}

BodyId add_car(Scene& scene, const Position& position, const Vec3& velocity = {}) {
  return scene.add_made(position, [=](World& world, Spawner by) {
    return create_vehicle(world, {.position = position, .velocity = velocity, .by = by});
  });
}

Scene vehicles() {
  Scene scene("vehicles", 110);
  scene.def.settings.sleep_delay = 0.2F;
  scene.add(ground());
  const BodyId drifter = add_car(scene, {0, 0.64, 0}, {0, 0, -12});
  scene.each_tick([drifter](World& world) {
    const float handbrake = world.tick() / 30 == 1 ? 1 : 0;
    return drive_vehicle(world, drifter,
                         {.throttle = 1, .steering = -0.6F, .handbrake = handbrake});
  });
  // One runs over a plank into another that has fallen asleep.
  add_car(scene, {5, 0.64, 0}, {0, 0, -8});
  scene.add({.position = {5, 0.05, -4}, .shape = Box{{1.5F, 0.05F, 0.5F}}});
  add_car(scene, {5.5, 0.64, -12});
  const BodyId ferry = scene.add(platform({12, 0.3, 0}, {2, 0.2F, 3}, {}));
  add_car(scene, {12, 1.14, 0});
  scene.at(40, [ferry](World& world) -> Status {
    const Result<BodyState> state = world.body(ferry);
    RETICK_TRY(state);
    return state->type == BodyType::Static ? Status{}
                                           : world.set_velocity(ferry, {1, 0.3F, 0}, {0, 0.3F, 0});
  });
  const Landscape hills(12, 1.5F, 0.3F);
  scene.add(hills.body(hills.field(), {0, 0.1, 16}));
  const BodyId rover = add_car(scene, {0, 1.2, 20});
  scene.each_tick([rover](World& world) {
    return drive_vehicle(world, rover, {.throttle = 0.8F, .steering = 2 * world.random() - 1});
  });
  return scene;
}

Scene ragdolls() {
  Scene scene("ragdolls", 100);
  scene.add(ground());
  scene.add(slab({0, 0.3, -0.8}, {1, 0.3F, 0.3F}));
  scene.add(crate({1.2, 0.5, 0.6}));
  scene.add(ball({0, 1.2, 4}, {0, 2, -9}));
  for (const Tick tick : {0, 30}) {
    scene.at(tick, [tick](World& world) {
      return status_of(create_ragdoll(world, {.position = {0.02 * tick, 0.05 * tick, 0},
                                              .rotation = from_axis_angle({1, 2, 0}, 0.2F),
                                              .by = Spawner{30}}));
    });
  }
  return scene;
}

Scene sails() {
  Scene scene("sails", 100);
  scene.def.settings.sleep_delay = 0.2F;
  scene.add(ground());
  for (std::uint32_t i = 0; i < 6; ++i) {
    const BodyId id =
        scene.add({.position = {0, 0.5 + 0.3 * (i % 2), 2.0 * i},
                   .shape = any_convex(i),
                   .material = {.density = 10}},
                  {{.shape = Box{{0.01F, 0.4F, 0.4F}}, .position = {0, 0.02F, 0.1F}}});
    scene.at(i, [id](World& world) { return set_sail(world, id, 1.2F); });
    scene.at(80 + 5 * i, [id](World& world) { return set_sail(world, id, 0); });
  }
  scene.at(40, [](World& world) { return set_air(world, {.wind = {25, 0, 3}}); });
  scene.at(70, [](World& world) { return set_air(world, {}); });
  return scene;
}

}  // namespace

std::vector<Scene> controller_scenes() { return {characters(), vehicles(), ragdolls(), sails()}; }

}  // namespace retick::catalogue
