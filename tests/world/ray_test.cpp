// Ray casts against an oracle that knows no tree and no intersection formula: it marches along the
// ray by the distance to the nearest shape, in doubles.
#include <gtest/gtest.h>

#include <array>
#include <limits>

#include "tests/catalogue/dice.hpp"
#include "tests/conformance/lab.hpp"

namespace retick::catalogue {
namespace {

using Rotation = Quaternion<double>;

Rotation widen(const Quat& q) { return normalized(Rotation{q.x, q.y, q.z, q.w}); }

struct Solid {
  ShapeId id;
  Geometry shape;
  Position position;
  Rotation rotation;

  /// Negative inside.
  [[nodiscard]] double distance(const Position& point) const {
    const Position p = unrotate(rotation, point - position);
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
      return length(p) - sphere->radius;
    }
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
      const double reach = capsule->half_height;
      return length(p - Position{0, clamp(p.y, -reach, reach), 0}) - capsule->radius;
    }
    const Position out = abs(p) - to_position(std::get<Box>(shape).half_extents);
    return length(max(out, Position{})) + min(max(out.x, max(out.y, out.z)), 0.0);
  }

  /// How far the ray goes before it is within `skin` of the surface; infinity if it never is.
  [[nodiscard]] double march(const Ray& ray, double skin) const {
    const Position direction = normalized(to_position(ray.direction));
    for (double travelled = 0; travelled <= ray.max_distance;) {
      const double clear = distance(ray.origin + direction * travelled) - skin;
      if (clear < 1e-6) {
        return travelled;
      }
      travelled += clear;
    }
    return std::numeric_limits<double>::infinity();
  }
};

std::vector<Solid> solids_of(const World& world) {
  std::vector<Solid> solids;
  std::vector<BodyId> bodies;
  std::vector<ShapeId> shapes;
  world.bodies(bodies);
  for (const BodyId id : bodies) {
    const BodyState body = state(world, id);
    world.shapes(id, shapes).expect();
    for (const ShapeId& shape : shapes) {
      const ShapeDef def = *world.shape(shape);
      const Rotation rotation = widen(body.rotation);
      solids.push_back({shape, def.shape,
                        body.position + rotate(rotation, to_position(def.position)),
                        rotation * widen(def.rotation)});
    }
  }
  return solids;
}

constexpr double kSkin = 1e-3;

/// The hit must lie on its shape, and the ray must not pass through any shape before it.
void check_hit(const std::vector<Solid>& solids, const Ray& ray,
               const std::optional<QueryHit>& hit) {
  const double reached = hit ? hit->distance : ray.max_distance;
  for (const Solid& solid : solids) {
    if (solid.id.body != ray.filter.ignore && solid.distance(ray.origin) > kSkin) {
      ASSERT_GE(solid.march(ray, -kSkin), reached) << "passed body " << solid.id.body.serial();
    }
  }
  if (!hit) {
    return;
  }
  const auto solid = std::ranges::find(solids, hit->shape, &Solid::id);
  ASSERT_NE(solid, solids.end());
  ASSERT_NE(hit->shape.body, ray.filter.ignore);
  ASSERT_LE(hit->distance, ray.max_distance);
  ASSERT_GT(solid->distance(ray.origin), -kSkin);
  ASSERT_LT(length(ray.origin + normalized(to_position(ray.direction)) * reached - hit->point),
            kSkin);
  ASSERT_NEAR(solid->distance(hit->point), 0, kSkin);
  ASSERT_NEAR(solid->distance(hit->point + to_position(hit->normal)), 1, 2 * kSkin);
}

void churn(World& world, const Position& site, Dice& dice) {
  const auto shape = [&]() -> Geometry {
    const Vec3 size{dice.real(0.1F, 1), dice.real(0.1F, 1), dice.real(0.1F, 1)};
    return dice.pick(std::array<Geometry, 3>{Sphere{size.x}, Capsule{size.x, size.y}, Box{size}});
  };
  for (int i = 0; i < 10; ++i) {
    const auto type = static_cast<BodyType>(dice.below(3));
    const BodyId id = add(world, {.type = type,
                                  .position = site + to_position(dice.vector(7)),
                                  .rotation = dice.rotation(),
                                  .velocity = dice.vector(type == BodyType::Static ? 0 : 3),
                                  .shape = shape()});
    if (dice.one_in(3)) {
      (void)*world.add_shape(id, {shape(), {}, dice.vector(2), dice.rotation()});
    }
  }
  std::vector<BodyId> ids;
  world.bodies(ids);
  const BodyId moved = dice.pick(ids);
  world.set_pose(moved, site + to_position(dice.vector(7)), {}).expect();
  world.destroy_body(dice.pick(ids)).expect();
}

TEST(RayCast, AgreesWithMarchingThroughEveryShapeAsTheWorldChanges) {
  for (const Position site : {Position{}, Position{30'000, -5000, 30'000}}) {
    World world = *World::create({.settings = {.gravity = {}}, .history = {.ticks = 16}});
    Dice dice(5);
    int hits = 0;
    for (int round = 0; round < 12; ++round) {
      // Rays follow each of a write, a step and a rewind.
      churn(world, site, dice);
      run(world, round % 3 == 0 ? 0 : 10);
      if (round % 3 == 2) {
        ASSERT_TRUE(world.rewind(world.tick() - 14));
      }
      const std::vector<Solid> solids = solids_of(world);
      for (int i = 0; i < 150; ++i) {
        const Vec3 from = dice.vector(9);
        const Ray ray{.origin = site + to_position(from),
                      .direction = i % 10 == 0 ? Vec3{0, -2, 0} : dice.vector(6) - from,
                      .max_distance = dice.real(1, 30),
                      .filter = {.ignore = dice.pick(solids).id.body}};
        const std::optional<QueryHit> hit = *world.cast_ray(ray);
        ASSERT_NO_FATAL_FAILURE(check_hit(solids, ray, hit)) << "round " << round << ", ray " << i;
        hits += hit ? 1 : 0;
      }
    }
    EXPECT_GT(hits, 200);
  }
}

TEST(RayCast, GivesATieToTheLowerId) {
  World world = make_space();
  add(world, {.shape = Box{}, .by = Spawner{2}});
  const BodyId lowest = add(world, {.type = BodyType::Static, .shape = Box{}, .by = Spawner{1}});
  add(world, {.type = BodyType::Static, .shape = Box{}, .by = Spawner{3}});
  const QueryHit hit =
      world.cast_ray({.origin = {0, 5, 0}, .direction = {0, -1, 0}})->value_or(QueryHit{});
  EXPECT_EQ(hit.shape.body, lowest);
  EXPECT_EQ(hit.distance, 4.5F);
}

}  // namespace
}  // namespace retick::catalogue
