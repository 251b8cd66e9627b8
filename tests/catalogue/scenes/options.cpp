// A scene for each kind of event, and for each option of a body or a shape.
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

BodyDef with(BodyDef def, const BodyOptions& options) {
  def.options = options;
  return def;
}

BodyDef with(BodyDef def, const Filter& filter) {
  def.filter = filter;
  return def;
}

Script set_options(BodyId body, const BodyOptions& options) {
  return [=](World& world) { return world.set_options(body, options); };
}

Script set_type(BodyId body, BodyType type) {
  return [=](World& world) { return world.set_type(body, type); };
}

/// Rules that act on events, as a game's do.
Script kick_on(WorldEventType type, const Vec3& impulse) {
  return [=](World& world) -> Status {
    std::vector<WorldEvent> events;
    world.events(events);
    for (const WorldEvent& event : events) {
      const BodyId body = (event.other.body ? event.other : event.shape).body;
      if (event.type == type && world.contains(body)) {
        RETICK_TRY(world.apply_impulse(body, impulse));
      }
    }
    return {};
  };
}

Scene contact_events() {
  Scene scene("contact_events", 110);
  BodyDef floor = ground();
  floor.report.contacts = true;
  const BodyId floor_id = scene.add(floor);
  const std::vector<BodyId> stack = add_stack(scene, {}, 2);
  BodyDef bouncer = ball({-4, 1.5, 0}, {4, 0, 0});
  bouncer.material.restitution = 0.6F;
  bouncer.report = {true, true};
  scene.add(bouncer);
  const BodyId sleeper = scene.add(crate({0, 0.5, 4}));
  scene.each_tick(kick_on(WorldEventType::ContactHit, {0, 20, 10}));
  scene.at(60, [=](World& world) { return world.destroy_body(sleeper); });
  scene.at(75, [=](World& world) { return world.remove_shape({stack[0], 0}); });
  scene.at(100, [=](World& world) { return world.set_filter({floor_id, 0}, {.mask = 0}); });
  return scene;
}

Scene sensors() {
  Scene scene("sensors", 120);
  scene.add(ground());
  BodyDef zone = slab({0, 1.5, 0}, {1.5F, 1.5F, 1.5F});
  zone.sensor = true;
  const BodyId fixed = scene.add(zone);
  BodyDef beam = platform({-4, 0.5, 4}, {0.2F, 0.5F, 1}, {3, 0, 0});
  beam.sensor = true;
  scene.add(beam);
  scene.add(ball({5, 0.5, 1}, {-4, 0, 0}), {{.shape = Sphere{1.5F}, .sensor = true}});
  scene.add(platform({0, 2, -4}, {0.3F, 0.3F, 0.3F}, {0, 0, 4}));
  const BodyId inside = scene.add(crate({-0.8, 0.5, -0.8}));
  add_stack(scene, {0, 0, 4}, 1);
  scene.each_tick(kick_on(WorldEventType::SensorExit, {0, 150, 0}));
  scene.at(70, [=](World& world) { return world.destroy_body(inside); });
  scene.at(85, [=](World& world) { return world.set_pose(fixed, {0, 1.5, 3}, {}); });
  scene.at(105, [=](World& world) { return world.destroy_body(fixed); });
  return scene;
}

Scene motion_events() {
  Scene scene("motion_events", 100);
  scene.add(ground());
  for (int i = 0; i < 3; ++i) {
    scene.add(with(crate({2.0 * i, 0.5 + 0.3 * i, 0}), BodyOptions{.report_motion = true}));
  }
  scene.add(with(platform({0, 3, 0}, {1, 0.1F, 1}, {1, 0, 0}), BodyOptions{.report_motion = true}));
  scene.each_tick(kick_on(WorldEventType::BodySlept, {0, 100, 0}));
  return scene;
}

Scene filters() {
  Scene scene("filters", 100);
  scene.add(ground());
  const BodyId shelf = scene.add(with(slab({0, 1.2, 0}, {6, 0.1F, 1}), Filter{2, 1, 5}));
  scene.add(crate({-4, 1.8, 0}));
  scene.add(with(crate({-2, 1.8, 0}), Filter{.category = 4}));
  scene.add(with(crate({0, 1.8, 0}), Filter{.category = 4, .group = 5}));
  scene.add(with(crate({3, 1.8, 0}), Filter{.group = -1}));
  const BodyId ghost = scene.add(with(crate({3.2, 2.9, 0}), Filter{.group = -1}));
  scene.at(55, [=](World& world) { return world.set_filter({ghost, 0}, {}); });
  scene.at(70, [=](World& world) { return world.set_filter({shelf, 0}, {2, 4, 0}); });
  return scene;
}

Scene mass_overrides() {
  Scene scene("mass_overrides", 100);
  scene.add(ground());
  BodyDef toy = ball({0, 0.5, 0});
  toy.mass = {.mass = 3, .centre = Vec3{0.2F, -0.1F, 0}};
  const BodyId weeble = scene.add(toy);
  const std::vector<BodyId> stack = add_stack(scene, {3, 0, 0}, 2);
  scene.at(45, [=](World& world) {
    return world.set_mass(stack[1], {.centre = Vec3{0.7F, 0, 0},
                                     .inertia = Mat3{{20, 3, 0}, {3, 25, 1}, {0, 1, 30}}});
  });
  scene.at(60, [=](World& world) {
    return status_of(world.add_shape(weeble, {.shape = rock(4), .position = {0, 0.6F, 0}}));
  });
  scene.at(80, [=](World& world) { return world.set_mass(weeble, {}); });
  return scene;
}

Scene locks_and_gravity() {
  Scene scene("locks_and_gravity", 90);
  scene.add(ground());
  const AxisLocks flat{.z = true, .about_x = true, .about_y = true};
  const AxisLocks upright{.about_x = true, .about_z = true};
  scene.add(with(ball({-3, 0.5, 0.3}, {5, 0, 2}), BodyOptions{.locks = flat}));
  const BodyId post =
      scene.add({.position = {0, 1, 0}, .shape = Capsule{}, .options = {.locks = upright}});
  scene.add(with(crate({0.4, 3, 0.2}), BodyOptions{.gravity_scale = 0.4F}));
  scene.add(with(crate({4, 0.5, 0}), BodyOptions{.gravity_scale = -0.2F, .locks = {.x = true}}));
  scene.at(60, set_options(post, {.gravity_scale = 2, .locks = {.y = true}}));
  return scene;
}

Scene rolling_resistance() {
  Scene scene("rolling_resistance", 110);
  scene.add(ground());
  for (std::uint32_t i = 0; i < 3; ++i) {
    scene.add({.position = {0, 0.45, 1.2 * i},
               .rotation = {1, 0, 0, 1},
               .velocity = {1.5F, 0, 0},
               .shape = any_convex(i == 0 ? 1 : i + 2),
               .material = {.rolling_resistance = 0.3F}});
  }
  return scene;
}

Scene conveyor() {
  Scene scene("conveyor", 110);
  scene.add(ground({0, -0.5, 0}));
  BodyDef belt = slab({0, -0.1, 0}, {2, 0.1F, 2});
  belt.material.surface_velocity = {1.5F, 0, 0};
  const BodyId id = scene.add(belt);
  add_stack(scene, {-1, 0, -1}, 2);
  scene.add(ball({1, 0.5, 1}));
  const auto run_at = [=](const Vec3& velocity) {
    return [=](World& world) {
      return world.set_shape({id, 0}, {belt.shape, {.surface_velocity = velocity}});
    };
  };
  scene.at(35, run_at({}));
  scene.at(95, run_at({0, 0, 2}));
  return scene;
}

Scene type_changes() {
  Scene scene("type_changes", 120);
  scene.add(ground());
  const BodyId shelf = scene.add(slab({4, 1, 0}, {1, 0.2F, 1}));
  const std::vector<BodyId> stack = add_stack(scene, {}, 3);
  add_stack(scene, {4, 1.2, 0}, 1);
  scene.at(15, set_type(stack[1], BodyType::Static));
  scene.at(55, set_type(shelf, BodyType::Dynamic));
  scene.at(60, set_type(stack[1], BodyType::Kinematic));
  scene.at(62, [=](World& world) { return world.set_velocity(stack[1], {0.5F, 1, 0}, {}); });
  scene.at(90, set_type(stack[1], BodyType::Dynamic));
  return scene;
}

Scene kinematic_target() {
  Scene scene("kinematic_target", 110);
  const BodyId lift = scene.add(platform({0, -0.1, 0}, {2, 0.1F, 2}, {}));
  add_stack(scene, {0.5, 0, 0}, 2);
  scene.each_tick([=](World& world) {
    const float time = static_cast<float>(world.tick()) / 60 - 0.8F;
    const float way = time * time;
    return time < 0 || world.tick() > 95
               ? Status{}
               : world.move_to(lift, {way, 0.5 * way - 0.1, 0}, {0, 0.3F * way, 0, 1});
  });
  return scene;
}

Scene awake_and_parked() {
  Scene scene("awake_and_parked", 120);
  scene.add(ground());
  const BodyId restless = scene.add(with(crate({4, 0.5, 0}), BodyOptions{.always_awake = true}));
  add_stack(scene, {4, 1, 0}, 1);
  const std::vector<BodyId> stack = add_stack(scene, {}, 3);
  const BodyId spare = scene.add(with(ball({-2, 0.5, 0}, {4, 0, 0}), BodyOptions{.parked = true}));
  scene.at(50, set_options(stack[1], {.parked = true}));
  scene.at(55, set_options(restless, {}));
  scene.at(70, set_options(spare, {}));
  scene.at(100, set_options(stack[1], {}));
  return scene;
}

Scene crush() {
  Scene scene("crush", 90);
  scene.add(ground());
  for (const bool plastic : {false, true}) {
    const double x = plastic ? 4 : 0;
    BodyDef foam = slab({x, 0.5, 0}, {1, 0.5F, 1});
    foam.crush = {5000, plastic};
    scene.add(foam);
    scene.add(crate({x, 1.7, 0}, {0, -4, 0}));
    BodyDef car = crate({x, 0.5, 3}, {0, 0, -6});
    car.crush = {8000, plastic};
    scene.add(car);
  }
  return scene;
}

}  // namespace

std::vector<Scene> option_scenes() {
  return {contact_events(), sensors(),           motion_events(),      filters(),
          mass_overrides(), locks_and_gravity(), rolling_resistance(), conveyor(),
          type_changes(),   kinematic_target(),  awake_and_parked(),   crush()};
}

}  // namespace retick::catalogue
