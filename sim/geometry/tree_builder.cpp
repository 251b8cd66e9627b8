// Splits by the surface area heuristic over bins, two levels to a node.
// Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies" (2007).
#include "sim/geometry/tree_builder.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "sim/geometry/surface.hpp"

namespace retick::detail {
namespace {

constexpr std::uint32_t kBins = 16;
constexpr std::size_t kRun = 4;
/// Below this depth every split is in half, which keeps any mesh within the tree's depth limit.
constexpr std::uint32_t kFreeDepth = TriangleTree::kMaxDepth - 14;

using Range = std::span<std::uint32_t>;

struct Bin {
  LocalBounds bounds;
  std::uint32_t count = 0;

  void add(const Bin& other) {
    bounds.grow(other.bounds);
    count += other.count;
  }
  [[nodiscard]] double cost() const {
    const Position h = to_position(bounds.half());
    return (h.x * h.y + h.y * h.z + h.z * h.x) * count;
  }
};

struct Planner {
  std::span<const LocalBounds> triangles;
  Bytes outline;

  /// Reorders the range and gives the size of its first part.
  [[nodiscard]] std::size_t split(Range range) const {
    LocalBounds centres;
    for (const std::uint32_t t : range) {
      centres.grow(triangles[t].centre());
    }
    const Vec3 size = max(centres.high - centres.low, splat(1e-9F));
    const Vec3 rate = Vec3{1 / size.x, 1 / size.y, 1 / size.z} * (kBins - 0.01F);
    const auto bin_of = [&](std::uint32_t t, Axis axis) {
      return static_cast<std::uint32_t>(
          component(scale(triangles[t].centre() - centres.low, rate), axis));
    };

    double best_cost = 1e300;
    Axis best_axis = 3;
    std::uint32_t best_bin = 0;
    for (Axis axis = 0; axis < 3; ++axis) {
      std::array<Bin, kBins> bins;
      for (const std::uint32_t t : range) {
        bins[bin_of(t, axis)].add({triangles[t], 1});
      }
      std::array<Bin, kBins> from = bins;
      for (std::uint32_t i = kBins - 1; i > 0; --i) {
        from[i - 1].add(from[i]);
      }
      Bin before;
      for (std::uint32_t i = 1; i < kBins; ++i) {
        before.add(bins[i - 1]);
        if (before.count > 0 && from[i].count > 0 && before.cost() + from[i].cost() < best_cost) {
          best_cost = before.cost() + from[i].cost();
          best_axis = axis;
          best_bin = i;
        }
      }
    }
    if (best_axis == 3) {
      return range.size() / 2;
    }
    // Stable, because where std::partition leaves things differs between libraries.
    const auto middle = std::stable_partition(range.begin(), range.end(), [&](std::uint32_t t) {
      return bin_of(t, best_axis) < best_bin;
    });
    return static_cast<std::size_t>(middle - range.begin());
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited
  void plan_node(Range range, std::uint32_t depth) {
    std::vector<Range> parts{range};
    while (parts.size() < 4) {
      const auto widest = std::ranges::max_element(parts, {}, [](Range r) { return r.size(); });
      const Range whole = *widest;
      if (whole.size() <= kRun) {
        break;
      }
      const std::size_t middle = depth < kFreeDepth ? split(whole) : whole.size() / 2;
      *widest = whole.first(middle);
      parts.insert(widest + 1, whole.subspan(middle));
    }
    parts.resize(4);
    for (const Range part : parts) {
      outline.push_back(part.size() > kRun ? kInnerNode : static_cast<std::uint8_t>(part.size()));
    }
    for (const Range part : parts) {
      if (part.size() > kRun) {
        plan_node(part, depth + 1);
      }
    }
  }
};

}  // namespace

TreePlan plan_tree(std::span<const LocalBounds> triangles) {
  std::vector<std::uint32_t> order(triangles.size());
  std::iota(order.begin(), order.end(), 0U);
  Planner planner{triangles, {}};
  planner.plan_node(order, 1);
  return {std::move(order), std::move(planner.outline)};
}

}  // namespace retick::detail
