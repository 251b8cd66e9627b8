// Rays, casts, overlaps and distances against the oracle, for every kind of target.
#include <gtest/gtest.h>

#include "sim/collision/shape_queries.hpp"
#include "tests/geometry/fixtures.hpp"

namespace retick::test {
namespace {

using detail::Collider;

/// A target, with its convex pieces for the oracle. A hole's piece is empty.
struct Target {
  Geometry geometry;
  std::vector<Solid> pieces;
  Bytes materials;

  [[nodiscard]] Collider collider() const { return *detail::to_collider(geometry); }

  [[nodiscard]] double distance_to(const Solid& solid) const {
    double least = 1e9;
    for (const Solid& piece : pieces) {
      least = piece.vertices.empty() ? least : min(least, signed_distance(piece, solid));
    }
    return least;
  }
};

Target triangle_soup(std::uint32_t count, Dice& dice) {
  Target target;
  std::vector<Corners> triangles;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec3 at = dice.in_cube(1.5F);
    triangles.push_back(
        {at + dice.in_cube(0.5F), at + dice.in_cube(0.5F), at + dice.in_cube(0.5F)});
    target.pieces.push_back(solid_of(triangles.back()));
    target.materials.push_back(static_cast<std::uint8_t>(dice.below(200)));
  }
  target.geometry = mesh_of(triangles, target.materials);
  return target;
}

Target field_with_holes(std::uint32_t cells, Dice& dice) {
  const Terrain terrain(cells, 2.0F / static_cast<float>(cells), 0.3F, dice);
  Target target;
  Bytes by_cell(cells * cells);
  for (std::uint32_t i = 0; i < terrain.triangles.size(); ++i) {
    if (i % 2 == 0) {
      by_cell[i / 2] =
          i > 0 && dice.below(5) == 0 ? kHole : static_cast<std::uint8_t>(dice.below(200));
    }
    target.materials.push_back(by_cell[i / 2]);
    target.pieces.push_back(by_cell[i / 2] == kHole ? Solid{} : solid_of(terrain.triangles[i]));
  }
  target.geometry = terrain.field(by_cell);
  return target;
}

Target any_target(int trial, Dice& dice) {
  if (trial % 8 < 2) {
    return trial % 8 == 0 ? triangle_soup(12, dice) : field_with_holes(3, dice);
  }
  const Collider convex = dice.any_convex();
  return {to_geometry(convex), {solid_of(convex)}};
}

TEST(Query, DistancesAndOverlapsAgreeWithTheOracle) {
  Dice dice(1);
  int overlapping = 0;
  for (int trial = 0; trial < 600; ++trial) {
    SCOPED_TRACE(trial);
    const Target target = any_target(trial, dice);
    const Collider shape = dice.any_convex();
    const Transform pose{dice.in_cube(1.8F),
                         trial % 3 == 0 ? dice.resting_rotation() : dice.rotation()};
    const Solid solid = solid_of(shape, pose);
    const double expected = target.distance_to(solid);
    const auto nearest = shape_distance(target.collider(), shape, pose, 100);
    ASSERT_NEAR(nearest->distance, max(expected, 0.0), 3e-4);
    EXPECT_LT(target.distance_to(solid_of(to_position(nearest->point))), 3e-4);
    EXPECT_LT(signed_distance(solid, nearest->point), nearest->distance + 3e-4);
    if (abs(expected) > 1e-3) {
      EXPECT_EQ(shapes_overlap(target.collider(), shape, pose), expected < 0);
      overlapping += expected < 0 ? 1 : 0;
    }
    if (expected > 0.01) {
      EXPECT_FALSE(shape_distance(target.collider(), shape, pose, nearest->distance - 0.005F));
    }
    const double from_point = target.distance_to(solid_of(to_position(pose.position)));
    EXPECT_NEAR(closest_point(target.collider(), pose.position, 100)->distance,
                max(from_point, 0.0), 3e-4);
  }
  EXPECT_GT(overlapping, 100);
}

TEST(Query, ACastStopsAtTheFirstTouch) {
  Dice dice(2);
  int hits = 0;
  for (int trial = 0; trial < 240; ++trial) {
    SCOPED_TRACE(trial);
    const Target target = any_target(trial, dice);
    const Collider shape = dice.any_convex();
    const Vec3 direction = dice.direction();
    const Transform pose{dice.in_cube(1.2F) - direction * 8, dice.rotation()};
    const auto hit = cast_shape(target.collider(), shape, pose, direction, 16);
    const Vec3 moved = direction * (hit ? hit->distance : 16);

    // Everything that the shape passed through is the hull of where it began and ended.
    const Solid end = solid_of(shape, {pose.position + moved, pose.rotation});
    Solid path = solid_of(shape, pose);
    const std::size_t count = path.vertices.size();
    for (std::size_t i = 0; i < count; ++i) {
      path.vertices.push_back(end.vertices[i]);
      path.edges.push_back({i, count + i});
    }
    for (const auto& [from, to] : end.edges) {
      path.edges.push_back({count + from, count + to});
      path.normals.push_back(cross(end.vertices[to] - end.vertices[from], to_position(direction)));
    }
    EXPECT_GT(target.distance_to(path), -2e-3);
    if (hit) {
      ++hits;
      const Solid& piece = target.pieces[hit->triangle == detail::kNoTriangle ? 0 : hit->triangle];
      EXPECT_NEAR(signed_distance(piece, end), 0, 4e-4);
      EXPECT_NEAR(gap_along(piece, end, to_position(hit->normal)), 0, 1e-3);
      EXPECT_NEAR(signed_distance(end, hit->point), 0, 4e-4);
    }
  }
  EXPECT_GT(hits, 120);
}

TEST(Query, AShapeOnAFloorCanBeCastAlongItButNotIntoIt) {
  Dice dice(3);
  const HeightField field = Terrain(8, 1, 0, dice).field();
  const Collider floor = *detail::to_collider(field);
  for (int trial = 0; trial < 50; ++trial) {
    const Collider shape = dice.any_convex();
    const Transform pose{{2, -rotated_bounds(shape, {}).low.y, 2}};
    EXPECT_FALSE(cast_shape(floor, shape, pose, {0.6F, 0, 0.8F}, 5));
    EXPECT_EQ(cast_shape(floor, shape, pose, {0.6F, -0.8F, 0}, 5)->distance, 0);
  }
}

/// By Cramer's rule. Negative for a miss.
double ray_to_triangle(const Solid& triangle, const Position& origin, const Position& direction) {
  const std::vector<Position>& v = triangle.vertices;
  const Position start = origin - v[0];
  const double whole = -dot(direction, triangle.normals[0]);
  const double a = -dot(direction, cross(start, v[2] - v[0])) / whole;
  const double b = -dot(direction, cross(v[1] - v[0], start)) / whole;
  return a >= 0 && b >= 0 && a + b <= 1 ? dot(start, triangle.normals[0]) / whole : -1;
}

TEST(Query, RaysFindTheNearestTriangleAndItsMaterial) {
  Dice dice(4);
  for (const Target& target : {triangle_soup(300, dice), field_with_holes(13, dice)}) {
    int hits = 0;
    for (int trial = 0; trial < 1500; ++trial) {
      const Vec3 direction = trial % 7 == 0 ? Vec3{0, -1, 0} : dice.direction();
      const float range = trial % 3 == 0 ? 20000 : 1;
      const Vec3 origin = Vec3{1, 0, 1} + dice.in_cube(1) - direction * range;
      double nearest = range + 2;
      std::uint32_t triangle = detail::kNoTriangle;
      for (std::uint32_t i = 0; i < target.pieces.size(); ++i) {
        const double distance =
            target.pieces[i].vertices.empty()
                ? -1
                : ray_to_triangle(target.pieces[i], to_position(origin), to_position(direction));
        if (distance >= 0 && distance < nearest) {
          nearest = distance;
          triangle = i;
        }
      }
      const auto hit = cast_ray(target.collider(), origin, direction, range + 2);
      ASSERT_EQ(hit.has_value(), triangle != detail::kNoTriangle) << trial;
      ASSERT_EQ(hit.has_value(), ray_hits(target.collider(), origin, direction, range + 2));
      if (hit) {
        ++hits;
        EXPECT_NEAR(hit->distance, nearest, 3e-7 * range);
        EXPECT_TRUE(hit->triangle == triangle || range > 1);
        EXPECT_EQ(hit->material, target.materials[hit->triangle]);
        EXPECT_LT(dot(hit->normal, direction), 0);
      }
    }
    EXPECT_GT(hits, 300);
  }
}

TEST(Query, NoRaySlipsThroughAnEdgeOrAVertex) {
  Dice dice(5);
  const Terrain terrain(12, 0.37F, 0.05F, dice);
  for (const Geometry& geometry :
       {Geometry{terrain.field()}, Geometry{mesh_of(terrain.triangles)}}) {
    for (int trial = 0; trial < 5000; ++trial) {
      const std::uint32_t row = 1 + dice.below(10);
      const Corners& t = terrain.triangles[24 * row + 2 + dice.below(20)];
      const Vec3 aim = t[0] + (t[1] - t[0]) * (trial % 2 == 0 ? 0 : dice.between(0, 1));
      const Vec3 direction = normalized(Vec3{0, -1, 0} + dice.in_cube(trial % 3 == 0 ? 0 : 0.3F));
      ASSERT_TRUE(cast_ray(*detail::to_collider(geometry), aim - direction * 3, direction, 4));
    }
  }
}

}  // namespace
}  // namespace retick::test
