#include "sim/dynamics/flood.hpp"

#include <algorithm>
#include <tuple>

namespace retick::detail {
namespace {

/// Few enough that a range's output is still in cache when it is committed.
constexpr std::size_t kPairsPerRange = 128;

}  // namespace

void Flood::clear() {
  for (const Node& node : nodes_) {
    places_[node.body] = kNoIndex;
  }
  places_.resize(tables_.body_rows.capacity(), kNoIndex);
  nodes_.clear();
  edges_.clear();
  reporters_.clear();
  pair_count_ = manifold_count_ = 0;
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
  gathered_.reserve(kPairsPerRange);
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    if (tables_.joints.forces.size() != 0) {
      follow_joints(node);
    }
    graph_.for_each_pair(nodes_[node].body, [&](Slot pair, std::uint32_t side) {
      // The earlier of a pair's two nodes takes it.
      if (places_[graph_.pair(pair).bodies[1 - side]] > node) {
        gathered_.push_back(pair);
        if (gathered_.size() == kPairsPerRange) {
          collide_gathered();
        }
      }
    });
    if (node + 1 == nodes_.size()) {
      collide_gathered();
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

void Flood::collide_gathered() {
  find_contacts(tables_, graph_, gathered_, changes_);
  commit_contacts(tables_, graph_, changes_);
  for (const ContactChanges::Touch& touch : changes_.touches) {
    connect(touch);
  }
  pair_count_ += static_cast<std::uint32_t>(gathered_.size());
  manifold_count_ += changes_.manifolds;
  gathered_.clear();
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

  const auto edge = static_cast<std::uint32_t>(edges_.size());
  edges_.push_back({touch.pair, body_a, a, b, kNoIndex, touch.points, touch.flags});
  if ((touch.flags & ContactGeometry::kReportsHits) != 0) {
    reporters_.push_back(touch.pair);
  }
  const Rows& rows = tables_.contact_rows;
  const Key& key = rows.key(touch.pair);
  const auto comes_first = [&](const Key& other) {
    return std::tie(other[0], other[1], other[2]) < std::tie(key[0], key[1], key[2]);
  };
  std::uint32_t* link = &nodes_[a != kNoIndex && touch.side_a == 0 ? a : b].first_edge;
  while (*link != kNoIndex && comes_first(rows.key(edges_[*link].pair))) {
    link = &edges_[*link].next;
  }
  edges_[edge].next = std::exchange(*link, edge);
}

}  // namespace retick::detail
