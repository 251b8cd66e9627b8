// Convex shapes on meshes and height fields: true depths, no ghosts, nothing falling through.
#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>

#include "sim/collision/patch.hpp"
#include "sim/collision/shape_queries.hpp"
#include "sim/math/trig.hpp"
#include "tests/geometry/fixtures.hpp"
#include "tests/geometry/lone_body.hpp"

namespace retick::test {
namespace {

using detail::Collider;
using detail::ShapeKind;
using detail::SurfaceContact;

constexpr Collider kCrate{ShapeKind::Box, {0.25F, 0.25F, 0.25F}};

SurfaceContact touch(const Geometry& surface, const Collider& shape, const Transform& pose) {
  detail::SurfaceScratch scratch;
  SurfaceContact contact;
  collide_surface(*detail::to_collider(surface), shape, pose, 0.02F, scratch, contact);
  return contact;
}

void add_quad(std::vector<Corners>& triangles, const Vec3& corner, const Vec3& u, const Vec3& v) {
  triangles.push_back({corner, corner + u, corner + u + v});
  triangles.push_back({corner, corner + u + v, corner + v});
}

TEST(SurfaceContact, TheDeepestPointOnRoughGroundIsTheOracles) {
  Dice dice(1);
  const Terrain terrain(6, 0.8F, 0.25F, dice);
  const std::array<Geometry, 2> grounds{terrain.field(), mesh_of(terrain.triangles)};
  for (std::size_t trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    const Geometry& ground = grounds[trial % 2];
    const Collider shape = dice.any_convex();
    const float side = trial % 4 < 2 ? 1 : -1;
    Transform pose{Vec3{2.4F, 4 * side, 2.4F} + dice.in_cube(1), dice.rotation()};
    const auto hit = cast_shape(*detail::to_collider(ground), shape, pose, {0, -side, 0}, 9);
    pose.position.y -= side * (hit->distance + dice.between(0.003F, 0.005F));
    const Solid solid = solid_of(shape, pose, true);
    double expected = 1;
    for (const Corners& triangle : terrain.triangles) {
      if (shapes_overlap(*detail::to_collider(mesh_of({triangle})), shape, pose)) {
        expected = min(expected, signed_distance(solid_of(triangle), solid));
      }
    }
    const SurfaceContact contact = touch(ground, shape, pose);
    ASSERT_GT(contact.count, 0U);
    EXPECT_NEAR(least_separation(contact.parts[0].manifold), expected, 0.002);
    EXPECT_GT(contact.parts[0].manifold.normal.y * side, 0);
  }
}

TEST(SurfaceContact, AFlatFloorOnlyEverPushesStraightUp) {
  Dice dice(2);
  const Terrain terrain(24, 0.25F, 0, dice);
  const std::array<Geometry, 2> floors{terrain.field(), mesh_of(terrain.triangles)};
  for (std::size_t trial = 0; trial < 1500; ++trial) {
    SCOPED_TRACE(trial);
    const Collider shape = dice.any_convex();
    Transform pose{Vec3{3, 0, 3} + dice.in_cube(trial % 5 == 0 ? 0 : 0.5F),
                   trial % 3 == 0 ? dice.rotation() : dice.resting_rotation()};
    const float gap = dice.between(-0.05F, 0.015F);
    pose.position.y = gap - rotated_bounds(shape, pose.rotation).low.y;
    const SurfaceContact contact = touch(floors[trial % 2], shape, pose);
    ASSERT_EQ(contact.count, 1U);
    ASSERT_GT(contact.parts[0].manifold.normal.y, 0.999999F);
    ASSERT_NEAR(least_separation(contact.parts[0].manifold), gap, 0.0025F);
  }
}

TEST(SurfaceContact, ABoxSlidingOverSmallTrianglesKeepsItsFourCorners) {
  Dice dice(3);
  const Mesh floor = mesh_of(Terrain(24, 0.11F, 0, dice).triangles);
  std::set<int> ids;
  for (int trial = 0; trial < 200; ++trial) {
    const Transform pose{{dice.between(1, 2), 0.2499F, dice.between(1, 2)},
                         from_axis_angle({0, 1, 0}, 0.4F)};
    const detail::Manifold manifold = touch(floor, kCrate, pose).parts[0].manifold;
    ASSERT_EQ(manifold.count, 4U);
    for (const detail::ManifoldPoint& point : manifold.points) {
      ASSERT_NEAR(length(point.position - pose.position), 0.25F * sqrt(3.0F), 1e-3F) << trial;
      ids.insert(point.feature);
    }
  }
  EXPECT_EQ(ids.size(), 4U);
}

TEST(SurfaceContact, ABoxLeaningOnAStepIsNotLiftedOntoIt) {
  std::vector<Corners> triangles;
  for (const float z : {-1.0F, 0.0F}) {
    add_quad(triangles, {-2, 0, z}, {0, 0, 1}, {2, 0, 0});
    add_quad(triangles, {0, 0, z}, {0, 0, 1}, {0, 0.2F, 0});
    add_quad(triangles, {0, 0.2F, z}, {0, 0, 1}, {2, 0, 0});
  }
  const Mesh step = mesh_of(triangles, Bytes{1, 1, 2, 2, 2, 2, 1, 1, 2, 2, 2, 2});
  Dice dice(4);
  for (int trial = 0; trial < 500; ++trial) {
    const Quat yaw = from_axis_angle({0, 1, 0}, trial % 2 == 0 ? 0 : dice.between(-1, 1));
    const float gap = dice.between(-0.01F, 0.01F);
    const Vec3 position{-half_bounds(kCrate, yaw).x - gap, 0.2499F, dice.between(-0.4F, 0.4F)};
    const SurfaceContact contact = touch(step, kCrate, {position, yaw});
    ASSERT_EQ(contact.count, 2U) << trial;
    for (const SurfaceContact::Part& part : std::span(contact.parts).first(2)) {
      const bool floor = part.material == 1;
      ASSERT_GT(floor ? part.manifold.normal.y : -part.manifold.normal.x, 0.999F) << trial;
      ASSERT_NEAR(least_separation(part.manifold), floor ? 0 : gap, 0.001F) << trial;
    }
  }
}

TEST(SurfaceContact, AHoleHoldsNothingButItsRimDoes) {
  Dice dice(5);
  Bytes materials(9, 7);
  materials[4] = kHole;
  const HeightField field = Terrain(3, 1, 0, dice).field(materials);
  EXPECT_EQ(touch(field, kCrate, {{1.5F, 0.1F, 1.5F}}).count, 0U);
  const SurfaceContact rim = touch(field, {ShapeKind::Sphere, {0.6F, 0, 0}}, {{1.5F, 0.33F, 1.5F}});
  ASSERT_EQ(rim.count, 4U);
  EXPECT_NEAR(rim.parts[3].manifold.normal.y, 0.55F, 0.01F);
  EXPECT_EQ(rim.parts[3].material, 7);
}

TEST(SurfaceContact, P1ABallCrossesAFlatMeshUndisturbed) {
  Dice dice(6);
  const Mesh floor = mesh_of(Terrain(80, 0.25F, 0, dice).triangles);
  const Vec3 velocity{6 * cos(0.349F), 0, 6 * sin(0.349F)};
  LoneBody ball{*detail::to_collider(floor),
                {ShapeKind::Sphere, {0.2F, 0, 0}},
                {1, 0.2F, 1},
                {},
                velocity,
                {},
                0};
  for (int tick = 0; tick < 120; ++tick) {
    ball.step();
    ASSERT_NEAR(ball.centre.y, 0.2F, 2e-4F);
  }
  EXPECT_LT(length(ball.velocity - velocity), 1e-3F);
  EXPECT_LT(length(ball.centre - Vec3{1, 0.2F, 1} - velocity * 2), 1e-2F);
}

TEST(SurfaceContact, ACylinderRollsSmoothlyOnAMeshAndOnABox) {
  Dice dice(7);
  const Mesh mesh = mesh_of(Terrain(40, 0.25F, 0, dice).triangles);
  const Collider slab{ShapeKind::Box, {20, 1, 20}};
  for (const Collider& ground : {*detail::to_collider(mesh), slab}) {
    const float height = rotated_bounds(ground, {}).high.y + 0.3F;
    LoneBody drum{ground,
                  {ShapeKind::Cylinder, {0.3F, 0.4F, 0}},
                  {1, height, 5.1F},
                  from_axis_angle({1, 0, 0}, static_cast<float>(kPi / 2)),
                  {3, 0, 0},
                  {0, 0, -10}};
    for (int tick = 0; tick < 120; ++tick) {
      drum.step();
      ASSERT_NEAR(drum.centre.y, height, 3e-4F);
    }
    EXPECT_LT(length(drum.velocity - Vec3{3, 0, 0}), 0.01F);
  }
}

/// Steps the body, and fails if its centre crosses a triangle.
void fall(LoneBody& body, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    const Vec3 before = body.centre;
    body.step();
    const Vec3 moved = body.centre - before;
    ASSERT_TRUE(is_finite(moved));
    ASSERT_FALSE(length(moved) > 1e-9F &&
                 ray_hits(body.ground, before, normalized(moved), length(moved)))
        << "tick " << tick;
  }
}

TEST(SurfaceContact, ThinHullsComeToRestOnFiftyThousandTriangles) {
  Dice dice(8);
  const Mesh ground = mesh_of(Terrain(159, 0.1F, 0.004F, dice).triangles);
  const Hull plate = box_hull({0.15F, 0.00125F, 0.1F});
  for (int i = 0; i < 24; ++i) {
    SCOPED_TRACE(i);
    LoneBody body{*detail::to_collider(ground), *detail::to_collider(plate),
                  Vec3{8, 2, 8} + dice.in_cube(1), dice.rotation()};
    fall(body, 180);
    EXPECT_NEAR(body.centre.y, 0.003F, 0.005F);
    EXPECT_LT(length(body.velocity), 0.05F);
  }
}

Mesh read_obj(std::istream& file, bool z_up_centimetres) {
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> indices;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string word;
    words >> word;
    if (Vec3 v; word == "v" && words >> v.x >> v.y >> v.z) {
      vertices.push_back(z_up_centimetres ? Vec3{v.y, v.z, v.x} * 0.01F : v);
    } else if (word == "f") {
      for (std::vector<std::uint32_t> face; words >> word;) {
        face.push_back(static_cast<std::uint32_t>(std::stoul(word) - 1));
        if (face.size() > 2) {
          indices.insert(indices.end(), {face[0], face[face.size() - 2], face.back()});
        }
      }
    }
  }
  return *Mesh::from_triangles({vertices, indices});
}

TEST(SurfaceContact, NothingThrownAtALevelPassesThroughATriangle) {
  Dice dice(9);
  for (const std::string name :
       {"building", "stairs", "dungeon", "collision_mesh_01", "voxel_mesh_01"}) {
    std::ifstream file(shared_data("obj") / (name + ".obj"));
    if (!file) {
      GTEST_SKIP() << name << ".obj is absent";
    }
    const Mesh level = read_obj(file, name.ends_with("01"));
    for (int dropped = 0; dropped < 40;) {
      const Vec3 near =
          level.vertices()[dice.below(static_cast<std::uint32_t>(level.vertices().size()))];
      LoneBody body{*detail::to_collider(level),
                    dice.any_convex(),
                    near + Vec3{0, 1, 0} + dice.in_cube(2),
                    dice.rotation(),
                    dice.in_cube(12),
                    dice.in_cube(5)};
      if (!closest_point(body.ground, body.centre, bounding_radius(body.shape) + 0.2F)) {
        SCOPED_TRACE(name + " " + std::to_string(dropped++));
        fall(body, 120);
      }
    }
  }
}

}  // namespace
}  // namespace retick::test
