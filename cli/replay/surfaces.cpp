#include "cli/replay/surfaces.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "sim/match/abi/block_helpers.hpp"

namespace retick::cli {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;
/// The corners of a quad's two triangles, as steps along its two sides.
constexpr std::array<std::pair<int, int>, 6> kQuad{
    {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}};

/// A point of an outline that is turned about y, and its normal.
struct Ring {
  float radius, y, outward, upward;
};

void add_flat(Surface& surface, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = cross(b - a, c - a);
  surface.positions.insert(surface.positions.end(), {a, b, c});
  surface.normals.insert(surface.normals.end(), 3,
                         length(normal) > 1e-15F ? normalized(normal) : Vec3{0, 1, 0});
}

void add_band(Surface& surface, const Ring& low, const Ring& high) {
  constexpr int kSides = 32;
  for (int side = 0; side < kSides; ++side) {
    for (const auto& [on, up] : kQuad) {
      const Ring& ring = up == 0 ? low : high;
      const float angle = 2 * kHalfTurn * static_cast<float>((side + on) % kSides) / kSides;
      const float x = std::sin(angle);
      const float z = std::cos(angle);
      surface.positions.push_back({ring.radius * x, ring.y, ring.radius * z});
      surface.normals.push_back({ring.outward * x, ring.upward, ring.outward * z});
    }
  }
}

void add_round(Surface& surface, float radius, float half_height) {
  constexpr int kRings = 8;
  const auto ring = [&](int step, float half) {
    const float angle = kHalfTurn / 2 * static_cast<float>(step) / kRings;
    return Ring{radius * std::cos(angle), half * half_height + radius * std::sin(angle),
                std::cos(angle), std::sin(angle)};
  };
  for (int step = -kRings; step < kRings; ++step) {
    const float half = step < 0 ? -1 : 1;
    add_band(surface, ring(step, half), ring(step + 1, half));
  }
  if (half_height > 0) {
    add_band(surface, ring(0, -1), ring(0, 1));
  }
}

void add_box(Surface& surface, const Vec3& half) {
  const std::array<Vec3, 3> axes{{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
  for (std::size_t face = 0; face < 6; ++face) {
    const float side = face < 3 ? 1 : -1;
    const auto corner = [&](std::size_t i) {
      return (axes[face % 3] + axes[(face + 1) % 3] * static_cast<float>(2 * kQuad[i].first - 1)) *
                 side +
             axes[(face + 2) % 3] * static_cast<float>(2 * kQuad[i].second - 1);
    };
    add_flat(surface, corner(0), corner(1), corner(2));
    add_flat(surface, corner(3), corner(4), corner(5));
  }
}

}  // namespace

Surface surface_of(const Geometry& shape) {
  Surface surface;
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    add_round(surface, sphere->radius, 0);
  } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    add_round(surface, capsule->radius, capsule->half_height);
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    add_box(surface, box->half_extents);
  } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    const auto [r, h] = *cylinder;
    add_band(surface, {0, -h, 0, -1}, {r, -h, 0, -1});
    add_band(surface, {r, -h, 1, 0}, {r, h, 1, 0});
    add_band(surface, {r, h, 0, 1}, {0, h, 0, 1});
  } else {
    const std::vector<float> numbers = abi::HeldBlock::triangles(shape);
    const auto corner = [&](std::size_t at) {
      return Vec3{numbers[at], numbers[at + 1], numbers[at + 2]};
    };
    for (std::size_t at = 0; at < numbers.size(); at += 9) {
      add_flat(surface, corner(at), corner(at + 3), corner(at + 6));
    }
  }
  return surface;
}

}  // namespace retick::cli
