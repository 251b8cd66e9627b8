// A four-way tree of boxes over runs of triangles, and the three ways to search it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/geometry/axes.hpp"
#include "sim/geometry/local_bounds.hpp"
#include "sim/geometry/packed.hpp"

namespace retick::detail {

class TriangleTree {
 public:
  static constexpr std::uint32_t kMaxDepth = 36;
  static constexpr std::uint32_t kMaxRun = 8;

  /// A node's number, or a run of triangles.
  struct Child {
    std::uint32_t bits;

    static Child run(std::uint32_t first, std::uint32_t count) { return {(count << 28U) | first}; }
    [[nodiscard]] std::uint32_t first() const { return bits & 0x0FFFFFFFU; }
    [[nodiscard]] std::uint32_t count() const { return bits >> 28U; }  ///< 0 for a node.
  };

  /// The first node added is the root.
  Child add_node() {
    nodes_.push_back({packed(LocalBounds{}.low), packed(LocalBounds{}.high), {}, 0});
    return {static_cast<std::uint32_t>(nodes_.size() - 1)};
  }

  /// A child with empty bounds is left out.
  void attach(Child parent, std::uint32_t slot, Child child, const LocalBounds& bounds) {
    if (bounds.empty()) {
      return;
    }
    // Wider by some rounding errors, so that a ray along a box's very side still enters it.
    const LocalBounds wide =
        bounds.widened(1e-6F + 5e-7F * largest(max(abs(bounds.low), abs(bounds.high))));
    Node& node = nodes_[parent.bits];
    node.low.set(slot, wide.low);
    node.high.set(slot, wide.high);
    node.children[slot] = child;
    node.used |= 1U << slot;
  }

  /// Calls visit(triangle) for each run whose box overlaps `bounds`, until it returns false.
  template <class Visit>
  void overlap(const LocalBounds& bounds, const Visit& visit) const {
    const float limit = 0;
    search(limit, visit, [&](const Node& node, Packed& key) {
      const PackedPoints gap = gaps(node, bounds);
      key = greater(greater(gap.x, gap.y), gap.z);
      return key <= limit;
    });
  }

  /// The same for runs within sqrt(limit2) of `bounds`, nearest first. `visit` may lower limit2.
  template <class Visit>
  void nearest(const LocalBounds& bounds, const float& limit2, const Visit& visit) const {
    search(limit2, visit, [&](const Node& node, Packed& key) {
      const PackedPoints gap = gaps(node, bounds);
      const auto square = [](Packed g) { return greater(g, Packed{}) * g; };
      key = (square(gap.x) + square(gap.y) + square(gap.z)) * kShrink;
      return key <= limit2;
    });
  }

  /// The same for runs that `bounds` meets on its way to bounds + direction * limit, soonest
  /// first. `visit` may lower the limit.
  template <class Visit>
  void sweep(const LocalBounds& bounds, const Vec3& direction, const float& limit,
             const Visit& visit) const {
    const auto invert = [](float d) { return abs(d) < 1e-20F ? 1e20F : 1 / d; };
    const PackedPoints rate =
        packed(Vec3{invert(direction.x), invert(direction.y), invert(direction.z)});
    const PackedPoints low = packed(bounds.low);
    const PackedPoints high = packed(bounds.high);
    search(limit, visit, [&](const Node& node, Packed& key) {
      const PackedPoints a{(node.low.x - high.x) * rate.x, (node.low.y - high.y) * rate.y,
                           (node.low.z - high.z) * rate.z};
      const PackedPoints b{(node.high.x - low.x) * rate.x, (node.high.y - low.y) * rate.y,
                           (node.high.z - low.z) * rate.z};
      key = greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)),
                    greater(lesser(a.z, b.z), Packed{})) *
            kShrink;
      return key <= lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)),
                           lesser(greater(a.z, b.z), packed(limit)));
    });
  }

 private:
  /// Covers the rounding of a key. Ize, "Robust BVH Ray Traversal" (2013).
  static constexpr float kShrink = 1 - 1e-6F;

  struct Node {
    PackedPoints low;
    PackedPoints high;
    std::array<Child, 4> children;
    std::uint32_t used;
  };

  struct Pending {
    Child child;
    float key;
  };

  static PackedPoints gaps(const Node& node, const LocalBounds& bounds) {
    return {greater(node.low.x - bounds.high.x, bounds.low.x - node.high.x),
            greater(node.low.y - bounds.high.y, bounds.low.y - node.high.y),
            greater(node.low.z - bounds.high.z, bounds.low.z - node.high.z)};
  }

  /// Depth first, and among a node's children the lowest key first.
  template <class Visit, class Test>
  void search(const float& limit, const Visit& visit, const Test& test) const {
    std::array<Pending, 3 * kMaxDepth + 4> stack;  // NOLINT(*-member-init): written before read
    std::uint32_t size = 0;
    stack[size++] = {{0}, limit};
    while (size > 0) {
      const auto [child, child_key] = stack[--size];
      if (child_key > limit) {
        continue;
      }
      if (child.count() > 0) {
        for (std::uint32_t i = 0; i < child.count(); ++i) {
          if (!visit(child.first() + i)) {
            return;
          }
        }
        continue;
      }
      const Node& node = nodes_[child.bits];
      Packed key{};
      const std::uint32_t base = size;
      for (auto hits = lanes_where(test(node, key)) & node.used; hits != 0; hits &= hits - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(hits));
        std::uint32_t place = size++;
        for (; place > base && stack[place - 1].key < key[lane]; --place) {
          stack[place] = stack[place - 1];
        }
        stack[place] = {node.children[lane], key[lane]};
      }
    }
  }

  std::vector<Node> nodes_;
};

}  // namespace retick::detail
