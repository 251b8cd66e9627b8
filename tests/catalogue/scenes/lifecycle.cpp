// Scenes in which bodies and shapes come, go, sleep and wake.
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

Script spawn(const BodyDef& def) {
  return [def](World& world) { return status_of(world.create_body(def)); };
}

Script destroy(BodyId body) {
  return [body](World& world) { return world.destroy_body(body); };
}

Script move_to(BodyId body, const Position& position, const Quat& rotation = {}) {
  return [=](World& world) { return world.set_pose(body, position, rotation); };
}

Script set_awake(BodyId body, bool awake) {
  return [=](World& world) { return world.set_awake(body, awake); };
}

Scene sleep_and_wake() {
  Scene scene("sleep_and_wake", 180);
  scene.add(ground());
  add_stack(scene, {}, 3);
  add_stack(scene, {1.3, 0, 0}, 2);
  const std::vector<BodyId> stack = add_stack(scene, {0, 0, 6}, 3);
  for (const double y : {0.5, 1.5, 4.0}) {
    BodyDef born_asleep = crate({0, y, 12});
    born_asleep.awake = false;
    scene.add(born_asleep);
  }
  const BodyId frozen = scene.add(ball({8, 6, 0}));
  scene.at(5, set_awake(stack[1], false));
  scene.at(20, set_awake(frozen, false));
  scene.at(70, set_awake(frozen, true));
  scene.at(75, set_awake(stack[0], true));
  scene.at(80, spawn(ball({-3, 0.5, 0}, {6, 0, 0})));
  scene.at(90, spawn(ball({0.1, 5.5, 12})));
  return scene;
}

Scene static_bodies_change() {
  Scene scene("static_bodies_change", 140);
  const BodyId floor = scene.add(ground());
  const BodyId shelf = scene.add(slab({0, 2, 0}, {1, 0.2F, 1}));
  const BodyId ledge = scene.add(slab({6, 1, 0}, {1, 0.2F, 1}));
  const BodyId wall = scene.add(slab({20, 1, 0}, {0.2F, 1, 2}));
  add_stack(scene, {0, 2.2, 0}, 2);
  add_stack(scene, {6, 1.2, 0}, 2);
  add_stack(scene, {12, 0, 0}, 2);
  add_stack(scene, {0, 0, 8}, 1);
  scene.at(55, destroy(shelf));
  scene.at(60, move_to(ledge, {6, 0.8, 0}, {0, 0, 0.2F, 1}));
  scene.at(65, move_to(wall, {12.6, 1, 0}));
  scene.at(70, spawn(slab({0.9, 0.5, 8}, {0.5F, 0.5F, 0.5F})));
  scene.at(75, spawn(platform({-2, 0.5, 8}, {0.3F, 0.3F, 1}, {3, 0, 0})));
  scene.at(110, destroy(BodyId::make(Spawner::World, 2)));
  scene.at(125, destroy(floor));
  return scene;
}

/// A body is born every third tick and the oldest dies, so memory slots are used again and again.
Scene fountain() {
  Scene scene("fountain", 120);
  scene.add(ground());
  const std::vector<BodyId> stack = add_stack(scene, {1, 0, 0}, 3);
  scene.each_tick([](World& world) -> Status {
    if (world.tick() % 3 != 0) {
      return {};
    }
    const Position spout{-1, 1 + 1.1 * (world.tick() / 3 % 3), 0};
    const Vec3 jet{3 * world.random(), -2, 4 * world.random() - 2};
    const BodyId id =
        *world.create_body(world.tick() % 2 == 0 ? ball(spout, jet) : crate(spout, jet));
    return id.serial() > 12 ? world.destroy_body({id.value - 12}) : Status{};
  });
  scene.at(30, [](World& world) {
    return world.destroy_body(*world.create_body({.shape = Box{}, .by = Spawner{10}}));
  });
  scene.at(40, destroy(stack[0]));
  scene.at(60, move_to(stack[2], {-1, 0.5, 0}, {1, 2, 3, 4}));
  return scene;
}

Scene shapes_change() {
  Scene scene("shapes_change", 150);
  const BodyId floor = scene.add(ground());
  const std::vector<BodyId> stack = add_stack(scene, {}, 3);
  const BodyId bare = scene.add({.position = {5, 3, 0}, .angular_velocity = {1, 0, 2}});
  add_stack(scene, {-5, 0, 0}, 1);
  const auto add = [&scene](Tick tick, BodyId body, const ShapeDef& def) {
    scene.at(tick, [=](World& world) { return status_of(world.add_shape(body, def)); });
  };
  const auto remove = [&scene](Tick tick, const ShapeId& shape) {
    scene.at(tick, [=](World& world) { return world.remove_shape(shape); });
  };
  add(15, bare, {.shape = Capsule{}, .position = {0.5F, 0, 0}});
  add(60, stack[1], {.shape = Sphere{0.4F}, .position = {0.9F, 0, 0}});
  add(65, floor, {.shape = Sphere{}, .position = {-5.3F, 0.7F, 0}});
  remove(80, {stack[1], 0});
  add(90, stack[1], {.shape = Box{{0.2F, 0.2F, 0.6F}}});
  remove(110, {floor, 1});
  remove(130, {bare, 0});
  return scene;
}

}  // namespace

std::vector<Scene> lifecycle_scenes() {
  return {sleep_and_wake(), static_bodies_change(), fountain(), shapes_change()};
}

}  // namespace retick::catalogue
