#include "sim/world/sweeps.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"
#include "sim/dynamics/contacts.hpp"
#include "sim/dynamics/integrate.hpp"
#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

/// How many are worth handing to another thread.
constexpr std::size_t kBodiesToSweep = 48;

/// Poses are taken relative to an origin near the swept body, where floats are enough.
Transform near(const Position& origin, const Pose& pose) {
  return {to_vec3(pose.position - origin), pose.rotation};
}

Pose from_near(const Position& origin, const Transform& pose) {
  return {canonical(moved(origin, pose.position)), canonical(normalized(pose.rotation))};
}

ShapeSweep shape_sweep(const Position& origin, const Pose& from, const Pose& to,
                       const Transform& shape = {}) {
  return {near(origin, from) * shape, near(origin, to) * shape, inverse(shape).position};
}

}  // namespace

void Sweeps::run() {
  moved_.clear();
  if (tables_.sweeps.size() == 0) {
    return;
  }
  graph_.update();
  list_bodies();
  stops_.resize(swept_.size());
  tables_.team.for_each(swept_.size(), kBodiesToSweep, [&](std::uint32_t i, std::uint32_t thread) {
    stops_[i] = sweep(swept_[i], thread);
  });
  for (std::size_t i = 0; i < swept_.size(); ++i) {
    if (const std::optional<Pose>& stop = stops_[i]) {
      Motion& motion = tables_.motions.edit(swept_[i]);
      motion.position = stop->position;
      motion.rotation = stop->rotation;
      motion.awake = 1;
      motion.rest_time = 0;
      moved_.push_back(swept_[i]);
    }
  }
  for (const Slot body : fast_) {
    tables_.sweeps.erase(body);
  }
  for (const BoundsTree::Index leaf : leaves_) {
    paths_.remove(leaf);
  }
  leaves_.clear();
}

Sweeps::Path Sweeps::path_of(Slot body) const {
  const Pose end{tables_.motions[body].position, tables_.motions[body].rotation};
  if (!tables_.sweeps.has(body)) {
    return {end, end};
  }
  return {{tables_.sweeps[body].position, tables_.sweeps[body].rotation}, end};
}

Bounds Sweeps::bounds_of(Slot body, const Path& path) const {
  const float reach = tables_.bodies[body].extent + kContactMargin;
  return merged(bounds_around(path.from.position, {reach, reach, reach}),
                bounds_around(path.to.position, {reach, reach, reach}));
}

void Sweeps::list_bodies() {
  fast_.clear();
  bool bullets = false;
  tables_.sweeps.take_changes([&](Slot body) {
    if (tables_.sweeps.has(body)) {
      fast_.push_back(body);
      bullets = bullets || tables_.bodies[body].has(Body::kBullet);
    }
  });
  swept_.clear();
  bool pushers = false;
  for (const Slot body : fast_) {
    const bool dynamic = tables_.bodies[body].type == BodyType::Dynamic;
    if (!dynamic || bullets) {
      leaves_.push_back(paths_.insert(bounds_of(body, path_of(body)), body));
    }
    if (dynamic) {
      swept_.push_back(body);
      continue;
    }
    pushers = true;
    const Bounds bounds = bounds_of(body, path_of(body));
    graph_.moving_tree().overlapping(bounds, [&](Slot shape) {
      const ShapeNode& node = graph_.shape(shape);
      if (node.type == BodyType::Dynamic && overlap(bounds, node.tight) &&
          tables_.bodies[node.body].sweep_distance != kNeverSwept) {
        swept_.push_back(node.body);
      }
    });
  }
  if (pushers) {
    sort_items(swept_);
    swept_.erase(std::unique(swept_.begin(), swept_.end()), swept_.end());
  }
}

std::optional<Pose> Sweeps::sweep(Slot body, std::uint32_t thread) const {
  const Path path = path_of(body);
  const std::optional<Stop> stop = first_stop(body, path, false, thread);
  if (!stop) {
    return std::nullopt;
  }
  const Position& origin = path.from.position;
  const Transform met = pose_at(shape_sweep(origin, path.from, path.to), stop->fraction);
  Pose pose = from_near(origin, met);

  // What it met moves on for the rest of the step and takes it along, unless that is a bullet which
  // is stopped here too. A wall has the last word.
  const Slot target = graph_.shape(stop->target).body;
  const Body& other = tables_.bodies[target];
  if (tables_.sweeps.has(target) &&
      !(other.type == BodyType::Dynamic && other.has(Body::kBullet))) {
    const Path theirs = path_of(target);
    const ShapeSweep carrier = shape_sweep(origin, theirs.from, theirs.to);
    Transform carried = carrier.to * (inverse(pose_at(carrier, stop->fraction)) * met);
    carried.rotation = met.rotation;
    const Path rest{pose, from_near(origin, carried)};
    const std::optional<Stop> wall = first_stop(body, rest, true, thread);
    pose = wall
               ? from_near(origin, pose_at(shape_sweep(origin, rest.from, rest.to), wall->fraction))
               : rest.to;
  }
  const std::uint32_t locks = tables_.bodies[body].locks;
  pose.position = {(locks & 1U) != 0 ? origin.x : pose.position.x,
                   (locks & 2U) != 0 ? origin.y : pose.position.y,
                   (locks & 4U) != 0 ? origin.z : pose.position.z};
  return pose;
}

std::optional<Sweeps::Stop> Sweeps::first_stop(Slot body, const Path& path, bool only_static,
                                               std::uint32_t thread) const {
  const Bounds bounds = bounds_of(body, path);
  const bool fast = tables_.sweeps.has(body);
  const bool bullet = fast && tables_.bodies[body].has(Body::kBullet);
  std::optional<Stop> first;
  const auto try_still = [&](Slot shape) {
    const ShapeNode& node = graph_.shape(shape);
    if ((node.type != BodyType::Dynamic || bullet) && !tables_.sweeps.has(node.body) &&
        overlap(bounds, node.tight)) {
      try_target(body, path, shape, first);
    }
  };
  if (fast || only_static) {
    graph_.static_tree().overlapping(bounds, try_still, thread);
  }
  if (only_static) {
    return first;
  }
  if (bullet || (fast && graph_.has_kinematic_shapes())) {
    graph_.moving_tree().overlapping(bounds, try_still, thread);
  }
  const auto try_moving = [&](Slot other) {
    if (other != body && (tables_.bodies[other].type != BodyType::Dynamic || bullet)) {
      graph_.for_each_shape(other, [&](Slot shape) { try_target(body, path, shape, first); });
    }
  };
  paths_.overlapping(bounds, try_moving, thread);
  return first;
}

void Sweeps::try_target(Slot body, const Path& path, Slot target,
                        std::optional<Stop>& first) const {
  if (graph_.shape(target).sensor) {
    return;
  }
  const Position& origin = path.from.position;
  const Path theirs = path_of(graph_.shape(target).body);
  const ShapeSweep target_sweep =
      shape_sweep(origin, theirs.from, theirs.to, graph_.local_frame(target));
  if (!tables_.sweeps.has(body) && tables_.sweeps.has(graph_.shape(target).body)) {
    // A platform is fast for its own thickness long before it could skip what rides on it.
    const Vec3 shift = (target_sweep.to * inverse(target_sweep.from)).position;
    if (length(shift) <= tables_.bodies[body].sweep_distance / 2) {
      return;
    }
  }
  graph_.for_each_shape(body, [&](Slot shape) {
    if (graph_.shape(shape).sensor || !may_collide(tables_, graph_, shape, target)) {
      return;
    }
    const std::optional<Impact> impact =
        time_of_impact(graph_.collider(target), target_sweep, graph_.collider(shape),
                       shape_sweep(origin, path.from, path.to, graph_.local_frame(shape)));
    if (impact && (!first || impact->fraction < first->fraction ||
                   (impact->fraction == first->fraction &&
                    tables_.shape_id(target) < tables_.shape_id(first->target)))) {
      first = Stop{impact->fraction, target};
    }
  });
}

}  // namespace retick::detail
