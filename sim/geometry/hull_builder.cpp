// Builds a hull's block from points: merges the triangles of their hull into flat convex faces.
#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "sim/base/sort.hpp"
#include "sim/geometry/hull.hpp"
#include "sim/geometry/quickhull.hpp"

namespace retick {
namespace detail {
namespace {

using Loop = std::vector<std::uint32_t>;
using Indices = std::vector<std::uint32_t>;

struct Face {
  Loop loop;
  Position normal;
};

class FaceMerger {
 public:
  FaceMerger(std::span<const Vec3> points, std::span<const HullTriangle> triangles, double level)
      : points_(points), triangles_(triangles), level_(level), taken_(triangles.size()) {
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
      for (std::size_t i = 0; i < 3; ++i) {
        left_of_[{triangles[t].corners[i], triangles[t].corners[(i + 1) % 3]}] = t;
      }
    }
  }

  /// Grows a face from each triangle, the largest first, since its plane is the best known.
  std::vector<Face> merge() {
    Indices order(triangles_.size());
    std::iota(order.begin(), order.end(), 0U);
    detail::sort_by_key(
        order, [&](std::uint32_t t) { return std::pair{-length_squared(triangles_[t].area), t}; });
    std::vector<Face> faces;
    for (const std::uint32_t seed : order) {
      // A region that is not convex is tried again more strictly, and at last alone.
      for (const double level : {level_, level_ / 16, -1.0}) {
        if (taken_[seed]) {
          break;
        }
        const Indices region = region_around(seed, level);
        if (std::optional<Face> face = outline(region)) {
          faces.push_back(*std::move(face));
          std::ranges::for_each(region, [&](std::uint32_t t) { taken_[t] = true; });
        }
      }
    }
    straighten(faces);
    return faces;
  }

 private:
  [[nodiscard]] Position at(std::uint32_t point) const { return to_position(points_[point]); }

  [[nodiscard]] std::uint32_t neighbour(std::uint32_t t, std::size_t edge) const {
    const auto& corners = triangles_[t].corners;
    return left_of_.find({corners[(edge + 1) % 3], corners[edge]})->second;
  }

  static bool holds(const Indices& list, std::uint32_t value) {
    return std::ranges::find(list, value) != list.end();
  }

  [[nodiscard]] Indices region_around(std::uint32_t seed, double level) const {
    const Position normal = normalized(triangles_[seed].area);
    const Position origin = at(triangles_[seed].corners[0]);
    const auto on_plane = [&](std::uint32_t p) {
      return abs(dot(normal, at(p) - origin)) <= level;
    };
    Indices region{seed};
    for (std::size_t i = 0; i < region.size(); ++i) {
      for (std::size_t edge = 0; edge < 3; ++edge) {
        const std::uint32_t next = neighbour(region[i], edge);
        if (!taken_[next] && !holds(region, next) && dot(triangles_[next].area, normal) > 0 &&
            std::ranges::all_of(triangles_[next].corners, on_plane)) {
          region.push_back(next);
        }
      }
    }
    return region;
  }

  /// Nothing unless the region's border is one convex loop.
  [[nodiscard]] std::optional<Face> outline(const Indices& region) const {
    std::map<std::uint32_t, std::uint32_t> next;
    Position area;
    for (const std::uint32_t t : region) {
      const auto& corners = triangles_[t].corners;
      area += triangles_[t].area;
      for (std::size_t edge = 0; edge < 3; ++edge) {
        if (!holds(region, neighbour(t, edge)) &&
            !next.emplace(corners[edge], corners[(edge + 1) % 3]).second) {
          return std::nullopt;
        }
      }
    }
    Face face{{next.begin()->first}, normalized(area)};
    while (next[face.loop.back()] != face.loop.front()) {
      face.loop.push_back(next[face.loop.back()]);
    }
    const bool sound = region.size() == 1 || (face.loop.size() == next.size() && is_convex(face));
    return sound ? std::optional{face} : std::nullopt;
  }

  [[nodiscard]] bool is_convex(const Face& face) const {
    std::uint32_t from = face.loop.back();
    for (const std::uint32_t to : face.loop) {
      const Position outward = cross(at(to) - at(from), face.normal);
      for (const std::uint32_t other : face.loop) {
        if (dot(outward, at(other) - at(from)) > level_ * length(outward)) {
          return false;
        }
      }
      from = to;
    }
    return true;
  }

  /// Removes each vertex that only interrupts the straight edge between two faces.
  void straighten(std::vector<Face>& faces) const {
    std::map<std::uint32_t, std::vector<Loop*>> users;
    for (Face& face : faces) {
      for (const std::uint32_t point : face.loop) {
        users[point].push_back(&face.loop);
      }
    }
    for (const auto& [point, loops] : users) {
      if (loops.size() != 2 || loops[0]->size() == 3 || loops[1]->size() == 3) {
        continue;
      }
      const Loop& loop = *loops[0];
      const auto i = static_cast<std::size_t>(std::ranges::find(loop, point) - loop.begin());
      const Position before = at(loop[(i + loop.size() - 1) % loop.size()]);
      const Position chord = at(loop[(i + 1) % loop.size()]) - before;
      if (length(cross(chord, at(point) - before)) <= 2 * level_ * length(chord)) {
        std::erase(*loops[0], point);
        std::erase(*loops[1], point);
      }
    }
  }

  std::span<const Vec3> points_;
  std::span<const HullTriangle> triangles_;
  double level_;
  std::vector<bool> taken_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> left_of_;
};

double reach(std::span<const Vec3> points, const Vec3& normal) {
  double best = dot(to_position(points[0]), to_position(normal));
  for (const Vec3& point : points) {
    best = max(best, dot(to_position(point), to_position(normal)));
  }
  return best;
}

Bytes write_block(std::span<const Vec3> points, const std::vector<Face>& faces) {
  std::map<std::uint32_t, std::uint8_t> numbers;
  std::vector<Vec3> vertices;
  Bytes sizes;
  Bytes corners;
  for (const Face& face : faces) {
    sizes.push_back(static_cast<std::uint8_t>(face.loop.size()));
    for (const std::uint32_t point : face.loop) {
      if (numbers.emplace(point, static_cast<std::uint8_t>(vertices.size())).second) {
        vertices.push_back(storable(points[point]));
      }
      corners.push_back(numbers[point]);
    }
  }
  std::vector<FacePlane> planes;
  double tolerance = 0;
  for (const Face& face : faces) {
    const Vec3 normal = storable(to_vec3(face.normal));
    planes.push_back({normal, storable(static_cast<float>(reach(vertices, normal)))});
    tolerance = max(tolerance, reach(points, normal) - planes.back().offset);
  }
  BlockWriter writer(ShapeKind::Hull);
  writer.put(static_cast<std::uint32_t>(vertices.size()));
  writer.put(static_cast<std::uint32_t>(faces.size()));
  writer.put(storable(static_cast<float>(tolerance)));
  writer.put_all(vertices);
  writer.put_all(planes);
  writer.put_all(sizes);
  writer.put_all(corners);
  return std::move(writer).finish();
}

}  // namespace
}  // namespace detail

Result<Hull> Hull::from_points(std::span<const Vec3> points, const HullOptions& options) {
  using detail::invalid_geometry;
  if (options.max_vertices < 4 || options.max_vertices > kMaxHullVertices) {
    return invalid_geometry("a hull's max_vertices must be from 4 to " +
                            std::to_string(kMaxHullVertices));
  }
  if (points.size() < 4) {
    return invalid_geometry("a hull needs at least 4 points, and has " +
                            std::to_string(points.size()));
  }
  RETICK_TRY(detail::check_points("a hull's point", points));
  detail::LocalBounds bounds;
  for (const Vec3& point : points) {
    bounds.grow(point);
  }
  const auto hull = detail::quickhull(points, bounds, options.max_vertices);
  RETICK_TRY(hull);

  // Loading proves the result. Should merging have spoilt it, fewer faces are merged, then none.
  const double level = min(detail::hull_resolution(bounds), 0.05 * hull->thickness);
  for (const double tried : {level, level / 16, -1.0}) {
    const auto faces = detail::FaceMerger(points, hull->triangles, tried).merge();
    if (Result<Hull> result = from_bytes(detail::write_block(points, faces))) {
      return result;
    }
  }
  return invalid_geometry("a hull needs volume, but its points lie almost in one plane");
}

}  // namespace retick
