#include "sim/collision/bounds_tree.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/geometry/triangle_tree.hpp"

namespace retick::detail {

BoundsTree::Index BoundsTree::insert(const Bounds& bounds, std::uint32_t item) {
  const Index leaf = allocate();
  nodes_[leaf] = {bounds, {kNone, item}};
  attach(leaf);
  return leaf;
}

void BoundsTree::remove(Index leaf) {
  detach(leaf);
  parents_[leaf] = std::exchange(free_, leaf);
}

void BoundsTree::move(Index leaf, const Bounds& bounds) {
  detach(leaf);
  nodes_[leaf].bounds = bounds;
  attach(leaf);
}

bool BoundsTree::widen_into(TriangleTree& wide) const {
  struct Job {
    Index from;
    TriangleTree::Child to;
    std::uint32_t depth;
  };
  std::vector<Job> jobs{{root_, wide.add_node(), 1}};
  while (root_ != kNone && !jobs.empty()) {
    const Job job = jobs.back();
    jobs.pop_back();
    if (job.depth >= TriangleTree::kMaxDepth) {
      return false;
    }
    // Opens the largest box until there are four.
    std::array<Index, 4> parts{job.from};
    const auto size = [&](Index i) { return nodes_[i].leaf() ? -1 : area(nodes_[i].bounds); };
    std::uint32_t count = 1;
    for (; count < parts.size(); ++count) {
      Index& largest = *std::ranges::max_element(std::span(parts).first(count), {}, size);
      if (nodes_[largest].leaf()) {
        break;
      }
      parts[count] = nodes_[largest].children[1];
      largest = nodes_[largest].children[0];
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      const Node& node = nodes_[parts[i]];
      const auto child =
          node.leaf() ? TriangleTree::Child::run(node.children[1], 1) : wide.add_node();
      wide.attach(job.to, i, child, {node.bounds.low, node.bounds.high});
      if (!node.leaf()) {
        jobs.push_back({parts[i], child, job.depth + 1});
      }
    }
  }
  return true;
}

BoundsTree::Index BoundsTree::allocate() {
  if (free_ != kNone) {
    return std::exchange(free_, parents_[free_]);
  }
  nodes_.emplace_back();
  parents_.push_back(kNone);
  return static_cast<Index>(nodes_.size() - 1);
}

BoundsTree::Index BoundsTree::find_sibling(const Bounds& bounds) const {
  const float own_area = area(bounds);
  Index best = root_;
  float joined = area(merged(nodes_[root_].bounds, bounds));
  float best_cost = joined;
  float inherited = 0;  // how much the boxes above grow
  for (Index index = root_; !nodes_[index].leaf();) {
    const Node& node = nodes_[index];
    inherited += joined - area(node.bounds);
    if (inherited + own_area >= best_cost) {
      break;
    }
    std::array<float, 2> with{};
    std::array<float, 2> least{};  // of any place at or below the child
    for (std::size_t side = 0; side < 2; ++side) {
      const Node& child = nodes_[node.children[side]];
      with[side] = area(merged(child.bounds, bounds));
      if (inherited + with[side] < best_cost) {
        best_cost = inherited + with[side];
        best = node.children[side];
      }
      least[side] = child.leaf() ? with[side] : with[side] - area(child.bounds) + own_area;
    }
    const bool second = least[1] < least[0] || (least[1] == least[0] && with[1] < with[0]);
    index = node.children[second ? 1 : 0];
    joined = with[second ? 1 : 0];
  }
  return best;
}

void BoundsTree::attach(Index leaf) {
  if (root_ == kNone) {
    root_ = leaf;
    parents_[leaf] = kNone;
    return;
  }
  const Index sibling = find_sibling(nodes_[leaf].bounds);
  const Index parent = allocate();
  const Index grandparent = parents_[sibling];
  nodes_[parent] = {merged(nodes_[leaf].bounds, nodes_[sibling].bounds), {sibling, leaf}};
  replace_child(grandparent, sibling, parent);
  parents_[sibling] = parents_[leaf] = parent;
  rotate(parent);
  refit_from(grandparent);
}

void BoundsTree::detach(Index leaf) {
  const Index parent = parents_[leaf];
  if (parent == kNone) {
    root_ = kNone;
    return;
  }
  const std::array<Index, 2> children = nodes_[parent].children;
  const Index grandparent = parents_[parent];
  replace_child(grandparent, parent, children[children[0] == leaf ? 1 : 0]);
  parents_[parent] = std::exchange(free_, parent);
  refit_from(grandparent);
}

void BoundsTree::replace_child(Index parent, Index old_child, Index new_child) {
  parents_[new_child] = parent;
  if (parent == kNone) {
    root_ = new_child;
  } else {
    std::array<Index, 2>& children = nodes_[parent].children;
    children[children[0] == old_child ? 0 : 1] = new_child;
  }
}

void BoundsTree::refit_from(Index index) {
  for (; index != kNone; index = parents_[index]) {
    Node& node = nodes_[index];
    const Bounds fitted = merged(nodes_[node.children[0]].bounds, nodes_[node.children[1]].bounds);
    const bool same = fitted.low == node.bounds.low && fitted.high == node.bounds.high;
    node.bounds = fitted;
    rotate(index);
    if (same) {
      return;
    }
  }
}

/// Swaps a child with one of its sibling's children where that shrinks the sibling.
void BoundsTree::rotate(Index index) {
  const std::array<Index, 2> children = nodes_[index].children;
  float best_gain = 0;
  std::size_t best_side = 0;
  Index best_nephew = kNone;
  Bounds best_bounds;
  for (std::size_t side = 0; side < 2; ++side) {
    const Node& sibling = nodes_[children[1 - side]];
    if (sibling.leaf()) {
      continue;
    }
    const float before = area(sibling.bounds);
    for (std::size_t kept = 0; kept < 2; ++kept) {
      const Bounds after =
          merged(nodes_[children[side]].bounds, nodes_[sibling.children[kept]].bounds);
      if (const float gain = before - area(after); gain > best_gain) {
        best_gain = gain;
        best_side = side;
        best_nephew = sibling.children[1 - kept];
        best_bounds = after;
      }
    }
  }
  if (best_nephew != kNone) {
    const Index sibling = children[1 - best_side];
    replace_child(index, children[best_side], best_nephew);
    replace_child(sibling, best_nephew, children[best_side]);
    nodes_[sibling].bounds = best_bounds;
  }
}

}  // namespace retick::detail
