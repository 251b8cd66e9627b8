// Scenes of hulls, meshes and height fields, of fast bodies, and of rules that ask questions.
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

/// Every convex kind, three abreast.
std::vector<BodyId> scatter(Scene& scene, const Position& middle, std::uint32_t count,
                            double pitch) {
  Dice dice(count);
  std::vector<BodyId> ids;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t row = i / 3 % 2;
    const std::uint32_t layer = i / 6;
    ids.push_back(scene.add(
        {.position = middle + Position{pitch * (i % 3 - 1.0), 1.1 * layer, pitch * (row - 0.5)},
         .rotation = dice.rotation(),
         .velocity = dice.vector(1),
         .shape = any_convex(i),
         .material = {.density = 200}}));
  }
  return ids;
}

BodyDef shot(const Position& position, const Vec3& velocity, const Geometry& shape,
             Continuous continuous) {
  return {.position = position,
          .velocity = velocity,
          .shape = shape,
          .report = {.hits = true},
          .options = {.continuous = continuous}};
}

Scene hulls_and_cylinders() {
  Scene scene("hulls_and_cylinders", 110);
  scene.add(ground());
  scatter(scene, {0, 0.6, 0}, 12, 1.05);
  for (int level = 0; level < 2; ++level) {
    scene.add({.position = {5, 0.5 + level, 0}, .shape = Cylinder{}});
  }
  return scene;
}

Scene compound_changes() {
  Scene scene("compound_changes", 110);
  scene.add(ground());
  const BodyId cart = scene.add(
      crate({0, 0.5, 0}),
      {{.shape = rock(1), .position = {1, 0, 0}}, {.shape = Cylinder{}, .position = {-1, 0, 0}}});
  add_stack(scene, {-1, 1, 0}, 1);
  scene.at(40, [=](World& world) { return world.move_shape({cart, 1}, {0, 0, 1}, {1, 0, 0, 2}); });
  scene.at(60, [=](World& world) { return world.set_filter({cart, 2}, {.mask = 0}); });
  scene.at(80, [=](World& world) { return world.set_shape({cart, 0}, {.shape = rock(2, 0.8F)}); });
  scene.at(95, [=](World& world) { return world.remove_shape({cart, 1}); });
  return scene;
}

/// The mesh belongs to the level, and has ice and rubber on it.
Scene mesh_level() {
  Scene scene("mesh_level", 110);
  Landscape land(12, 0.8F, 0.25F);
  for (std::size_t cell = 0; cell < land.materials.size(); ++cell) {
    land.materials[cell] = static_cast<std::uint8_t>(cell % 3);
  }
  scene.def.level = {land.mesh()};
  BodyDef floor = land.body(scene.def.level[0]);
  floor.materials = {{.friction = 0}, {.friction = 1, .restitution = 0.6F}};
  floor.report = {true, true};
  scene.add(floor);
  scatter(scene, {0, 0.9, 0}, 9, 1.6);
  return scene;
}

Scene kinematic_mesh() {
  Scene scene("kinematic_mesh", 90);
  const Landscape land(4, 1.5F, 0.3F);
  BodyDef raft = land.body(land.mesh());
  raft.type = BodyType::Kinematic;
  raft.velocity = {0.5F, 0.4F, 0};
  raft.angular_velocity = {0, 0.2F, 0.05F};
  scene.add(raft);
  scatter(scene, {0, 0.9, 0}, 5, 1.3);
  return scene;
}

Scene height_field() {
  Scene scene("height_field", 110);
  Landscape land(8, 1.2F, 0.3F);
  land.materials[3 * 8 + 3] = land.materials[3 * 8 + 4] = kHole;
  land.materials[4 * 8 + 2] = 1;
  BodyDef terrain = land.body(land.field());
  terrain.materials = {{}, {.friction = 0.05F}};
  scene.add(terrain);
  scene.add(ground({0, -2, 0}));
  scatter(scene, {0, 0.9, 0}, 6, 1.5);
  return scene;
}

/// The rules build blocks that depend on the state, and let the last user of one go.
Scene geometry_mid_match() {
  Scene scene("geometry_mid_match", 100);
  scene.add(ground());
  const BodyId rover = scene.add(ball({-3, 0.5, 0}, {2, 0, 0}));
  scene.each_tick([=](World& world) -> Status {
    if (world.tick() % 10 != 5) {
      return {};
    }
    const Result<BodyState> state = world.body(rover);
    RETICK_TRY(state);
    const Landscape land(2, 1, 0.1F + min(0.05F * length(state->velocity), 1.0F));
    const BodyId id =
        *world.create_body(world.tick() % 30 == 5    ? land.body(land.mesh(), {0, 0, 0})
                           : world.tick() % 30 == 15 ? land.body(land.field(), {1, 0, 0})
                                                     : BodyDef{.position = {0, 1.2, 0},
                                                               .shape = rock(world.random_bits())});
    return id.serial() > 4 ? world.destroy_body({id.value - 4}) : Status{};
  });
  return scene;
}

Scene fast_bodies() {
  Scene scene("fast_bodies", 50);
  const Landscape land(6, 4, 0.2F);
  scene.add(land.body(land.mesh()));
  scene.add(slab({6, 2, 0}, {0.012F, 2, 8}));
  scene.add(platform({-6, 2, 0}, {0.012F, 2, 8}, {1, 0, 0}));
  for (std::uint32_t i = 0; i < 10; ++i) {
    const Vec3 velocity{i % 2 == 0 ? 70.0F : -50.0F, -4.0F * static_cast<float>(i), 0};
    BodyDef body = shot({0, 2, i - 5.0}, velocity, any_convex(i, 0.1F),
                        i == 8 ? Continuous::Off : Continuous::On);
    body.angular_velocity = {0, 3, 20};
    body.material.restitution = i % 3 == 0 ? 0.7F : 0;
    scene.add(body);
  }
  return scene;
}

Scene bullets() {
  Scene scene("bullets", 80);
  scene.add(ground());
  add_stack(scene, {}, 2);
  scene.add({.position = {0, 0.5, 3}, .shape = Box{{0.012F, 0.5F, 0.5F}}});
  scene.add(shot({-4, 0.5, 3}, {60, 0, 0}, Sphere{0.01F}, Continuous::Bullet));
  scene.add(shot({-5, 1, 6}, {80, 0, 0}, Sphere{0.05F}, Continuous::Bullet));
  scene.add(shot({5, 1, 6}, {-70, 0, 0}, Sphere{0.05F}, Continuous::Bullet));
  scene.at(50, [](World& world) {
    return status_of(world.create_body(
        shot({-7, 1.5, 0}, {150, 0, 0}, any_convex(0, 0.15F), Continuous::Bullet)));
  });
  return scene;
}

Scene fast_kinematic() {
  Scene scene("fast_kinematic", 70);
  scene.add(ground());
  const BodyId bat = scene.add(platform({-6, 0.6, 0}, {0.03F, 0.5F, 3}, {}));
  scatter(scene, {0, 0.5, 0}, 5, 1.7);
  scene.at(45, [=](World& world) { return world.set_velocity(bat, {70, 0, 0}, {}); });
  scene.at(55, [=](World& world) { return world.set_velocity(bat, {}, {0, 20, 0}); });
  return scene;
}

/// Pushes whatever each kind of query finds, so that any difference in an answer shows.
Status probe(World& world) {
  const auto time = static_cast<float>(world.tick());
  const Position eye{0.04 * time - 2, 3, 0};
  const Vec3 aim{0.3F - 0.006F * time, -1, world.tick() % 2 == 0 ? 0.2F : -0.2F};
  std::vector<QueryHit> hits;
  std::vector<QueryHit> more;
  RETICK_TRY(world.cast_ray_all({eye, aim, 9}, hits));
  RETICK_TRY(world.cast_shape_all({rock(3, 0.3F), eye, {}, aim, 9}, more));
  hits.insert(hits.end(), more.begin(), more.end());
  hits.push_back(world.closest_point({eye, 9, {.static_bodies = false}})->value_or(QueryHit{}));
  for (const QueryHit& hit : hits) {
    if (hit.shape.body) {
      RETICK_TRY(world.apply_impulse_at(hit.shape.body, hit.normal * -hit.distance, hit.point));
    }
  }
  std::vector<ShapeId> inside;
  RETICK_TRY(world.overlap({.shape = Cylinder{}, .position = {eye.x, 1, 1}}, inside));
  return inside.empty() ? Status{} : world.apply_impulse(inside.back().body, {0, 5, 0});
}

Scene queries() {
  Scene scene("queries", 90);
  const Landscape land(6, 2, 0.2F);
  scene.add(land.body(land.field()));
  scatter(scene, {0, 0.8, 0}, 6, 1.2);
  scene.each_tick(probe);
  return scene;
}

Scene explosions() {
  Scene scene("explosions", 100);
  scene.add(ground());
  add_stack(scene, {2.5, 0, 0}, 2);
  add_stack(scene, {9, 0, 0}, 1);
  scatter(scene, {-2, 0.5, 0}, 5, 1.1);
  scene.at(50, [](World& world) { return world.explode({{1, 0.2, 0}, 4, 400}); });
  scene.at(75, [](World& world) { return world.explode({{9, 0.5, 0}, 8, 0, -2, false}); });
  return scene;
}

}  // namespace

std::vector<Scene> level_scenes() {
  return {hulls_and_cylinders(), compound_changes(), mesh_level(), kinematic_mesh(), height_field(),
          geometry_mid_match(),  fast_bodies(),      bullets(),    fast_kinematic(), queries(),
          explosions()};
}

}  // namespace retick::catalogue
