// Builds a mesh's block: welds vertices, drops triangles without area and finds the convex edges.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "sim/base/sort.hpp"
#include "sim/geometry/surface.hpp"
#include "sim/geometry/tree_builder.hpp"

namespace retick {
namespace detail {
namespace {

constexpr std::uint32_t kNone = 0xFFFFFFFFU;

/// Gives each point the number of the earliest vertex within the weld distance, or a new one.
class Welder {
 public:
  explicit Welder(float distance) : distance_(distance), cell_(max(16.0 * distance, 1e-3)) {}

  std::uint32_t add(const Vec3& point) {
    const Cell low = cell_of(to_position(point) - splat(distance_));
    const Cell high = cell_of(to_position(point) + splat(distance_));
    std::uint32_t earliest = kNone;
    for (std::int64_t x = low.x; x <= high.x; ++x) {
      for (std::int64_t y = low.y; y <= high.y; ++y) {
        for (std::int64_t z = low.z; z <= high.z; ++z) {
          earliest = std::min(earliest, match_in({x, y, z}, point));
        }
      }
    }
    if (earliest != kNone) {
      return earliest;
    }
    const auto number = static_cast<std::uint32_t>(vertices_.size());
    vertices_.push_back(point);
    cells_.emplace(key_of(cell_of(to_position(point))), number);
    return number;
  }

  [[nodiscard]] const std::vector<Vec3>& vertices() const { return vertices_; }

 private:
  using Cell = Vector3<std::int64_t>;

  /// Offset, so that round coordinates do not all lie between cells.
  [[nodiscard]] Cell cell_of(const Position& p) const {
    const auto index = [&](double x) {
      return static_cast<std::int64_t>(std::floor(x / cell_ + 0.37));
    };
    return {index(p.x), index(p.y), index(p.z)};
  }

  static std::uint64_t key_of(const Cell& c) {
    return static_cast<std::uint64_t>(c.x * 0x7FEB352D + c.y * 0x2C1B3C6D + c.z * 0x297A2D39);
  }

  [[nodiscard]] std::uint32_t match_in(const Cell& cell, const Vec3& point) const {
    std::uint32_t earliest = kNone;
    for (auto [entry, end] = cells_.equal_range(key_of(cell)); entry != end; ++entry) {
      if (length(to_position(vertices_[entry->second]) - to_position(point)) <= distance_) {
        earliest = std::min(earliest, entry->second);
      }
    }
    return earliest;
  }

  double distance_;
  double cell_;
  std::vector<Vec3> vertices_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> cells_;
};

Status check(const MeshDef& def) {
  const std::size_t corners = def.indices.empty() ? def.vertices.size() : def.indices.size();
  if (corners == 0 || corners % 3 != 0) {
    return invalid_geometry("a mesh needs three corners for each triangle, and has " +
                            std::to_string(corners));
  }
  if (corners / 3 > kMaxMeshTriangles) {
    return Error{ErrorCode::LimitReached,
                 "a mesh may have at most " + std::to_string(kMaxMeshTriangles) + " triangles"};
  }
  if (!def.materials.empty() && def.materials.size() != corners / 3) {
    return invalid_geometry("a mesh of " + std::to_string(corners / 3) + " triangles has " +
                            std::to_string(def.materials.size()) + " materials");
  }
  if (!within_limits(def.weld_distance) || def.weld_distance < 0) {
    return invalid_geometry("a mesh's weld distance must be from 0 to 100000 m");
  }
  for (std::size_t i = 0; i < def.indices.size(); ++i) {
    if (def.indices[i] >= def.vertices.size()) {
      return invalid_geometry("a mesh's triangle " + std::to_string(i / 3) + " names vertex " +
                              std::to_string(def.indices[i]) + ", but there are only " +
                              std::to_string(def.vertices.size()));
    }
  }
  return check_points("a mesh's vertex", def.vertices);
}

void weld(const MeshDef& def, SurfaceBlock& mesh) {
  const std::size_t count = (def.indices.empty() ? def.vertices.size() : def.indices.size()) / 3;
  Welder welder(def.weld_distance);
  std::vector<std::uint32_t> welded(def.vertices.size(), kNone);
  for (std::size_t t = 0; t < count; ++t) {
    TriangleCorners corners{};
    Triangle triangle;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t given = def.indices.empty() ? 3 * t + i : def.indices[3 * t + i];
      if (welded[given] == kNone) {
        welded[given] = welder.add(storable(def.vertices[given]));
      }
      corners[i] = welded[given];
      triangle[i] = welder.vertices()[corners[i]];
    }
    if (has_area(triangle)) {
      mesh.corners.push_back(corners);
      mesh.original_index.push_back(static_cast<std::uint32_t>(t));
    } else {
      ++mesh.dropped_triangles;
    }
  }
  mesh.vertices = welder.vertices();
}

/// Puts the triangles in the tree's order, and the vertices in the order of their first use.
SurfaceBlock reordered(const SurfaceBlock& mesh, const MeshDef& def,
                       std::span<const std::uint32_t> order) {
  SurfaceBlock sorted;
  sorted.kind = ShapeKind::Mesh;
  std::vector<std::uint32_t> numbers(mesh.vertices.size(), kNone);
  for (const std::uint32_t t : order) {
    TriangleCorners corners = mesh.corners[t];
    for (std::uint32_t& corner : corners) {
      if (numbers[corner] == kNone) {
        numbers[corner] = static_cast<std::uint32_t>(sorted.vertices.size());
        sorted.vertices.push_back(mesh.vertices[corner]);
      }
      corner = numbers[corner];
    }
    sorted.corners.push_back(corners);
    sorted.original_index.push_back(mesh.original_index[t]);
    sorted.materials.push_back(def.materials.empty() ? 0 : def.materials[mesh.original_index[t]]);
  }
  return sorted;
}

/// An edge that does not have exactly two triangles counts as a border.
Bytes find_convex_edges(const SurfaceBlock& mesh) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;  // its ends, and 3 * slot + edge
  for (std::uint32_t i = 0; i < 3 * mesh.corners.size(); ++i) {
    const TriangleCorners& corners = mesh.corners[i / 3];
    const auto [low, high] = std::minmax(corners[i % 3], corners[next_axis(i % 3)]);
    edges.emplace_back((std::uint64_t{low} << 32U) | high, i);
  }
  detail::sort_items(edges);
  Bytes flags(mesh.corners.size());
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && edges[end].first == edges[first].first) {
      ++end;
    }
    for (std::size_t i = first; i < end; ++i) {
      const std::uint32_t own = edges[i].second;
      const std::uint32_t other = edges[first + (end - 1 - i)].second;
      const Vec3& beyond = mesh.vertices[mesh.corners[other / 3][previous_axis(other % 3)]];
      flags[own / 3] |=
          edge_convexity(mesh.triangle(own / 3), own % 3, end - first == 2 ? &beyond : nullptr);
    }
  }
  return flags;
}

Result<Bytes> write_block(const MeshDef& def) {
  RETICK_TRY(check(def));
  SurfaceBlock welded;
  welded.kind = ShapeKind::Mesh;
  weld(def, welded);
  if (welded.corners.empty()) {
    return invalid_geometry("none of a mesh's triangles has any area");
  }
  std::vector<LocalBounds> bounds(welded.corners.size());
  for (std::uint32_t t = 0; t < bounds.size(); ++t) {
    bounds[t] = bounds_of(welded.triangle(t));
  }
  const TreePlan plan = plan_tree(bounds);
  const SurfaceBlock mesh = reordered(welded, def, plan.order);

  BlockWriter writer(ShapeKind::Mesh);
  writer.put(static_cast<std::uint32_t>(mesh.vertices.size()));
  writer.put(static_cast<std::uint32_t>(mesh.corners.size()));
  writer.put(static_cast<std::uint32_t>(plan.outline.size() / 4));
  writer.put(welded.dropped_triangles);
  writer.put_all(mesh.vertices);
  writer.put_all(mesh.corners);
  writer.put_all(mesh.original_index);
  writer.put_all(mesh.materials);
  writer.put_all(find_convex_edges(mesh));
  writer.put_all(plan.outline);
  return std::move(writer).finish();
}

}  // namespace
}  // namespace detail

Result<Mesh> Mesh::from_triangles(const MeshDef& def) {
  const Result<Bytes> bytes = detail::write_block(def);
  RETICK_TRY(bytes);
  return from_bytes(*bytes);
}

}  // namespace retick
