#include "sim/dynamics/graph.hpp"

#include <utility>

#include "sim/base/sort.hpp"

namespace retick::detail {
namespace {

// How many are worth handing to another thread.
constexpr std::size_t kBodiesToFollow = 384;
constexpr std::size_t kShapesToSearch = 48;

template <class Node>
void fit(std::vector<Node>& nodes, const Rows& rows) {
  if (nodes.size() < rows.capacity()) {
    nodes.reserve(rows.capacity());
    nodes.resize(rows.capacity());
  }
}

float girth(const Bounds& bounds) {
  const Vec3 side = bounds.high - bounds.low;
  return side.x + side.y + side.z;
}

float padding(const ShapeNode& node) { return min(0.12F * node.radius, 0.1F); }

bool can_pair(const ShapeNode& a, const ShapeNode& b) {
  if (a.body == b.body) {
    return false;
  }
  if (a.sensor || b.sensor) {
    const ShapeNode& visitor = a.sensor ? b : a;
    return !visitor.sensor && visitor.type != BodyType::Static;
  }
  return a.type == BodyType::Dynamic || b.type == BodyType::Dynamic;
}

}  // namespace

Graph::Graph(Tables& tables)
    : tables_(tables),
      joints_(tables),
      trees_{BoundsTree(tables.team.threads()), BoundsTree(tables.team.threads())},
      findings_(tables.team.threads()) {}

Slot Graph::body_row(BodyId id) {
  const Slot slot = tables_.body_rows.find_or_add({id.value});
  fit(bodies_, tables_.body_rows);
  awake_.reserve(2 * bodies_.size());
  findings_[0].noticed.reserve(bodies_.size());
  return slot;
}

Slot Graph::shape_row(ShapeId id) {
  Rows& rows = tables_.shape_rows;
  if (const Slot slot = rows.find({shape_key(id)}); slot != kNoSlot) {
    return slot;
  }
  const Slot body = body_row(id.body);
  const Slot slot = rows.add({shape_key(id)});
  fit(shapes_, rows);
  moved_.reserve(shapes_.size());
  findings_[0].strayed.reserve(shapes_.size());
  tables_.body_rows.hold(body);
  shapes_[slot] = {.body = body, .next = std::exchange(bodies_[body].first_shape, slot)};
  return slot;
}

/// Also puts the lower shape first.
Key Graph::pair_key(std::array<Slot, 2>& shapes, std::uint8_t part) const {
  Key key{tables_.shape_rows.key(shapes[0])[0], tables_.shape_rows.key(shapes[1])[0], part};
  if (key[1] < key[0]) {
    std::swap(key[0], key[1]);
    std::swap(shapes[0], shapes[1]);
  }
  return key;
}

Slot Graph::pair_row(Slot shape_a, Slot shape_b, std::uint8_t part) {
  std::array<Slot, 2> shapes{shape_a, shape_b};
  const Key key = pair_key(shapes, part);
  Rows& rows = tables_.contact_rows;
  if (const Slot slot = rows.find(key); slot != kNoSlot) {
    return slot;
  }
  // A step goes through the pairs by their lower moving body, and so finds them together.
  constexpr std::uint32_t kBodiesInDistrict = 16;
  const std::array bodies{shapes_[shapes[0]].body, shapes_[shapes[1]].body};
  const Slot owner = bodies[shapes_[shapes[0]].type == BodyType::Static ? 1 : 0];
  const Slot slot = rows.add(key, owner / kBodiesInDistrict);
  fit(pairs_, rows);
  fit(places_, rows);
  pairs_[slot] = {.bodies = bodies, .shapes = shapes, .part = part};
  for (std::uint32_t side = 0; side < 2; ++side) {
    tables_.shape_rows.hold(shapes[side]);
    places_[slot][side] =
        lists_.add(bodies_[bodies[side]].pairs, {2 * slot + side, bodies[1 - side]});
  }
  return slot;
}

void Graph::unlink(Slot slot) {
  const Pair& pair = pairs_[slot];
  for (std::size_t side = 0; side < 2; ++side) {
    const std::uint32_t place = places_[slot][side];
    const PairEnd moved = lists_.remove(bodies_[pair.bodies[side]].pairs, place);
    places_[moved.pair()][moved.side()] = place;
    tables_.shape_rows.let_go(pair.shapes[side]);
  }
}

void Graph::collect(Tick oldest) {
  joints_.collect(oldest);
  tables_.contact_rows.collect(oldest, [&](Slot pair) { unlink(pair); });
  tables_.shape_rows.collect(oldest, [&](Slot shape) {
    const ShapeNode& node = shapes_[shape];
    Slot* link = &bodies_[node.body].first_shape;
    while (*link != shape) {
      link = &shapes_[*link].next;
    }
    *link = node.next;
    tables_.body_rows.let_go(node.body);
  });
  tables_.body_rows.collect(oldest, [](Slot) {});
}

void Graph::propose(Slot slot, bool sensing) {
  Pair& pair = pairs_[slot];
  if (std::exchange(pair.proposed, true)) {
    return;
  }
  tables_.contact_rows.hold(slot);
  if (sensing) {
    pair.sensing = true;
    ++bodies_[pair.bodies[0]].sensing;
    ++bodies_[pair.bodies[1]].sensing;
    watch(slot);
  }
}

void Graph::withdraw(Slot slot) {
  Pair& pair = pairs_[slot];
  if (std::exchange(pair.proposed, false)) {
    tables_.contact_rows.let_go(slot);
  }
  if (std::exchange(pair.sensing, false)) {
    --bodies_[pair.bodies[0]].sensing;
    --bodies_[pair.bodies[1]].sensing;
  }
}

void Graph::watch(Slot pair) {
  if (pairs_[pair].part == 0 && !std::exchange(pairs_[pair].queued, true)) {
    tables_.contact_rows.hold(pair);
    watched_.push_back(pair);
  }
}

std::span<const Slot> Graph::awake_bodies() {
  std::erase_if(awake_, [&](Slot body) {
    bodies_[body].listed = tables_.motions.has(body) && tables_.motions[body].awake != 0;
    return !bodies_[body].listed;
  });
  sort_nearly_sorted(awake_, [&](Slot body) { return tables_.body_id(body).value; });
  return awake_;
}

Transform Graph::local_frame(Slot slot) const {
  const Shape& shape = tables_.shapes[slot];
  return {shape.position - tables_.bodies[shapes_[slot].body].centre, shape.rotation};
}

Pose Graph::pose(Slot shape) const {
  const Motion& motion = tables_.motions[shapes_[shape].body];
  if (shapes_[shape].centred) {
    return {motion.position, motion.rotation};
  }
  const Transform local = local_frame(shape);
  return {motion.position + to_position(rotate(motion.rotation, local.position)),
          motion.rotation * local.rotation};
}

RETICK_INLINE Bounds Graph::tight_bounds(Slot shape, const Motion& motion) const {
  constexpr float kHalf = kContactMargin / 2;
  const Pose at = shapes_[shape].centred ? Pose{motion.position, motion.rotation} : pose(shape);
  const Vec3 margin{kHalf, kHalf, kHalf};
  const Collider collider = this->collider(shape);
  if (!has_block(collider.kind)) {
    return bounds_around(at.position, half_bounds(collider, at.rotation) + margin);
  }
  const LocalBounds local = rotated_bounds(collider, at.rotation);
  return bounds_around(at.position + to_position(local.centre()),
                       local.half() + abs(local.centre()) * 0x1p-20F + margin);
}

Bounds Graph::loose_bounds(const ShapeNode& node, const Vec3& velocity) const {
  if (node.type == BodyType::Static) {
    return node.tight;
  }
  const float margin = padding(node);
  const Vec3 pad{margin, margin, margin};
  const Vec3 ahead = velocity * slack_.ahead;
  const Vec3 behind = velocity * -slack_.behind;
  return {node.tight.low + (min(ahead, behind) - pad),
          node.tight.high + (max(ahead, behind) + pad)};
}

void Graph::update() {
  tables_.bodies.take_changes(
      [&](Slot body) { for_each_shape(body, [&](Slot shape) { reshape(shape); }); });
  tables_.shapes.take_changes([&](Slot shape) { reshape(shape); });
  for (const Slot shape : forgotten_) {
    reshape(shape);
  }
  forgotten_.clear();
  tables_.motions.share_changes(kBodiesToFollow, [&](Slot body, std::uint32_t thread) {
    follow_body(body, findings_[thread]);
  });
  for (Findings& findings : findings_) {
    for (const Slot body : findings.noticed) {
      notice(body);
    }
    for (const Slot shape : findings.strayed) {
      move_leaf(shape);
    }
    findings.noticed.clear();
    findings.strayed.clear();
  }
  tables_.team.for_each(
      proposing_ ? moved_.size() : 0, kShapesToSearch,
      [&](std::uint32_t i, std::uint32_t thread) { find_pairs(moved_[i], thread); });
  moved_.clear();
  for (Findings& findings : findings_) {
    for (const auto& [a, b] : findings.met) {
      propose(pair_row(a, b), shapes_[a].sensor || shapes_[b].sensor);
    }
    findings.met.clear();
  }
}

RETICK_INLINE void Graph::follow_body(Slot body, Findings& findings) {
  if (!tables_.motions.has(body)) {
    return;
  }
  const Motion& motion = tables_.motions[body];
  const BodyNode& node = bodies_[body];
  if ((motion.awake != 0 && !node.listed) || node.sensing != 0) {
    findings.noticed.push_back(body);
  }
  for (Slot shape = node.first_shape; shape != kNoSlot; shape = shapes_[shape].next) {
    if (is_active(shape) && !follow(shape, motion)) {
      findings.strayed.push_back(shape);
    }
  }
}

void Graph::notice(Slot body) {
  BodyNode& node = bodies_[body];
  if (tables_.motions[body].awake != 0 && !std::exchange(node.listed, true)) {
    awake_.push_back(body);
  }
  if (node.sensing != 0) {
    for_each_pair(body, [&](Slot pair, std::uint32_t /*side*/) {
      if (pairs_[pair].sensing) {
        watch(pair);
      }
    });
  }
}

void Graph::forget(Slot shape) {
  remove_leaf(shape);
  forgotten_.push_back(shape);
}

void Graph::remove_leaf(Slot shape) {
  ShapeNode& node = shapes_[shape];
  if (!is_active(shape)) {
    return;
  }
  tree_of(node).remove(std::exchange(node.leaf, BoundsTree::kNone));
  for_each_pair(node.body, [&](Slot pair, std::uint32_t side) {
    if (pairs_[pair].shapes[side] == shape) {
      pairs_[pair].hint = {};
      watch(pair);
      withdraw(pair);
    }
  });
  kinematic_count_ -= node.type == BodyType::Kinematic ? 1 : 0;
  sensor_count_ -= node.sensor ? 1 : 0;
  reporter_count_ -= node.reports ? 1 : 0;
  tables_.shape_rows.let_go(shape);
}

/// The shape's own record changed, or its body's.
void Graph::reshape(Slot shape) {
  ShapeNode& node = shapes_[shape];
  if (!tables_.shapes.has(shape)) {
    remove_leaf(shape);
    return;
  }
  const Body& body = tables_.bodies[node.body];
  const Shape& record = tables_.shapes[shape];
  const bool reports = record.has(Shape::kReportsContacts);
  if (body.type != node.type || record.is_sensor() != node.sensor || reports != node.reports ||
      body.has(Body::kParked)) {
    remove_leaf(shape);
  }
  const Transform local = local_frame(shape);
  node.type = body.type;
  node.sensor = record.is_sensor();
  node.reports = reports;
  node.centred = local.position == Vec3{} && local.rotation == Quat{};
  node.block = tables_.geometry.collider(record).block;
  node.radius = bounding_radius(collider(shape));
  const Motion& motion = tables_.motions[node.body];
  if (is_active(shape)) {
    if (!follow(shape, motion)) {
      move_leaf(shape);
    }
  } else if (!body.has(Body::kParked)) {
    node.tight = tight_bounds(shape, motion);
    node.loose = loose_bounds(node, motion.velocity);
    node.leaf = tree_of(node).insert(node.loose, shape);
    kinematic_count_ += node.type == BodyType::Kinematic ? 1 : 0;
    sensor_count_ += node.sensor ? 1 : 0;
    reporter_count_ += node.reports ? 1 : 0;
    tables_.shape_rows.hold(shape);
    moved_.push_back(shape);
  }
  if (node.reports || bodies_[node.body].sensing != 0) {
    for_each_pair(node.body, [&](Slot pair, std::uint32_t /*side*/) { watch(pair); });
  }
}

/// Brings the tight box up to date, and returns whether the loose one still fits.
bool Graph::follow(Slot shape, const Motion& motion) {
  ShapeNode& node = shapes_[shape];
  node.tight = tight_bounds(shape, motion);
  // A box left over from a fast flight would propose pairs for as long as the body rests.
  const auto snug = [&] {
    const Vec3 travel = abs(motion.velocity) * (slack_.ahead + slack_.behind);
    return girth(node.loose) <=
           1.3F * (girth(node.tight) + 6 * padding(node) + travel.x + travel.y + travel.z);
  };
  return contains(node.loose, node.tight) && (slack_.grow || snug());
}

void Graph::move_leaf(Slot shape) {
  ShapeNode& node = shapes_[shape];
  const Bounds wanted = loose_bounds(node, tables_.motions[node.body].velocity);
  const Bounds both = merged(node.loose, wanted);
  node.loose = slack_.grow && girth(both) <= 2 * girth(wanted) ? both : wanted;
  tree_of(node).move(node.leaf, node.loose);
  moved_.push_back(shape);
}

void Graph::find_pairs(Slot shape, std::uint32_t thread) {
  const ShapeNode& node = shapes_[shape];
  const auto visit = [&](Slot other) {
    if (can_pair(node, shapes_[other])) {
      std::array<Slot, 2> shapes{shape, other};
      const Slot pair = tables_.contact_rows.find(pair_key(shapes, 0));
      if (pair == kNoSlot || !pairs_[pair].proposed) {
        findings_[thread].met.push_back(shapes);
      }
    }
  };
  moving_tree().overlapping(node.loose, visit, thread);
  if (node.type == BodyType::Dynamic || (node.type == BodyType::Kinematic && has_sensors())) {
    static_tree().overlapping(node.loose, visit, thread);
  }
}

}  // namespace retick::detail
