// Flood: collides outward from some seed bodies until it has their whole islands. A full step seeds
// every awake body; a rollback seeds what differs; a culled step seeds what is near.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/dynamics/contacts.hpp"

namespace retick::detail {

inline constexpr std::uint32_t kNoIndex = ~std::uint32_t{0};

class Flood {
 public:
  /// A seed, or a dynamic body that the flood reached.
  struct Node {
    Slot body;
    std::uint32_t root;                   ///< Union-find over the dynamic bodies.
    std::uint32_t first_edge = kNoIndex;  ///< In key order.
    bool dynamic;
    bool awake;
    std::uint8_t substeps;
    bool jointed = false;
    bool carried = false;  ///< It touches or hangs from a moving kinematic body.
  };

  /// A manifold. It is in the list of its lower dynamic body.
  struct Edge {
    Slot pair;
    Slot body_a;
    std::uint32_t a, b;  ///< Nodes; `a` is kNoIndex if body A is not dynamic.
    std::uint32_t next;
    std::uint8_t points;
    std::uint8_t flags;  ///< Of its ContactGeometry.
  };

  Flood(Tables& tables, Graph& graph) : tables_(tables), graph_(graph) {}

  void clear();
  /// The body must exist. One that is not dynamic reaches what it touches, but joins no island.
  void seed(Slot body) { reach(body); }
  void run();

  [[nodiscard]] bool reached(Slot body) const { return places_[body] != kNoIndex; }
  [[nodiscard]] std::uint32_t node_of(Slot body) const { return places_[body]; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Edge> edges() const { return edges_; }
  /// The manifolds that report hits.
  [[nodiscard]] std::span<const Slot> reporters() const { return reporters_; }
  [[nodiscard]] std::uint32_t pair_count() const { return pair_count_; }
  [[nodiscard]] std::uint32_t manifold_count() const { return manifold_count_; }

  /// The same node for every body of an island.
  std::uint32_t root_of(std::uint32_t node) {
    while (nodes_[node].root != node) {
      node = nodes_[node].root = nodes_[nodes_[node].root].root;
    }
    return node;
  }

 private:
  std::uint32_t reach(Slot body) { return reached(body) ? places_[body] : add_node(body); }
  std::uint32_t add_node(Slot body);
  void unite(std::uint32_t a, std::uint32_t b);
  void follow_joints(std::uint32_t node);
  void collide_gathered();
  void connect(const ContactChanges::Touch& touch);

  Tables& tables_;
  Graph& graph_;
  std::vector<std::uint32_t> places_;  ///< By body slot: its node.
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Slot> gathered_;
  std::vector<Slot> reporters_;
  ContactChanges changes_;
  std::uint32_t pair_count_ = 0;
  std::uint32_t manifold_count_ = 0;
};

}  // namespace retick::detail
