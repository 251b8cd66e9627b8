// Scenes about what moves a body: forces, impulses, damping, spin, platforms and settings.
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

Scene forces_and_impulses() {
  Scene scene("forces_and_impulses", 100);
  scene.add(ground());
  const BodyId pushed = scene.add(crate({0, 0.5, 0}));
  const BodyId twisted = scene.add(crate({3, 0.5, 0}));
  const BodyId kicked = scene.add(ball({0, 0.5, 5}));
  scene.each_tick([=](World& world) -> Status {
    if (world.tick() % 20 >= 12) {
      return {};
    }
    RETICK_TRY(world.apply_force(pushed, {900, 0, 0}));
    RETICK_TRY(world.apply_force_at(pushed, {0, 400, 0}, {0.3, 1, 0.3}));
    return world.apply_torque(twisted, {20, 400, 0});
  });
  scene.at(10, [=](World& world) { return world.apply_impulse(kicked, {0, 2000, -900}); });
  scene.at(30, [=](World& world) { return world.apply_angular_impulse(kicked, {90, 0, 300}); });
  scene.at(70,
           [=](World& world) { return world.apply_impulse_at(twisted, {0, 300, 0}, {3, 0, 1}); });
  return scene;
}

/// Strong damping takes speeds down through the subnormal numbers, which the state never holds.
Scene damping() {
  Scene scene("damping", 120);
  scene.def.settings = {.gravity = {}, .sleep = false};
  BodyId last;
  double z = 0;
  for (const float damping : {0.1F, 2.0F, 200.0F, 0.0F}) {
    z += 4;
    last = scene.add({.position = {0, 0, z},
                      .velocity = {3, -1, 0},
                      .angular_velocity = {-2, 5, 1},
                      .shape = Box{{0.2F, 0.5F, 0.8F}},
                      .linear_damping = damping,
                      .angular_damping = 2 * damping});
  }
  scene.at(40, [=](World& world) { return world.set_damping(last, 1, 0.5F); });
  return scene;
}

Scene gyroscopic_spin() {
  Scene scene("gyroscopic_spin", 120);
  scene.def.settings.gravity = {};
  const Box book{{0.1F, 0.4F, 0.7F}};
  scene.add({.angular_velocity = {0.05F, 15, 0}, .shape = book});
  scene.add({.position = {4, 0, 0}, .angular_velocity = {30, 40, 5}, .shape = Capsule{0.05F, 1}});
  scene.add({.position = {8, 0, 0}, .angular_velocity = {9, 0, 0.1F}, .shape = book},
            {{.shape = Sphere{0.2F}, .position = {0.6F, 0.3F, 0}}});
  return scene;
}

Scene speed_limits() {
  Scene scene("speed_limits", 60);
  scene.def.settings = {.max_speed = 12, .max_angular_speed = 9};
  scene.add(ground());
  const BodyId box = scene.add(crate({0, 3, 0}));
  scene.add(crate({4, -0.3, 0}));
  scene.add({.position = {8, 5, 0}, .velocity = {0, -11, 0}, .shape = Sphere{0.1F}});
  scene.at(5,
           [=](World& world) { return world.apply_impulse_at(box, {1e5F, -1e5F, 0}, {0, 3, 1}); });
  return scene;
}

Scene platforms() {
  Scene scene("platforms", 150);
  scene.add(ground());
  const BodyId lift = scene.add(platform({0, 0.2, 0}, {1.5F, 0.2F, 1.5F}, {}));
  add_stack(scene, {0, 0.4, 0}, 2);
  scene.add(platform({8, 0.2, 0}, {2, 0.2F, 2}, {}, {0, 2, 0}));
  scene.add(crate({9, 0.9, 0}));
  scene.add(ball({7.2, 0.9, 0}));
  const BodyId plough = scene.add(platform({-3, 0.6, 8}, {0.2F, 0.5F, 2}, {2, 0, 0}));
  add_stack(scene, {0, 0, 8}, 2);
  scene.at(60, [=](World& world) { return world.set_velocity(lift, {0, 1.5F, 0}, {}); });
  scene.at(80, [=](World& world) { return world.set_velocity(lift, {}, {}); });
  scene.at(100, [=](World& world) { return world.set_velocity(plough, {}, {}); });
  scene.at(135, [=](World& world) { return world.set_pose(lift, {0.5, 0.2, 0}, {}); });
  return scene;
}

Scene changing_settings() {
  Scene scene("changing_settings", 150);
  scene.add(ground());
  add_stack(scene, {}, 3);
  scene.add({.position = {4, 3, 0}, .shape = Sphere{}, .material = {.restitution = 0.8F}});
  const auto change = [&scene](Tick tick, const Settings& settings) {
    scene.at(tick, [=](World& world) { return world.set_settings(settings); });
  };
  change(10, {.substeps = 1, .contact_hertz = 10, .contact_damping_ratio = 2});
  change(20, {.time_step = 1.0F / 30, .substeps = 7, .sleep_delay = 0.2F});
  change(50, {.gravity = {3, -5, 0}, .max_push_speed = 1, .bounce_speed = 0.1F});
  change(70, {.sleep_speed = 0.5F, .sleep_delay = 0.1F});
  change(110, {.sleep = false});
  change(130, {.gravity = {0, 2, 0}});
  return scene;
}

}  // namespace

std::vector<Scene> motion_scenes() {
  return {forces_and_impulses(), damping(),   gyroscopic_spin(),
          speed_limits(),        platforms(), changing_settings()};
}

}  // namespace retick::catalogue
