// A bounding volume hierarchy that is kept up as its leaves move. It is a cache: it only proposes,
// so its shape never changes a result.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/collision/bounds.hpp"

namespace retick::detail {

class TriangleTree;

/// Greedy surface-area insertion with rotations on the way back up: Catto, "Dynamic Bounding Volume
/// Hierarchies" (GDC 2019), and Kensler, "Tree Rotations for Improving Bounding Volume Hierarchies"
/// (2008).
class BoundsTree {
 public:
  using Index = std::uint32_t;
  static constexpr Index kNone = ~Index{0};

  /// That many threads can search it at once.
  explicit BoundsTree(std::uint32_t threads) : stacks_(threads) {}

  /// Returns the leaf.
  Index insert(const Bounds& bounds, std::uint32_t item);
  void remove(Index leaf);
  /// The leaf keeps its index.
  void move(Index leaf, const Bounds& bounds);

  /// Calls `visit(item)` for each leaf whose box, and every box above it, passes `enter(bounds)`.
  /// `visit` must not use this tree.
  template <class Enter, class Visit>
  void search(Enter enter, Visit visit, std::uint32_t thread) const {
    if (root_ == kNone || !enter(nodes_[root_].bounds)) {
      return;
    }
    const Node* nodes = nodes_.data();
    Index* stack = stack_of(thread);
    std::uint32_t count = 0;
    stack[count++] = root_;
    while (count > 0) {
      const Node& node = nodes[stack[--count]];
      if (node.leaf()) {
        visit(node.children[1]);
        continue;
      }
      for (const Index child : node.children) {
        stack[count] = child;
        count += enter(nodes[child].bounds) ? 1 : 0;
      }
    }
  }

  template <class Visit>
  void overlapping(const Bounds& bounds, Visit visit, std::uint32_t thread = 0) const {
    search([bounds](const Bounds& other) { return overlap(bounds, other); }, visit, thread);
  }

  /// Calls `visit(item)` for each leaf whose box, and every box above it, has `key(bounds)` within
  /// the limit, the lower key of two children first. `visit` may lower the limit.
  template <class Key, class Visit>
  void nearest_first(const Key& key, const float& limit, const Visit& visit) const {
    if (root_ == kNone || key(nodes_[root_].bounds) > limit) {
      return;
    }
    const Node* nodes = nodes_.data();
    Index* stack = stack_of(0);
    std::uint32_t count = 0;
    stack[count++] = root_;
    while (count > 0) {
      const Node& node = nodes[stack[--count]];
      if (node.leaf()) {
        visit(node.children[1]);
        continue;
      }
      const float first = key(nodes[node.children[0]].bounds);
      const float second = key(nodes[node.children[1]].bounds);
      const std::size_t near = second < first ? 1 : 0;
      stack[count] = node.children[1 - near];
      count += max(first, second) <= limit ? 1 : 0;
      stack[count] = node.children[near];
      count += min(first, second) <= limit ? 1 : 0;
    }
  }

  /// Copies the tree into an empty one that tests four boxes at once, with each item as a run of
  /// one. That pays for itself over many searches. False if this tree is too deep for it.
  bool widen_into(TriangleTree& wide) const;

 private:
  struct Node {
    Bounds bounds;
    std::array<Index, 2> children;  ///< A leaf has kNone and its item.

    [[nodiscard]] bool leaf() const { return children[0] == kNone; }
  };

  /// As long as nodes_, so that no tree can overflow it.
  [[nodiscard]] Index* stack_of(std::uint32_t thread) const {
    std::vector<Index>& stack = stacks_[thread];
    if (stack.size() < nodes_.size()) {
      stack.resize(nodes_.capacity());
    }
    return stack.data();
  }

  Index allocate();
  void attach(Index leaf);
  void detach(Index leaf);
  [[nodiscard]] Index find_sibling(const Bounds& bounds) const;
  void replace_child(Index parent, Index old_child, Index new_child);
  void refit_from(Index index);
  void rotate(Index index);

  std::vector<Node> nodes_;
  std::vector<Index> parents_;  ///< For a free node, the next free one.
  mutable std::vector<std::vector<Index>> stacks_;
  Index root_ = kNone;
  Index free_ = kNone;
};

}  // namespace retick::detail
