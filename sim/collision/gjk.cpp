// Gilbert, Johnson and Keerthi, "A Fast Procedure for Computing the Distance Between Complex
// Objects" (1988). It runs in double, since a millimetre's gap on a wide floor must give a normal.
#include "sim/collision/gjk.hpp"

#include <array>

namespace retick::detail {
namespace {

constexpr int kMaxIterations = 48;

/// A point of B - A, and the point of A that it came from.
struct Difference {
  Position point;
  Position on_a;
};

using Simplex = std::array<Difference, 4>;

/// The point nearest the origin, as a weighted sum of some of a simplex's corners.
struct Nearest {
  Position point;
  std::array<double, 4> weights{};
};

Nearest nearer(const Nearest& a, const Nearest& b) {
  return length_squared(b.point) < length_squared(a.point) ? b : a;
}

Nearest on_segment(const Simplex& s, std::size_t i, std::size_t j) {
  const Position edge = s[j].point - s[i].point;
  const double size2 = length_squared(edge);
  const double t = size2 > 0 ? clamp(-dot(s[i].point, edge) / size2, 0.0, 1.0) : 0;
  Nearest nearest{s[i].point + edge * t};
  nearest.weights[i] = 1 - t;
  nearest.weights[j] = t;
  return nearest;
}

/// Corner k is the newest. Only a part that includes it can be nearer than before.
Nearest on_triangle(const Simplex& s, std::size_t i, std::size_t j, std::size_t k) {
  const Position& c = s[k].point;
  const Position to_a = s[i].point - c;
  const Position to_b = s[j].point - c;
  const Position normal = cross(to_a, to_b);
  const double area2 = length_squared(normal);
  const Position sideways = cross(normal, c);
  const double a = dot(sideways, -to_b);
  const double b = dot(sideways, to_a);
  const bool sound = area2 > 1e-22 * length_squared(to_a) * length_squared(to_b);
  if (!sound || a <= 0 || b <= 0 || a + b >= area2) {
    return nearer(on_segment(s, i, k), on_segment(s, j, k));
  }
  const double share = 1 / area2;
  Nearest nearest{normal * (dot(normal, c) * share)};
  nearest.weights[i] = a * share;
  nearest.weights[j] = b * share;
  nearest.weights[k] = (area2 - a - b) * share;
  return nearest;
}

Nearest on_tetrahedron(const Simplex& s) {
  const Position& d = s[3].point;
  const std::array<Position, 3> arms{s[0].point - d, s[1].point - d, s[2].point - d};
  const std::array<Position, 3> normals{cross(arms[1], arms[2]), cross(arms[2], arms[0]),
                                        cross(arms[0], arms[1])};
  const double volume = dot(arms[0], normals[0]);
  const bool sound = volume * volume > 1e-24 * length_squared(arms[0]) * length_squared(normals[0]);
  Nearest best{d, {0, 0, 0, 1}};
  Nearest inside{{}, {0, 0, 0, 1}};
  bool outside = false;
  for (std::size_t i = 0; i < 3; ++i) {
    inside.weights[i] = sound ? -dot(d, normals[i]) / volume : -1;
    inside.weights[3] -= inside.weights[i];
    if (inside.weights[i] < 0) {
      best = nearer(best, on_triangle(s, (i + 1) % 3, (i + 2) % 3, 3));
      outside = true;
    }
  }
  return outside || inside.weights[3] < 0 ? best : inside;
}

class Search {
 public:
  explicit Search(const ConvexPair& pair)
      : pair_(&pair),
        axes_{to_position(pair.b_in_a.axes.x), to_position(pair.b_in_a.axes.y),
              to_position(pair.b_in_a.axes.z)} {
    const Vec3 apart = pair.b_in_a.place(pair.b.centre()) - pair.a.centre();
    simplex_[0] = support(to_position(apart));
    nearest_ = simplex_[0];
  }

  /// The point of B - A that lies least far along `direction`.
  [[nodiscard]] Difference support(const Position& direction) const {
    const Position on_a = pair_->a.support(direction);
    const Position on_b = axes_ * pair_->b.support(-transposed_times(axes_, direction));
    return {to_position(pair_->b_in_a.origin) + on_b - on_a, on_a};
  }

  /// False if the corner brings the simplex no nearer to the origin.
  bool add(const Difference& corner) {
    simplex_[count_] = corner;
    Nearest found;
    if (count_ == 1) {
      found = on_segment(simplex_, 0, 1);
    } else {
      found = count_ == 2 ? on_triangle(simplex_, 0, 1, 2) : on_tetrahedron(simplex_);
    }
    if (!(length_squared(found.point) < length_squared(nearest_.point))) {
      return false;
    }
    nearest_ = {found.point, {}};
    const std::size_t before = count_ + 1;
    count_ = 0;
    for (std::size_t i = 0; i < before; ++i) {
      if (found.weights[i] > 0) {
        nearest_.on_a += simplex_[i].on_a * found.weights[i];
        simplex_[count_++] = simplex_[i];
      }
    }
    return count_ < 4;
  }

  [[nodiscard]] const Difference& nearest() const { return nearest_; }

 private:
  const ConvexPair* pair_;
  Matrix3<double> axes_;
  Simplex simplex_;
  std::size_t count_ = 1;
  Difference nearest_;
};

}  // namespace

ClosestPoints closest_points(const ConvexPair& pair, float limit) {
  constexpr double kTouching2 = 1e-14;
  const double radii = double{pair.a.radius()} + pair.b.radius();
  const double core_limit = max(limit + radii, 0.0);
  Search search(pair);
  double shortfall = 1;  // the distance reported, as a share of the simplex's
  for (int i = 0; i < kMaxIterations; ++i) {
    const Position& v = search.nearest().point;
    const double upper2 = length_squared(v);
    if (upper2 < kTouching2) {
      break;
    }
    const Difference corner = search.support(v);
    const double lower = dot(v, corner.point);  // times |v|
    if (lower > 0 && lower * lower > 1.00001 * core_limit * core_limit * upper2) {
      shortfall = lower / upper2;
      break;
    }
    if (upper2 - lower <= 1e-7 * upper2 || !search.add(corner)) {
      break;
    }
  }
  const auto& [v, on_a] = search.nearest();
  if (length_squared(v) < kTouching2) {
    return {true, static_cast<float>(-radii), {}, to_vec3(on_a)};
  }
  const double size = length(v);
  const Position normal = v * (1 / size);
  return {false, static_cast<float>(size * shortfall - radii), to_vec3(normal),
          to_vec3(on_a + normal * pair.a.radius())};
}

}  // namespace retick::detail
