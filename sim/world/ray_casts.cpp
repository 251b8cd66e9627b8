// World: ray casts.
#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "sim/geometry/triangle_tree.hpp"
#include "sim/world/arguments.hpp"
#include "sim/world/search.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Engine;
using detail::Slot;

Status detail::check_path(const Vec3& direction, float max_distance) {
  RETICK_TRY(check("direction", direction, 1e30F));
  RETICK_TRY(check("max_distance", max_distance, 0, kMaxQueryDistance));
  return direction == Vec3{} ? Error{ErrorCode::InvalidArgument, "direction is zero"} : Status{};
}

namespace {

Status check(const Ray& ray) {
  RETICK_TRY(detail::check("ray origin", ray.origin));
  return detail::check_path(ray.direction, ray.max_distance);
}

struct RayProbe {
  /// The rest of the ray from a shape's box on, in the shape's frame, where floats are enough.
  struct Local {
    Quat rotation;
    Vec3 origin;
    Vec3 direction;
    float reach;
  };

  explicit RayProbe(const Ray& given)
      : ray(given),
        direction(normalized(to_position(ray.direction))),
        key(ray.origin, {}, to_vec3(direction)) {}

  [[nodiscard]] Local local(const Engine& engine, Slot shape, float start) const {
    const detail::Pose pose = engine.graph.pose(shape);
    const Vec3 from = to_vec3(ray.origin - pose.position + direction * double{start});
    return {pose.rotation, unrotate(pose.rotation, from),
            unrotate(pose.rotation, to_vec3(direction)), ray.max_distance - start};
  }

  [[nodiscard]] std::optional<QueryHit> hit(const Engine& engine, Slot shape, float start) const {
    const Local rest = local(engine, shape, start);
    const std::optional<detail::LocalHit> found =
        detail::cast_ray(engine.graph.collider(shape), rest.origin, rest.direction, rest.reach);
    if (!found) {
      return std::nullopt;
    }
    const double distance = double{start} + max(found->distance, 0.0F);
    return QueryHit{.shape = engine.tables.shape_id(shape),
                    .point = ray.origin + direction * distance,
                    .normal = rotate(rest.rotation, found->normal),
                    .distance = min(static_cast<float>(distance), ray.max_distance),
                    .triangle = found->triangle,
                    .material = found->material};
  }

  const Ray& ray;
  Position direction;
  detail::MovingBox key;
};

/// The rays' indices with those that start near each other together, so that they find the same
/// nodes and triangles in cache.
std::vector<std::uint32_t> in_order_of_origin(std::span<const Ray> rays) {
  constexpr std::uint32_t kSide = 32;
  Position low = rays[0].origin;
  Position high = low;
  for (const Ray& ray : rays) {
    low = min(low, ray.origin);
    high = max(high, ray.origin);
  }
  const double rate = (kSide - 0.5) / max(max(high.x - low.x, high.z - low.z), 1.0);
  const auto cell = [&](const Ray& ray) {
    const Position at = (ray.origin - low) * rate;
    return static_cast<std::uint32_t>(at.x) * kSide + static_cast<std::uint32_t>(at.z);
  };
  std::array<std::uint32_t, std::size_t{kSide} * kSide> ends{};
  for (const Ray& ray : rays) {
    ++ends[cell(ray)];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::uint32_t> order(rays.size());
  for (auto i = static_cast<std::uint32_t>(rays.size()); i-- > 0;) {
    order[--ends[cell(rays[i])]] = i;
  }
  return order;
}

/// Casts through four-way copies of the graph's trees. Returns false if it could not make them.
bool cast_many(const Engine& engine, std::span<const Ray> rays, std::span<QueryHit> hits) {
  const detail::BoundsTree& statics = engine.graph.static_tree();
  std::array<detail::TriangleTree, 2> wide;
  if (!statics.widen_into(wide[0]) || !engine.graph.moving_tree().widen_into(wide[1])) {
    return false;
  }
  constexpr std::size_t kGrain = 64;
  const std::vector<std::uint32_t> order = in_order_of_origin(rays);
  engine.team.for_each(order.size(), kGrain, [&](std::uint32_t place, std::uint32_t /*thread*/) {
    const std::uint32_t i = order[place];
    const RayProbe probe(rays[i]);
    const auto walk = [&](const detail::BoundsTree& tree, const detail::MovingBox& key,
                          const float& limit, const auto& offer) {
      wide[&tree == &statics ? 0 : 1].sweep({key.box().low, key.box().high},
                                            to_vec3(probe.direction), limit, [&](Slot shape) {
                                              offer(shape);
                                              return true;
                                            });
    };
    hits[i] = closest_hit(engine, rays[i], probe, walk)
                  .value_or(QueryHit{.distance = rays[i].max_distance});
  });
  return true;
}

}  // namespace

Result<std::optional<QueryHit>> World::cast_ray(const Ray& ray) const {
  RETICK_TRY(check(ray));
  engine_->graph.update();
  return closest_hit(*engine_, ray, RayProbe(ray));
}

Result<bool> World::cast_ray_any(const Ray& ray) const {
  RETICK_TRY(check(ray));
  engine_->graph.update();
  const RayProbe probe(ray);
  float limit = ray.max_distance;
  search(*engine_, ray.filter, probe.key, limit, [&](Slot shape, float start) {
    const RayProbe::Local rest = probe.local(*engine_, shape, start);
    if (ray_hits(engine_->graph.collider(shape), rest.origin, rest.direction, rest.reach)) {
      limit = detail::kStop;
    }
  });
  return limit == detail::kStop;
}

Status World::cast_ray_all(const Ray& ray, std::vector<QueryHit>& out) const {
  RETICK_TRY(check(ray));
  engine_->graph.update();
  all_hits(*engine_, ray, RayProbe(ray), out);
  return {};
}

Status World::cast_rays(std::span<const Ray> rays, std::vector<QueryHit>& out) const {
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (const Status status = check(rays[i]); !status) {
      return Error{status.error().code, "ray " + std::to_string(i) + ": " + status.error().message};
    }
  }
  engine_->graph.update();
  out.resize(rays.size());
  // Copying the trees pays only if there are many rays for their size.
  if (rays.size() > 16 + engine_->tables.shapes.size() / 4 && cast_many(*engine_, rays, out)) {
    return {};
  }
  for (std::size_t i = 0; i < rays.size(); ++i) {
    out[i] = closest_hit(*engine_, rays[i], RayProbe(rays[i]))
                 .value_or(QueryHit{.distance = rays[i].max_distance});
  }
  return {};
}

}  // namespace retick
