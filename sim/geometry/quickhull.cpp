// Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm for Convex Hulls" (1996), with every
// decision about sides made in integers, so that the surface is convex and closed at every step.
#include "sim/geometry/quickhull.hpp"

#include <algorithm>
#include <utility>

#include "sim/geometry/hull.hpp"

namespace retick::detail {
namespace {

using GridPoint = Vector3<std::int64_t>;
using Tetrahedron = std::array<std::uint32_t, 4>;

/// With 2^20 steps a side, a determinant of differences stays below 6 * 2^60.
constexpr double kGridSteps = 1 << 20;

struct Start {
  Tetrahedron corners;
  double thickness;
};

/// A large tetrahedron, whose shrinking heights tell a point, a line and a plane from a solid.
Result<Start> find_start(std::span<const Vec3> points, const LocalBounds& bounds) {
  const double least =
      max(2.0 * kMinShapeSize, 2e-5 * largest(bounds.half())) + 4 * rounding_within(bounds);
  const auto farthest = [&](const auto& distance) {
    const auto found = std::ranges::max_element(
        points, {}, [&](const Vec3& p) { return distance(to_position(p)); });
    return std::pair{static_cast<std::uint32_t>(found - points.begin()), to_position(*found)};
  };
  const auto a = farthest([&](const Position& p) { return length(p - to_position(points[0])); });
  const auto b = farthest([&](const Position& p) { return length(p - a.second); });
  if (length(b.second - a.second) < least) {
    return invalid_geometry("a hull needs volume, but its points are all in one place");
  }
  const Position line = normalized(b.second - a.second);
  const auto c = farthest([&](const Position& p) { return length(cross(line, p - a.second)); });
  const Position across = cross(line, c.second - a.second);
  if (length(across) < least) {
    return invalid_geometry("a hull needs volume, but its points lie on one line");
  }
  const Position normal = normalized(across);
  const auto d = farthest([&](const Position& p) { return abs(dot(normal, p - a.second)); });
  const double thickness = abs(dot(normal, d.second - a.second));
  if (thickness < least) {
    return invalid_geometry("a hull needs volume, but its points lie in one plane");
  }
  return Start{{a.first, b.first, c.first, d.first}, thickness};
}

struct Facet {
  HullTriangle triangle;
  GridPoint normal;
  double metres_per_unit = 0;
  std::vector<std::uint32_t> outside;  ///< The farthest is kept last.
  double farthest = 0;
};

class Builder {
 public:
  Builder(std::span<const Vec3> points, const LocalBounds& bounds, double resolution)
      : points_(points), resolution_(resolution) {
    const Position low = to_position(bounds.low);
    step_ = (to_position(bounds.high) - low) * (1 / kGridSteps);
    const auto snap = [](double steps) {
      return static_cast<std::int64_t>(std::floor(steps + 0.5));
    };
    for (const Vec3& point : points) {
      const Position p = to_position(point) - low;
      grid_.push_back({snap(p.x / step_.x), snap(p.y / step_.y), snap(p.z / step_.z)});
    }
  }

  void start(Tetrahedron t) {
    if (height(make_facet(t[0], t[1], t[2]), t[3]) > 0) {
      std::swap(t[0], t[1]);
    }
    facets_ = {make_facet(t[0], t[1], t[2]), make_facet(t[1], t[0], t[3]),
               make_facet(t[2], t[1], t[3]), make_facet(t[0], t[2], t[3])};
    for (std::uint32_t point = 0; point < grid_.size(); ++point) {
      assign(point, 0);
    }
  }

  /// Adds the point that stands out most. False when none is left outside.
  bool grow() {
    const Facet& facet = *std::ranges::max_element(facets_, {}, &Facet::farthest);
    if (facet.outside.empty()) {
      return false;
    }
    const std::uint32_t eye = facet.outside.back();
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    std::vector<std::uint32_t> orphans;
    const auto visible = [&](const Facet& f) { return height(f, eye) > 0; };
    for (const Facet& f : facets_) {
      if (visible(f)) {
        const auto& [a, b, c] = f.triangle.corners;
        edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
        orphans.insert(orphans.end(), f.outside.begin(), f.outside.end());
      }
    }
    std::erase_if(facets_, visible);
    const std::size_t first_new = facets_.size();
    for (const auto& [from, to] : edges) {
      if (std::ranges::find(edges, std::pair{to, from}) == edges.end()) {
        facets_.push_back(make_facet(from, to, eye));
      }
    }
    for (const std::uint32_t point : orphans) {
      assign(point, first_new);
    }
    return true;
  }

  [[nodiscard]] std::size_t vertex_count() const { return facets_.size() / 2 + 2; }

  [[nodiscard]] std::vector<HullTriangle> triangles() const {
    std::vector<HullTriangle> all(facets_.size());
    std::ranges::transform(facets_, all.begin(), &Facet::triangle);
    return all;
  }

 private:
  [[nodiscard]] Facet make_facet(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    const GridPoint n = cross(grid_[b] - grid_[a], grid_[c] - grid_[a]);
    const Position area = scale(
        Position{static_cast<double>(n.x), static_cast<double>(n.y), static_cast<double>(n.z)},
        {step_.y * step_.z, step_.z * step_.x, step_.x * step_.y});
    return {{{a, b, c}, area}, n, step_.x * step_.y * step_.z / length(area)};
  }

  [[nodiscard]] std::int64_t height(const Facet& facet, std::uint32_t point) const {
    return dot(facet.normal, grid_[point] - grid_[facet.triangle.corners[0]]);
  }

  /// Gives a point to the facet that it is farthest above, or forgets it. A point that all but
  /// repeats a corner is forgotten too, since an edge between the two would have no direction.
  void assign(std::uint32_t point, std::size_t first_facet) {
    Facet* owner = nullptr;
    double distance = 0;
    for (Facet& facet : std::span(facets_).subspan(first_facet)) {
      const double above = static_cast<double>(height(facet, point)) * facet.metres_per_unit;
      if (above > distance) {
        distance = above;
        owner = &facet;
      }
    }
    const auto repeats = [&](std::uint32_t corner) {
      return length_squared(points_[corner] - points_[point]) < resolution_ * resolution_;
    };
    if (owner == nullptr || std::ranges::any_of(owner->triangle.corners, repeats)) {
      return;
    }
    owner->outside.push_back(point);
    if (distance > owner->farthest) {
      owner->farthest = distance;
    } else {
      std::swap(owner->outside.back(), owner->outside[owner->outside.size() - 2]);
    }
  }

  std::span<const Vec3> points_;
  double resolution_;
  Position step_;
  std::vector<GridPoint> grid_;
  std::vector<Facet> facets_;
};

}  // namespace

Result<TriangleHull> quickhull(std::span<const Vec3> points, const LocalBounds& bounds,
                               std::uint32_t max_vertices) {
  const Result<Start> start = find_start(points, bounds);
  RETICK_TRY(start);
  Builder builder(points, bounds, min(hull_resolution(bounds), 0.25 * start->thickness));
  builder.start(start->corners);
  // A new vertex can swallow earlier ones, so the steps need a limit of their own.
  for (std::uint32_t step = 0; step < 8 * max_vertices; ++step) {
    if (builder.vertex_count() >= max_vertices || !builder.grow()) {
      break;
    }
  }
  return TriangleHull{builder.triangles(), start->thickness};
}

}  // namespace retick::detail
