// Bodies on real levels: seams, materials, holes, thin hulls, and meshes from games.
#include <gtest/gtest.h>

#include "sim/math/trig.hpp"
#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/conformance/lab.hpp"
#include "tests/conformance/shared_model.hpp"
#include "tests/conformance/tripwire.hpp"
#include "tests/geometry/fixtures.hpp"

namespace retick::catalogue {
namespace {

constexpr Material kIce{.friction = 0};

TEST(Level, P1ABallCrossesAFlatMeshOrHeightFieldUndisturbed) {
  const Landscape land(80, 0.25F);
  for (const Geometry& floor : {Geometry{land.mesh()}, Geometry{land.field()}}) {
    World world = make_world();
    add(world, land.body(floor));
    const Vec3 velocity = rotate(from_axis_angle({0, 1, 0}, -20 * kPi / 180), Vec3{6, 0, 0});
    const BodyId ball =
        add(world, {.position = {-9, 0.2, -9}, .shape = Sphere{0.2F}, .material = kIce});
    run(world, 10);
    world.set_velocity(ball, velocity, {}).expect();
    for (int tick = 0; tick < 120; ++tick) {
      world.step();
      const BodyState now = state(world, ball);
      ASSERT_NEAR(now.position.y, 0.2, 0.005);
      ASSERT_NEAR(length(now.velocity), 6, 0.06);
      ASSERT_LT(length(cross(normalized(now.velocity), normalized(velocity))), 0.5 * kPi / 180);
    }
  }
}

TEST(Level, EveryConvexShapeSlidesOverAMeshsInnerEdges) {
  const Landscape land(80, 0.25F);
  const std::vector<std::pair<Geometry, double>> shapes{{Box{{0.3F, 0.3F, 0.3F}}, 0.3},
                                                        {test::box_hull({0.3F, 0.1F, 0.2F}), 0.1},
                                                        {Cylinder{0.3F, 0.2F}, 0.2},
                                                        {Capsule{0.2F, 0.01F}, 0.21}};
  for (const auto& [shape, height] : shapes) {
    World world = make_world();
    add(world, land.body(land.mesh()));
    const BodyId id = add(
        world,
        {.position = {-9, height, -9}, .velocity = {5.6F, 0, 2}, .shape = shape, .material = kIce});
    for (int tick = 0; tick < 120; ++tick) {
      world.step();
      ASSERT_NEAR(state(world, id).position.y, height, 0.011) << shape.index();
      ASSERT_NEAR(state(world, id).velocity.x, 5.6, 0.056) << shape.index();
      ASSERT_NEAR(state(world, id).velocity.z, 2, 0.05) << shape.index();
    }
  }
}

TEST(Level, P2NothingCatchesOnTheSeamsBetweenBoxes) {
  for (const float half : {0.15F, 0.25F}) {
    World world = make_world();
    for (int i = 0; i < 12; ++i) {
      add(world, slab({i + 0.5, -0.5, 0}, {0.5F, 0.5F, 0.5F}));
    }
    const BodyId id =
        add(world, {.position = {0.5, half, 0},
                    .velocity = {4, 0, 0},
                    .shape = half < 0.2F ? Geometry{Sphere{half}} : Box{{half, half, half}},
                    .material = kIce});
    for (int tick = 0; tick < 120; ++tick) {
      world.step();
      ASSERT_LT(state(world, id).position.y, half + 0.01) << half;
      ASSERT_GT(state(world, id).velocity.x, 4 * 0.98) << half;
    }
  }
}

TEST(Level, P5ACloudWithoutVolumeIsRefusedAndAThinOneLands) {
  Dice dice(1);
  const Quat tilt = dice.rotation();
  std::vector<Vec3> line;
  std::vector<Vec3> plane;
  for (int i = 0; i < 200; ++i) {
    line.push_back(rotate(tilt, Vec3{dice.real(-1, 1), 0, 0}));
    plane.push_back(rotate(tilt, Vec3{dice.real(-1, 1), 0, dice.real(-1, 1)}));
  }
  line.resize(50);
  for (const std::vector<Vec3>& cloud : {std::vector<Vec3>{{1, 2, 3}}, line, plane}) {
    const Result<Hull> hull = Hull::from_points(cloud);
    ASSERT_FALSE(hull);
    EXPECT_EQ(hull.error().code, ErrorCode::InvalidArgument);
  }
  plane.push_back(rotate(tilt, Vec3{0, 0.001F, 0}));
  World world = make_world();
  add(world, ground());
  const BodyId sheet = add(world, {.position = {0, 2, 0}, .shape = *Hull::from_points(plane)});
  run(world, 400);
  EXPECT_FALSE(state(world, sheet).awake);
  EXPECT_NEAR(state(world, sheet).position.y, 0, 0.005);
}

TEST(Level, EachTriangleOrCellHasItsOwnMaterial) {
  Landscape land(2, 10);
  land.materials = {0, 0, 1, 7};
  for (const Geometry& floor : {Geometry{land.mesh()}, Geometry{land.field()}}) {
    World world = make_world();
    BodyDef def = land.body(floor);
    def.material.friction = 0.9F;
    def.materials = {{.friction = 0.1F}, {.friction = 0.4F}};
    add(world, def);
    struct Case {
      Position start;
      double friction;
      std::uint8_t material;
    };
    for (const Case& c :
         {Case{{-9, 0.5, -5}, 0.1, 0}, Case{{-9, 0.5, 5}, 0.4, 1}, Case{{1, 0.5, 5}, 0.9, 7}}) {
      const BodyId id = add(world, crate(c.start, {3, 0, 0}));
      run(world, 150);
      const double distance = 3 * 3 / (2 * sqrt(c.friction * 0.6) * kGravity);
      EXPECT_NEAR(state(world, id).position.x - c.start.x, distance, 0.03 * distance + 0.01);
      std::vector<Contact> contacts;
      world.contacts(id, contacts).expect();
      ASSERT_FALSE(contacts.empty());
      EXPECT_EQ(contacts[0].material, c.material);
    }
  }
}

TEST(Level, ABallAndARayGoThroughAHoleAndNotBesideIt) {
  Landscape land(3, 1);
  land.materials[4] = kHole;
  World world = make_world();
  add(world, land.body(land.field()));
  EXPECT_FALSE(*world.cast_ray_any({{0, 1, 0}, {0, -1, 0}}));
  EXPECT_TRUE(*world.cast_ray_any({{1, 1, 0}, {0, -1, 0}}));
  const BodyId over = add(world, {.position = {0, 1, 0}, .shape = Sphere{0.3F}});
  const BodyId beside = add(world, {.position = {1, 1, 0}, .shape = Sphere{0.3F}});
  run(world, 60);
  EXPECT_NEAR(state(world, over).position.y, 1 - kGravity / 2, 0.05);
  EXPECT_NEAR(state(world, beside).position.y, 0.3, 0.002);
}

TEST(Level, AKinematicMeshLiftsWhatLiesOnIt) {
  const Landscape land(4, 1);
  World world = make_world();
  BodyDef lift = land.body(land.mesh());
  lift.type = BodyType::Kinematic;
  const BodyId mesh = add(world, lift);
  const BodyId load = add(world, crate({0, 0.5, 0}));
  run(world, 60);
  ASSERT_FALSE(state(world, load).awake);
  world.set_velocity(mesh, {0, 1, 0}, {}).expect();
  run(world, 120);
  EXPECT_NEAR(state(world, load).position.y, 2.5, 0.005);
}

TEST(Level, ThinHullsComeToRestOnAFineMesh) {
  const Landscape land(kFullSize ? 159 : 60, 0.1F, 0.01F);
  ASSERT_TRUE(!kFullSize || land.indices.size() / 3 >= 50'000);
  World world = make_world();
  add(world, {.type = BodyType::Static, .shape = land.mesh()});
  Tripwire tripwire(land.vertices, land.indices);
  Dice dice(2);
  std::vector<BodyId> ids;
  const double middle = 0.05 * land.cells;
  for (int i = 0; i < (kFullSize ? 24 : 4); ++i) {
    const Hull plate = test::box_hull({dice.real(0.1F, 0.25F), 0.00125F, dice.real(0.1F, 0.25F)});
    ids.push_back(add(world, {.position = {middle + 0.8 * (i % 4 - 1.5), 1 + 0.8 * (i >> 3),
                                           middle + (i % 8 < 4 ? 0.4 : -0.4)},
                              .rotation = dice.rotation(),
                              .angular_velocity = dice.vector(5),
                              .shape = plate}));
  }
  while (world.tick() < 900 && count_awake(world, ids) > 0) {
    ASSERT_TRUE(tripwire.step(world));
  }
  EXPECT_EQ(count_awake(world, ids), 0);
  for (const BodyId id : ids) {
    EXPECT_GT(state(world, id).position.y, 0);
  }
}

TEST(Level, AStackAndARollingBall30KmOutStayWithinAMillimetreOfThoseAtTheOrigin) {
  const Landscape land(40, 2);
  for (const bool on_mesh : {false, true}) {
    const std::array<Position, 2> sites{{{}, {30'000, 300, -30'000}}};
    std::vector<World> worlds;
    std::vector<BodyId> ids;
    for (const Position& site : sites) {
      World& world = worlds.emplace_back(make_world({.sleep = false}));
      add(world, on_mesh ? land.body(land.mesh(), site) : ground(site));
      ids = add_stack(world, site, 5);
      ids.push_back(add(world, ball(site + Position{-20, 0.5, 3}, {4, 0, 1})));
    }
    for (int tick = 0; tick < 600; ++tick) {
      worlds[0].step();
      worlds[1].step();
      for (const BodyId id : ids) {
        ASSERT_LT(length(state(worlds[1], id).position - sites[1] - state(worlds[0], id).position),
                  1e-3);
      }
    }
    EXPECT_GT(state(worlds[0], ids.back()).position.x, 0);
  }
}

/// One layer of bodies from just above the model, each over a triangle and clear of the others.
void drop_layer(World& world, const Model& model, std::uint32_t most, std::uint32_t& dropped,
                Dice& dice) {
  std::vector<ShapeId> in_the_way;
  for (int tries = 0; tries < 200 && dropped < most; ++tries) {
    const std::uint32_t first = 3 * dice.below(model.indices.size() / 3);
    Vec3 spot;
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      spot += model.vertices[model.indices[first + corner]] * (1.0F / 3);
    }
    const Position position{spot.x, model.high.y + 1.5, spot.z};
    world.overlap({.shape = Sphere{0.45F}, .position = position}, in_the_way).expect();
    if (in_the_way.empty()) {
      add(world, {.position = position,
                  .rotation = dice.rotation(),
                  .angular_velocity = dice.vector(3),
                  .shape = any_convex(dropped++, dice.real(0.2F, 0.4F)),
                  .material = {.rolling_resistance = 0.05F}});
    }
  }
}

class GameMesh : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Level, GameMesh,
                         testing::Values("building", "collision_mesh_01", "dungeon", "stairs",
                                         "voxel_mesh_01"),
                         [](const auto& test) { return test.param; });

TEST_P(GameMesh, StopsEveryBodyDroppedOnItAndLetsThemSleep) {
  const std::optional<Model> found = shared_model(GetParam());
  if (!found) {
    GTEST_SKIP() << "the shared data is absent";
  }
  const Model& model = *found;
  World world = make_world();
  add(world,
      {.type = BodyType::Static, .shape = *Mesh::from_triangles({model.vertices, model.indices})});
  Tripwire tripwire(model.vertices, model.indices);
  Dice dice(3);
  constexpr std::uint32_t kBodies = kFullSize ? 500 : 30;
  std::uint32_t dropped = 0;
  std::vector<BodyId> awake;
  for (int quiet = 0; quiet < 60 * 60 && (dropped < kBodies || !awake.empty());) {
    if (world.tick() % 20 == 0) {
      drop_layer(world, model, kBodies, dropped, dice);
    }
    quiet += dropped == kBodies ? 1 : 0;
    ASSERT_TRUE(tripwire.step(world));
    world.awake_bodies(awake);
    for (const BodyId id : awake) {
      // It went over the edge, since it went through no triangle.
      if (state(world, id).position.y < model.low.y - 2) {
        world.destroy_body(id).expect();
      }
    }
  }
  for (const BodyId id : awake) {
    ADD_FAILURE() << "body " << id.serial() << " is still awake, at "
                  << length(state(world, id).velocity) << " m/s and "
                  << length(state(world, id).angular_velocity) << " rad/s";
  }
  EXPECT_GT(world.body_count(), 2U);
}

TEST(Tripwire, NoticesABodyThatIsNotSwept) {
  const Landscape land(4, 1);
  World world = make_world();
  add(world, {.type = BodyType::Static, .shape = land.mesh()});
  add(world, {.position = {1.3, 0.5, 2.1},
              .velocity = {0, -90, 0},
              .shape = Sphere{0.05F},
              .options = {.continuous = Continuous::Off}});
  EXPECT_FALSE(Tripwire(land.vertices, land.indices).step(world));
}

}  // namespace
}  // namespace retick::catalogue
