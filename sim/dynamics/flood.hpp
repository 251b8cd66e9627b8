// Flood: collides outward from some seed bodies until it has their whole islands. A full step seeds
// every awake body; a rollback seeds what differs; a culled step seeds what is near.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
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

  Flood(Tables& tables, Graph& graph)
      : tables_(tables), graph_(graph), workers_(tables.team.threads()) {}

  void clear();
  /// The body must exist. One that is not dynamic reaches what it touches, but joins no island.
  void seed(Slot body) { reach(body); }
  void run();

  [[nodiscard]] bool reached(Slot body) const { return places_[body] != kNoIndex; }
  [[nodiscard]] std::uint32_t node_of(Slot body) const { return places_[body]; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  /// Only those that the nodes' lists lead to mean anything.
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
  struct alignas(kCacheLine) Worker {
    std::array<Slot, kPairsAtOnce> gathered{};
    std::uint32_t count = 0;
    ContactChanges found;
    ContactChanges left;  ///< What it found, but only one thread at a time can commit or connect.
    std::uint32_t pairs = 0;

    std::span<const Slot> take() { return {gathered.data(), std::exchange(count, 0)}; }
  };

  /// The nodes whose lists one part of the seeds may add to, and its own room in edges_.
  struct Stretch {
    std::uint32_t first_node, end_node;
    std::uint32_t first_edge, end_edge;
  };

  std::uint32_t reach(Slot body) { return reached(body) ? places_[body] : add_node(body); }
  std::uint32_t add_node(Slot body);
  void unite(std::uint32_t a, std::uint32_t b);
  void follow_joints(std::uint32_t node);
  void commit(ContactChanges& changes);
  void connect(const ContactChanges::Touch& touch);
  void add_edge(std::uint32_t index, const Edge& edge, std::uint32_t owner);
  void reserve_edges(std::size_t more);

  /// Calls `flush` each time that the worker has gathered all that it has room for.
  template <class Flush>
  void gather(std::uint32_t node, Worker& worker, Flush flush) const {
    const Slot body = nodes_[node].body;
    for (std::uint32_t i = 0, count = graph_.pair_count(body); i < count; ++i) {
      // The earlier of a pair's two nodes takes it. No branch, since none could be predicted.
      const PairEnd end = graph_.pair_end(body, i);
      worker.gathered[worker.count] = end.pair();
      worker.count += places_[end.other] > node ? 1 : 0;
      if (worker.count == kPairsAtOnce) {
        flush();
      }
    }
  }

  // In flood_threads.cpp.
  std::uint32_t share_seeds();
  void collide_stretch(Stretch& stretch, std::uint32_t thread);
  bool connect_within(Stretch& stretch, const ContactChanges::Touch& touch);

  Tables& tables_;
  Graph& graph_;
  std::vector<std::uint32_t> places_;  ///< By body slot: its node.
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Slot> reporters_;
  std::vector<Worker> workers_;
  std::vector<Stretch> stretches_;
  std::uint32_t edge_count_ = 0;
  std::uint32_t pair_count_ = 0;
  std::uint32_t manifold_count_ = 0;
};

}  // namespace retick::detail
