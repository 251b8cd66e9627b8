// JointGraph: which joints each body has. A row's key names its two bodies, so the lists change
// only as rows come and go, and hold for every run of a tick.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/dynamics/tables.hpp"

namespace retick::detail {

class JointGraph {
 public:
  explicit JointGraph(Tables& tables) : tables_(tables) {}

  /// Finds or makes the row of a joint between two bodies' rows.
  Slot row(JointId id, Slot a, Slot b);
  /// Frees the rows that neither the records nor the history from `oldest` on need.
  void collect(Tick oldest);

  /// A and B, also of a joint that is gone.
  [[nodiscard]] const std::array<Slot, 2>& bodies(Slot joint) const { return nodes_[joint].bodies; }

  /// Calls `visit(joint, the other body)` for the joints that the body has now, newest id first.
  template <class Visit>
  void for_each(Slot body, Visit visit) const {
    for (Link link = first(body); link != kEnd; link = nodes_[link / 2].next[link % 2]) {
      if (tables_.joints.records.has(link / 2)) {
        visit(link / 2, nodes_[link / 2].bodies[1 - link % 2]);
      }
    }
  }

  /// Whether the solver has work to do on the joint, given that one of its bodies is dynamic.
  [[nodiscard]] bool acts(Slot joint) const;

  /// Whether a joint keeps the two bodies from colliding.
  [[nodiscard]] bool separates(Slot a, Slot b) const {
    return first(a) != kEnd && first(b) != kEnd && search(a, b);
  }

 private:
  /// Twice a joint's slot, plus the side.
  using Link = std::uint32_t;
  static constexpr Link kEnd = ~Link{0};

  struct Node {
    std::array<Slot, 2> bodies;
    std::array<Link, 2> next;  ///< In each body's list.
  };

  [[nodiscard]] Link first(Slot body) const { return body < firsts_.size() ? firsts_[body] : kEnd; }
  [[nodiscard]] bool search(Slot a, Slot b) const;

  Tables& tables_;
  std::vector<Node> nodes_;
  std::vector<Link> firsts_;  ///< By body slot; empty in a world that has had no joint.
};

}  // namespace retick::detail
