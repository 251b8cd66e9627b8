// Judges single triangles and their edges, for meshes and height fields alike.
#include "sim/geometry/surface.hpp"

namespace retick::detail {

bool has_area(const Triangle& triangle) {
  const double size = 2.0 * largest(bounds_of(triangle).half());
  return length(area_of(triangle)) > max(1e-6 * size * size, 1e-12);
}

std::uint8_t edge_convexity(const Triangle& triangle, std::uint32_t edge, const Vec3* beyond) {
  constexpr double kFlatSlope = 0.005;
  const auto front = static_cast<std::uint8_t>(1U << edge);
  const auto back = static_cast<std::uint8_t>(8U << edge);
  if (beyond == nullptr) {
    return front | back;
  }
  const Position from = to_position(triangle[edge]);
  const Position line = to_position(triangle[next_axis(edge)]) - from;
  const Position normal = area_of(triangle);
  const Position arm = to_position(*beyond) - from;
  const double rise = dot(arm, normal) * length(line);
  const double run = dot(arm, cross(line, normal));
  if (abs(rise) > kFlatSlope * abs(run)) {
    return rise < 0 ? front : back;
  }
  // A neighbour that is folded flat onto the triangle, such as its own back, leaves a border.
  return run > 0 ? 0 : front | back;
}

}  // namespace retick::detail
