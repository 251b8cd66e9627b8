// Every query against brute force: the slow distance of tests/geometry/oracle.hpp, taken to every
// convex shape and every triangle of the world, and minimised along the query's path.
#include <gtest/gtest.h>

#include <array>
#include <map>

#include "sim/world/internals.hpp"
#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/conformance/lab.hpp"
#include "tests/geometry/oracle.hpp"

namespace retick::catalogue {
namespace {

using test::Solid;

constexpr double kTolerance = 1e-3;

/// A convex shape or one triangle, relative to the site.
struct Piece {
  Solid solid;
  Position centre;
  double radius = 0;
  std::uint32_t triangle = kNotATriangle;
};

Piece piece_of(const Geometry& shape, const Transform& pose) {
  const detail::Collider collider = *detail::to_collider(shape);
  return {test::solid_of(collider, pose), to_position(pose.position), bounding_radius(collider)};
}

/// A query's shape or point, and the line along which it moves.
struct Path {
  Piece start;
  Position direction;
  double reach = 0;

  [[nodiscard]] double distance_at(const Piece& target, double along) const {
    Solid moved = start.solid;
    for (Position& vertex : moved.vertices) {
      vertex += direction * along;
    }
    return test::signed_distance(target.solid, moved);
  }

  /// The least distance up to `end`, or some positive number if that is plainly positive. The
  /// distance is convex along a line, so a golden-section search finds it.
  [[nodiscard]] double least_distance(const Piece& target, double end) const {
    const Position offset = target.centre - start.centre;
    const double abreast = clamp(dot(offset, direction), 0.0, end);
    if (length(offset - direction * abreast) > target.radius + start.radius + 0.01) {
      return 1;
    }
    constexpr double kGolden = 0.6180339887498949;
    double from = 0;
    double to = end;
    double best = kGolden * end;
    double least = distance_at(target, best);
    const double precision = start.radius == 0 ? 1e-7 : 2e-4;
    while (to - from > precision && least > -2 * kTolerance && least < (to - from) + 0.01) {
      const double next = best - from > to - best ? best - (1 - kGolden) * (best - from)
                                                  : best + (1 - kGolden) * (to - best);
      if (const double distance = distance_at(target, next); distance < least) {
        (next < best ? to : from) = best;
        best = next;
        least = distance;
      } else {
        (next < best ? from : to) = next;
      }
    }
    return least;
  }

  /// A point cannot be inside a triangle, so there it is enough to touch.
  [[nodiscard]] bool surely_enters(const Piece& target, double end) const {
    const bool flat = start.radius == 0 && target.triangle != kNotATriangle;
    return end >= 0 && least_distance(target, end) < (flat ? 1e-6 : -kTolerance);
  }
};

class Queries : public testing::TestWithParam<double> {
 protected:
  using Pieces = std::map<ShapeId, std::vector<Piece>>;

  Queries() {
    land_.materials = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (const Geometry& surface : {Geometry{land_.mesh()}, Geometry{land_.field()}}) {
      add(world_,
          {.type = static_cast<BodyType>(world_.body_count()),
           .position = site_ + Position{-3, -1, -3},
           .rotation = normalized(Quat{dice_.real(-0.3F, 0.3F), 0, dice_.real(-0.3F, 0.3F), 1}),
           .shape = surface});
    }
  }

  /// Calls `ask` many times, after each of a write, a step and a rewind.
  template <class Ask>
  void as_the_world_changes(int count, const Ask& ask) {
    for (int round = 0; round < (kFullSize ? 6 : 3); ++round) {
      add_bodies();
      run(world_, round % 3 == 0 ? 0 : 10);
      if (round % 3 == 2) {
        ASSERT_TRUE(world_.rewind(world_.tick() - 4));
      }
      for (int i = 0; i < (kFullSize ? count : count / 4); ++i) {
        SCOPED_TRACE(testing::Message() << "round " << round << ", query " << i);
        const QueryFilter filter = draw_filter();
        ASSERT_NO_FATAL_FAILURE(ask(filter, pieces_for(filter)));
      }
    }
    EXPECT_GT(found_, kFullSize ? count : 0);
  }

  void add_bodies() {
    const auto shape = [&] {
      const std::uint32_t kind = dice_.below(100);
      return any_convex(kind, dice_.real(0.2F, 1));
    };
    const auto filter = [&] {
      return Filter{1U << dice_.below(2), dice_.between(1, 3),
                    static_cast<int>(dice_.below(3)) - 1};
    };
    for (int i = 0; i < 5; ++i) {
      const auto type = static_cast<BodyType>(dice_.below(3));
      const BodyId id = add(world_, {.type = type,
                                     .position = site_ + to_position(dice_.vector(3)),
                                     .rotation = dice_.rotation(),
                                     .velocity = dice_.vector(type == BodyType::Static ? 0 : 3),
                                     .shape = shape(),
                                     .filter = filter(),
                                     .options = {.parked = dice_.one_in(8)}});
      if (dice_.one_in(2)) {
        (void)*world_.add_shape(
            id, {shape(), {}, dice_.vector(1), dice_.rotation(), {}, filter(), dice_.one_in(2)});
      }
    }
  }

  QueryFilter draw_filter() {
    if (dice_.one_in(2)) {
      return {};
    }
    return {dice_.below(4),   dice_.between(1, 3),   static_cast<int>(dice_.below(3)) - 1,
            !dice_.one_in(4), !dice_.one_in(4),      !dice_.one_in(4),
            dice_.one_in(2),  BodyId{dice_.below(8)}};
  }

  [[nodiscard]] bool may_find(const QueryFilter& query, const ShapeId& id) const {
    const ShapeDef def = *world_.shape(id);
    const std::array types{query.static_bodies, query.kinematic_bodies, query.dynamic_bodies};
    const bool grouped = def.filter.group != 0 && def.filter.group == query.group;
    const bool wanted = (def.filter.category & query.mask) != 0;
    const bool willing = query.category == 0 || (def.filter.mask & query.category) != 0;
    return types.at(static_cast<std::size_t>(state(world_, id.body).type)) &&
           !world_.options(id.body)->parked && id.body != query.ignore &&
           (query.sensors || !def.sensor) && (grouped ? query.group > 0 : wanted && willing);
  }

  [[nodiscard]] std::vector<Piece> pieces_of(const ShapeId& id) const {
    const BodyState body = state(world_, id.body);
    const ShapeDef def = *world_.shape(id);
    const Transform pose{to_vec3(body.position - site_) + rotate(body.rotation, def.position),
                         body.rotation * def.rotation};
    if (id.body.serial() > 2) {
      return {piece_of(def.shape, pose)};
    }
    std::vector<Piece> triangles;
    for (std::uint32_t n = 0; n < land_.indices.size() / 3; ++n) {
      std::array<Vec3, 3> corners;
      for (std::uint32_t k = 0; k < 3; ++k) {
        corners.at(k) =
            pose.position + rotate(pose.rotation, land_.vertices[land_.indices[3 * n + k]]);
      }
      triangles.push_back({test::solid_of(corners), to_position(corners[1]), 3.5, n});
    }
    return triangles;
  }

  [[nodiscard]] Pieces pieces_for(const QueryFilter& filter) const {
    Pieces pieces;
    std::vector<BodyId> bodies;
    std::vector<ShapeId> shapes;
    world_.bodies(bodies);
    for (const BodyId body : bodies) {
      world_.shapes(body, shapes).expect();
      for (const ShapeId& shape : shapes) {
        if (may_find(filter, shape)) {
          pieces[shape] = pieces_of(shape);
        }
      }
    }
    return pieces;
  }

  /// The hits must be in order, on the piece that they name, and led by `closest`.
  void check_list(const Pieces& pieces, const std::optional<QueryHit>& closest) {
    ASSERT_EQ(closest, hits_.empty() ? std::nullopt : std::optional(hits_[0]));
    for (std::size_t i = 0; i < hits_.size(); ++i) {
      const QueryHit& hit = hits_[i];
      ASSERT_TRUE(i == 0 || std::tie(hits_[i - 1].distance, hits_[i - 1].shape) <
                                std::tie(hit.distance, hit.shape));
      ASSERT_TRUE(pieces.contains(hit.shape));
      ASSERT_EQ(hit.material, hit.triangle == kNotATriangle ? 0 : hit.triangle / 2);
      if (hit.distance > 0) {
        const Solid& solid = piece_hit(pieces, hit).solid;
        const Vec3 point = to_vec3(hit.point - site_);
        ASSERT_NEAR(test::signed_distance(solid, point), 0, kTolerance);
        ASSERT_NEAR(test::signed_distance(solid, point + hit.normal), 1, 2 * kTolerance);
      }
      ++found_;
    }
  }

  static const Piece& piece_hit(const Pieces& pieces, const QueryHit& hit) {
    return pieces.at(hit.shape).at(hit.triangle == kNotATriangle ? 0 : hit.triangle);
  }

  /// The path must touch at each hit, and enter no shape before its hit or without one.
  void check_path(const Pieces& pieces, const Path& path) const {
    for (const auto& [id, parts] : pieces) {
      SCOPED_TRACE(testing::Message() << "body " << id.body.serial());
      const auto hit = std::ranges::find(hits_, id, &QueryHit::shape);
      if (path.start.radius == 0 && parts.size() == 1 && path.distance_at(parts[0], 0) < 0) {
        ASSERT_EQ(hit, hits_.end()) << "a ray from inside";
        continue;
      }
      for (const Piece& part : parts) {
        ASSERT_FALSE(
            path.surely_enters(part, hit == hits_.end() ? path.reach : hit->distance - 0.003));
      }
      if (hit != hits_.end()) {
        const double gap = path.distance_at(piece_hit(pieces, *hit), hit->distance);
        ASSERT_LE(hit->distance, path.reach);
        ASSERT_NEAR(hit->distance == 0 ? max(gap, 0.0) : gap, 0, kTolerance);
      }
    }
  }

  static Piece point_at(const Vec3& point) {
    return {test::solid_of(to_position(point)), to_position(point)};
  }

  const Position site_{GetParam(), -0.1 * GetParam(), GetParam()};
  World world_ = *World::create({.settings = {.gravity = {}}, .history = {.ticks = 16}});
  Landscape land_{3, 2, 0.7F};
  Dice dice_{static_cast<std::uint64_t>(GetParam())};
  std::vector<QueryHit> hits_;
  int found_ = 0;
};

INSTANTIATE_TEST_SUITE_P(NearAndFar, Queries, testing::Values(0.0, 30'000.0));

TEST_P(Queries, RaysAgreeWithBruteForce) {
  as_the_world_changes(40, [&](const QueryFilter& filter, const Pieces& pieces) {
    const Vec3 from = dice_.vector(4);
    const Ray ray{site_ + to_position(from),
                  dice_.one_in(8) ? Vec3{0, -2, 0} : dice_.vector(2) - from, dice_.real(1, 12),
                  filter};
    world_.cast_ray_all(ray, hits_).expect();
    ASSERT_NO_FATAL_FAILURE(check_list(pieces, *world_.cast_ray(ray)));
    check_path(pieces, {point_at(from), normalized(to_position(ray.direction)), ray.max_distance});
    ASSERT_EQ(*world_.cast_ray_any(ray), !hits_.empty());
    std::vector<QueryHit> bulk;
    world_.cast_rays(std::array{ray, ray}, bulk).expect();
    const QueryHit first = hits_.empty() ? QueryHit{.distance = ray.max_distance} : hits_[0];
    ASSERT_EQ(bulk, std::vector(2, first));

    // A large batch takes other trees and another order, and must give the same answers.
    std::vector<Ray> rays(80, ray);
    for (std::size_t i = 1; i < rays.size(); ++i) {
      rays[i].origin = site_ + to_position(from * (1 - static_cast<float>(i) / 40));
    }
    world_.cast_rays(rays, bulk).expect();
    for (std::size_t i = 0; i < rays.size(); ++i) {
      ASSERT_EQ(bulk[i],
                world_.cast_ray(rays[i])->value_or(QueryHit{.distance = ray.max_distance}));
    }
  });
}

TEST_P(Queries, ShapeCastsAgreeWithBruteForce) {
  as_the_world_changes(12, [&](const QueryFilter& filter, const Pieces& pieces) {
    const Vec3 from = dice_.vector(4);
    const ShapeCast cast{any_convex(dice_.below(100)), site_ + to_position(from), dice_.rotation(),
                         dice_.vector(2) - from,       dice_.real(1, 12),         filter};
    world_.cast_shape_all(cast, hits_).expect();
    ASSERT_NO_FATAL_FAILURE(check_list(pieces, *world_.cast_shape(cast)));
    check_path(pieces, {piece_of(cast.shape, {from, cast.rotation}),
                        normalized(to_position(cast.direction)), cast.max_distance});
  });
}

TEST_P(Queries, OverlapsAgreeWithBruteForce) {
  as_the_world_changes(24, [&](const QueryFilter& filter, const Pieces& pieces) {
    const Vec3 at = dice_.vector(3);
    const Overlap query{any_convex(dice_.below(100), 1.2F), site_ + to_position(at),
                        dice_.rotation(), filter};
    std::vector<ShapeId> ids;
    world_.overlap(query, ids).expect();
    const Path path{piece_of(query.shape, {at, query.rotation})};
    std::vector<ShapeId> expected;
    for (const auto& [id, parts] : pieces) {
      double least = 1;
      for (const Piece& part : parts) {
        least = min(least, path.least_distance(part, 0));
      }
      if (abs(least) < kTolerance ? std::ranges::count(ids, id) > 0 : least < 0) {
        expected.push_back(id);
      }
    }
    ASSERT_EQ(ids, expected);
    found_ += static_cast<int>(ids.size());
  });
}

TEST_P(Queries, ClosestPointsAgreeWithBruteForce) {
  as_the_world_changes(24, [&](const QueryFilter& filter, const Pieces& pieces) {
    const Vec3 at = dice_.vector(4);
    const PointQuery query{site_ + to_position(at), dice_.real(0, 3), filter};
    world_.closest_points(query, hits_).expect();
    ASSERT_NO_FATAL_FAILURE(check_list(pieces, *world_.closest_point(query)));
    for (const auto& [id, parts] : pieces) {
      double least = 1e9;
      for (const Piece& part : parts) {
        least = min(least, max(test::signed_distance(part.solid, at), 0.0));
      }
      const auto hit = std::ranges::find(hits_, id, &QueryHit::shape);
      if (hit == hits_.end()) {
        ASSERT_GT(least, query.max_distance - kTolerance);
      } else {
        ASSERT_LE(hit->distance, query.max_distance);
        ASSERT_NEAR(hit->distance, least, kTolerance);
        ASSERT_NEAR(length(hit->point - query.point), least, kTolerance);
      }
    }
  });
}

TEST(QueryOrder, TiesGoToTheLowerIdHoweverTheTreesAreBuilt) {
  World world = make_space();
  std::vector<ShapeId> in_order;
  for (const int spawner : {5, 2, 7, 1, 3, 6, 4}) {
    const BodyId id = add(world, {.type = static_cast<BodyType>(spawner % 3),
                                  .shape = Box{},
                                  .by = static_cast<Spawner>(spawner)});
    in_order.insert(in_order.end(), {{id, 0}, *world.add_shape(id, {.shape = Box{}})});
  }
  std::ranges::sort(in_order);
  const Ray ray{{0, 5, 0}, {0, -1, 0}};
  const ShapeCast cast{Sphere{}, ray.origin, {}, ray.direction};
  std::array<std::vector<QueryHit>, 3> lists;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    WorldInternals::shuffle_slots(world, seed);
    world.cast_ray_all(ray, lists[0]).expect();
    world.cast_shape_all(cast, lists[1]).expect();
    world.closest_points({ray.origin}, lists[2]).expect();
    for (const std::vector<QueryHit>& hits : lists) {
      ASSERT_TRUE(std::ranges::equal(hits, in_order, {}, &QueryHit::shape));
    }
    EXPECT_EQ(*world.cast_ray(ray), lists[0][0]);
    EXPECT_EQ(*world.cast_shape(cast), lists[1][0]);
    EXPECT_EQ(*world.closest_point({ray.origin}), lists[2][0]);
  }
}

}  // namespace
}  // namespace retick::catalogue
