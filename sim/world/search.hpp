// The search behind every spatial query.
//
// The trees are caches, so their shape must not matter. A probe gives each box a key, which is
// never higher for a box around it, rounding included. A shape's hit is worked out from the query
// and the shape alone, and is never nearer than the key of its tight box. So no pruning can hide a
// hit.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "sim/base/sort.hpp"
#include "sim/state/canonical.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/query_defs.hpp"

namespace retick::detail {

static_assert(kNotATriangle == kNoTriangle);

/// The key of a box that a probe does not reach.
inline constexpr float kOutOfReach = std::numeric_limits<float>::max();
/// A limit that ends a search.
inline constexpr float kStop = -1;
inline constexpr float kMaxQueryDistance = 1e12F;
/// Covers the rounding of a key.
inline constexpr float kKeyShrink = 1 - 1e-6F;

/// A box that moves along a unit direction. The key is how far it goes before it meets another.
class MovingBox {
 public:
  MovingBox(const Position& centre, const Vec3& half, const Vec3& direction) {
    // The room lets a query of one shape start clear of it.
    constexpr Vec3 kRoom{1e-3F, 1e-3F, 1e-3F};
    const auto invert = [](float x) { return abs(x) < 1e-20F ? 1e20F : 1 / x; };
    box_ = bounds_around(centre, half + kRoom);
    rate_ = {invert(direction.x), invert(direction.y), invert(direction.z)};
  }

  float operator()(const Bounds& bounds) const {
    const Vec3 a = scale(bounds.low - box_.high, rate_);
    const Vec3 b = scale(bounds.high - box_.low, rate_);
    const Vec3 near = min(a, b);
    const Vec3 far = max(a, b);
    const float in = max(max(near.x, near.y), max(near.z, 0.0F)) * kKeyShrink;
    return in <= min(min(far.x, far.y), far.z) ? in : kOutOfReach;
  }

  [[nodiscard]] const Bounds& box() const { return box_; }

 private:
  Bounds box_;
  Vec3 rate_;
};

/// The key is the distance between the two boxes.
class StillBox {
 public:
  StillBox(const Position& centre, const Vec3& half) : box_(bounds_around(centre, half)) {}

  float operator()(const Bounds& bounds) const {
    const Vec3 gap = max(bounds.low - box_.high, box_.low - bounds.high);
    return length(max(gap, Vec3{})) * kKeyShrink;
  }

 private:
  Bounds box_;
};

inline bool passes(const QueryFilter& query, const Engine& engine, Slot slot) {
  const BodyType type = engine.graph.shape(slot).type;
  if (!(type == BodyType::Dynamic     ? query.dynamic_bodies
        : type == BodyType::Kinematic ? query.kinematic_bodies
                                      : query.static_bodies)) {
    return false;
  }
  const Shape& shape = engine.tables.shapes[slot];
  if ((shape.is_sensor() && !query.sensors) ||
      (query.ignore && engine.tables.shape_id(slot).body == query.ignore)) {
    return false;
  }
  const ShapeFilter filter = shape.filter();
  if (query.group != 0 && query.group == filter.group) {
    return query.group > 0;
  }
  return (query.mask & filter.category) != 0 &&
         (query.category == 0 || (query.category & filter.mask) != 0);
}

struct WalkGraph {
  template <class Key, class Offer>
  void operator()(const BoundsTree& tree, const Key& key, const float& limit,
                  const Offer& offer) const {
    tree.nearest_first(key, limit, offer);
  }
};

/// Calls `visit(shape slot, key)` for each shape that passes the filter and whose key is within the
/// limit, which `visit` may lower. The graph must be up to date.
template <class Key, class Visit, class Walk = WalkGraph>
void search(const Engine& engine, const QueryFilter& filter, const Key& key, const float& limit,
            const Visit& visit, const Walk& walk = {}) {
  const auto offer = [&](Slot shape) {
    const float start = key(engine.graph.shape(shape).tight);
    if (start <= limit && passes(filter, engine, shape)) {
      visit(shape, start);
    }
  };
  if (filter.static_bodies) {
    walk(engine.graph.static_tree(), key, limit, offer);
  }
  if (filter.kinematic_bodies || filter.dynamic_bodies) {
    walk(engine.graph.moving_tree(), key, limit, offer);
  }
}

inline bool comes_before(const QueryHit& a, const QueryHit& b) {
  return a.distance != b.distance ? a.distance < b.distance : a.shape < b.shape;
}

inline QueryHit tidied(QueryHit hit) {
  hit.point = canonical(hit.point);
  hit.normal = canonical(hit.normal);
  hit.distance = canonical(hit.distance);
  return hit;
}

// A probe has `key`, and `hit(engine, shape slot, the shape's key)`, which gives an optional
// QueryHit. A query has `filter` and `max_distance`.

template <class Query, class Probe, class Walk = WalkGraph>
std::optional<QueryHit> closest_hit(const Engine& engine, const Query& query, const Probe& probe,
                                    const Walk& walk = {}) {
  std::optional<QueryHit> best;
  float limit = query.max_distance;
  search(
      engine, query.filter, probe.key, limit,
      [&](Slot shape, float start) {
        const std::optional<QueryHit> hit = probe.hit(engine, shape, start);
        if (hit && (best ? comes_before(*hit, *best) : hit->distance <= limit)) {
          best = hit;
          limit = hit->distance;
        }
      },
      walk);
  return best ? tidied(*best) : best;
}

template <class Query, class Probe>
void all_hits(const Engine& engine, const Query& query, const Probe& probe,
              std::vector<QueryHit>& out) {
  out.clear();
  search(engine, query.filter, probe.key, query.max_distance, [&](Slot shape, float start) {
    const std::optional<QueryHit> hit = probe.hit(engine, shape, start);
    if (hit && hit->distance <= query.max_distance) {
      out.push_back(tidied(*hit));
    }
  });
  sort_items(out, comes_before);
}

/// The checks that rays and shape casts share.
Status check_path(const Vec3& direction, float max_distance);

}  // namespace retick::detail
