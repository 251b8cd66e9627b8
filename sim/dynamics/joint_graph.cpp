#include "sim/dynamics/joint_graph.hpp"

#include <utility>

namespace retick::detail {

Slot JointGraph::row(JointId id, Slot a, Slot b) {
  Rows& rows = tables_.joints.rows;
  const Key key{id.value, tables_.body_id(a).value, tables_.body_id(b).value};
  if (const Slot slot = rows.find(key); slot != kNoSlot) {
    return slot;
  }
  const Slot slot = rows.add(key);
  nodes_.resize(rows.capacity());
  firsts_.resize(tables_.body_rows.capacity(), kEnd);
  nodes_[slot].bodies = {a, b};
  for (std::uint32_t side = 0; side < 2; ++side) {
    const Slot body = nodes_[slot].bodies[side];
    tables_.body_rows.hold(body);
    Link* link = &firsts_[body];
    while (*link != kEnd && tables_.joints.id(*link / 2) > id) {
      link = &nodes_[*link / 2].next[*link % 2];
    }
    nodes_[slot].next[side] = std::exchange(*link, 2 * slot + side);
  }
  return slot;
}

void JointGraph::collect(Tick oldest) {
  tables_.joints.rows.collect(oldest, [&](Slot joint) {
    for (std::uint32_t side = 0; side < 2; ++side) {
      const Slot body = nodes_[joint].bodies[side];
      Link* link = &firsts_[body];
      while (*link / 2 != joint) {
        link = &nodes_[*link / 2].next[*link % 2];
      }
      *link = nodes_[joint].next[side];
      tables_.body_rows.let_go(body);
    }
  });
}

bool JointGraph::acts(Slot joint) const {
  const auto [a, b] = nodes_[joint].bodies;
  return tables_.joints.forces.has(joint) && !tables_.bodies[a].has(Body::kParked) &&
         !tables_.bodies[b].has(Body::kParked);
}

/// Walks both lists together, since one may be that of a level with thousands of joints.
bool JointGraph::search(Slot a, Slot b) const {
  const TableOf<Joint>& records = tables_.joints.records;
  for (Link link = firsts_[a], pace = firsts_[b]; link != kEnd && pace != kEnd;) {
    for (const auto& [at, other] : {std::pair{&link, b}, std::pair{&pace, a}}) {
      const Slot joint = *at / 2;
      if (nodes_[joint].bodies[1 - *at % 2] == other && records.has(joint) &&
          records[joint].collide == 0) {
        return true;
      }
      *at = nodes_[joint].next[*at % 2];
    }
  }
  return false;
}

}  // namespace retick::detail
