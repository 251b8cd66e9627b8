// World: radial explosions.
#include <algorithm>
#include <vector>

#include "sim/base/sort.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/search.hpp"
#include "sim/world/world.hpp"

namespace retick {
namespace {

Status check(const Explosion& explosion) {
  // These keep the impulse on the heaviest body within kForceLimit.
  constexpr float kImpulse = 1e17F;
  constexpr float kSpeed = 1e5F;
  RETICK_TRY(detail::check("explosion centre", explosion.centre));
  RETICK_TRY(detail::check("explosion radius", explosion.radius, detail::kMinShapeSize,
                           detail::kMaxShapeSize));
  RETICK_TRY(detail::check("explosion impulse", explosion.impulse, -kImpulse, kImpulse));
  return detail::check("explosion speed", explosion.speed, -kSpeed, kSpeed);
}

/// A body that holds the centre is thrown whole, and upward if no side is nearer.
Vec3 way_out(const Position& centre, const Position& centre_of_mass) {
  const Position away = centre_of_mass - centre;
  return length_squared(away) > 1e-12 ? to_vec3(normalized(away)) : Vec3{0, 1, 0};
}

}  // namespace

Status World::explode(const Explosion& explosion) {
  RETICK_TRY(check(explosion));
  PointQuery query{explosion.centre, explosion.radius, explosion.filter};
  query.filter.static_bodies = query.filter.kinematic_bodies = false;
  std::vector<QueryHit> hits;
  RETICK_TRY(closest_points(query, hits));
  detail::sort_items(hits, [](const QueryHit& a, const QueryHit& b) {
    return a.shape.body != b.shape.body ? a.shape < b.shape : detail::comes_before(a, b);
  });

  BodyId last;
  for (const QueryHit& hit : hits) {
    if (std::exchange(last, hit.shape.body) == hit.shape.body) {
      continue;
    }
    const detail::Slot slot = engine_->find(last);
    const float strength =
        (explosion.impulse + explosion.speed * engine_->tables.bodies[slot].mass) *
        (explosion.fade ? 1 - hit.distance / explosion.radius : 1);
    const Position middle = engine_->tables.motions[slot].position;
    const Position limit{detail::kWorldLimit, detail::kWorldLimit, detail::kWorldLimit};
    RETICK_TRY(
        hit.distance > 0
            ? apply_impulse_at(last, hit.normal * -strength, max(min(hit.point, limit), -limit))
            : apply_impulse(last, way_out(explosion.centre, middle) * strength));
  }
  return {};
}

}  // namespace retick
