#include "sim/dynamics/flood.hpp"

#include <algorithm>
#include <tuple>

namespace retick::detail {

void Flood::clear() {
  for (const Node& node : nodes_) {
    places_[node.body] = kNoIndex;
  }
  places_.resize(tables_.body_rows.capacity(), kNoIndex);
  nodes_.clear();
  reporters_.clear();
  edge_count_ = pair_count_ = manifold_count_ = 0;
}

std::uint32_t Flood::add_node(Slot body) {
  const auto node = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({.body = body,
                    .root = node,
                    .dynamic = tables_.bodies[body].type == BodyType::Dynamic,
                    .awake = tables_.motions[body].awake != 0,
                    .substeps = tables_.bodies[body].substeps});
  return places_[body] = node;
}

void Flood::run() {
  Worker& own = workers_[0];
  const auto flush = [&] {
    pair_count_ += own.count;
    find_contacts(tables_, graph_, own.take(), own.found);
    commit(own.found);
  };
  for (std::uint32_t node = share_seeds(); node < nodes_.size(); ++node) {
    if (tables_.joints.forces.size() != 0) {
      follow_joints(node);
    }
    gather(node, own, flush);
    if (node + 1 == nodes_.size()) {
      flush();
    }
  }
}

void Flood::unite(std::uint32_t a, std::uint32_t b) {
  const std::uint32_t root_a = root_of(a);
  const std::uint32_t root_b = root_of(b);
  nodes_[std::max(root_a, root_b)].root = std::min(root_a, root_b);
}

void Flood::follow_joints(std::uint32_t node) {
  const JointGraph& joints = graph_.joints();
  const bool dynamic = nodes_[node].dynamic;
  joints.for_each(nodes_[node].body, [&](Slot joint, Slot other) {
    if (!joints.acts(joint)) {
      return;
    }
    nodes_[node].jointed = true;
    if (tables_.bodies[other].type != BodyType::Dynamic) {
      nodes_[node].carried = nodes_[node].carried || tables_.motions[other].awake != 0;
    } else if (const std::uint32_t found = reach(other); dynamic && found > node) {
      unite(node, found);
    }
  });
}

void Flood::commit(ContactChanges& changes) {
  commit_contacts(tables_, graph_, changes);
  reserve_edges(changes.touches.size());
  for (const ContactChanges::Touch& touch : changes.touches) {
    connect(touch);
  }
  manifold_count_ += changes.manifolds;
}

void Flood::reserve_edges(std::size_t more) {
  if (edge_count_ + more > edges_.size()) {
    edges_.resize((edge_count_ + more) * 3 / 2);
  }
}

void Flood::connect(const ContactChanges::Touch& touch) {
  const Pair& pair = graph_.pair(touch.pair);
  const Slot body_a = pair.bodies[touch.side_a];
  const std::uint32_t b = reach(pair.bodies[1 - touch.side_a]);
  std::uint32_t a = kNoIndex;
  if (graph_.shape(pair.shapes[touch.side_a]).type == BodyType::Dynamic) {
    a = reach(body_a);
    unite(a, b);
  } else if (tables_.motions[body_a].awake != 0) {
    nodes_[b].carried = true;
  }
  if (touch.points == 0) {
    return;
  }

  if ((touch.flags & ContactGeometry::kReportsHits) != 0) {
    reporters_.push_back(touch.pair);
  }
  add_edge(edge_count_++, {touch.pair, body_a, a, b, kNoIndex, touch.points, touch.flags},
           a != kNoIndex && touch.side_a == 0 ? a : b);
}

void Flood::add_edge(std::uint32_t index, const Edge& edge, std::uint32_t owner) {
  const Rows& rows = tables_.contact_rows;
  const Key& key = rows.key(edge.pair);
  const auto comes_first = [&](const Key& other) {
    return std::tie(other[0], other[1], other[2]) < std::tie(key[0], key[1], key[2]);
  };
  std::uint32_t* link = &nodes_[owner].first_edge;
  while (*link != kNoIndex && comes_first(rows.key(edges_[*link].pair))) {
    link = &edges_[*link].next;
  }
  edges_[index] = edge;
  edges_[index].next = std::exchange(*link, index);
}

}  // namespace retick::detail
