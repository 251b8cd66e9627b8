// A mesh or a height field in memory. To collision and queries both are a tree of triangles.
//
// A mesh's block has these fields:
//   u32 vertices   u32 triangles   u32 nodes   u32 dropped triangles   Vec3 vertex[]
//   u32 corners[][3]   u32 original index[]   u8 material[]   u8 convex edges[]   u8 node[][4]
// The triangles are in the tree's order. The nodes are listed depth first, each child as 0 for
// none, 255 for a node, or the length of its run of triangles.
//
// A height field's block has these:
//   u32 columns   u32 rows   f32 spacing x   f32 spacing z   f32 height[]   u8 material[]
#pragma once

#include <array>
#include <vector>

#include "sim/geometry/block.hpp"
#include "sim/geometry/triangle_tree.hpp"

namespace retick::detail {

using Triangle = std::array<Vec3, 3>;
using TriangleCorners = std::array<std::uint32_t, 3>;

/// Edge i runs from corner i to the next. Bit i says that it is a ridge or a border seen from the
/// front, and bit 3 + i from the back. Any other edge is flat or a valley, and cannot be hit.
inline constexpr std::uint8_t kFrontEdges = 0x07;
inline constexpr std::uint8_t kBackEdges = 0x38;
inline constexpr std::uint8_t kInnerNode = 255;

/// Twice the area long, and out of the front.
inline Position area_of(const Triangle& t) {
  const Position a = to_position(t[0]);
  return cross(to_position(t[1]) - a, to_position(t[2]) - a);
}

inline Vec3 normal_of(const Triangle& t) { return to_vec3(normalized(area_of(t))); }

inline LocalBounds bounds_of(const Triangle& t) {
  return {min(min(t[0], t[1]), t[2]), max(max(t[0], t[1]), t[2])};
}

/// False for a triangle that is as good as a line.
bool has_area(const Triangle& triangle);

/// The bits of an edge, given the far corner of the one triangle beyond it, or null.
std::uint8_t edge_convexity(const Triangle& triangle, std::uint32_t edge, const Vec3* beyond);

/// Triangles are numbered by slot, which is their place in the tree's runs.
struct SurfaceBlock : Block {
  TriangleTree tree;
  Bytes convex_edges;  ///< By slot.
  Bytes materials;     ///< By slot in a mesh, by cell in a height field.

  // A mesh's.
  std::vector<Vec3> vertices;
  std::vector<TriangleCorners> corners;
  std::vector<std::uint32_t> original_index;
  std::uint32_t dropped_triangles = 0;

  // A height field's.
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  float spacing_x = 0;
  float spacing_z = 0;
  std::vector<float> heights;

  [[nodiscard]] bool is_mesh() const { return kind == ShapeKind::Mesh; }
  [[nodiscard]] bool is_hole(std::uint32_t slot) const {
    return !is_mesh() && materials[slot / 2] == kHole;
  }
  [[nodiscard]] std::uint8_t material(std::uint32_t slot) const {
    return materials[is_mesh() ? slot : slot / 2];
  }
  /// The number by which the user knows the triangle.
  [[nodiscard]] std::uint32_t name(std::uint32_t slot) const {
    return is_mesh() ? original_index[slot] : slot;
  }

  /// Of two triangles at one distance, the lower name wins. `rival` may be kNoTriangle.
  [[nodiscard]] bool wins_tie(std::uint32_t slot, std::uint32_t rival) const {
    return rival == kNoTriangle || name(slot) < name(rival);
  }

  [[nodiscard]] Vec3 sample(std::uint32_t column, std::uint32_t row) const {
    return {static_cast<float>(column) * spacing_x, heights[row * columns + column],
            static_cast<float>(row) * spacing_z};
  }

  [[nodiscard]] Triangle triangle(std::uint32_t slot) const {
    if (is_mesh()) {
      const auto& [a, b, c] = corners[slot];
      return {vertices[a], vertices[b], vertices[c]};
    }
    const std::uint32_t row = slot / 2 / (columns - 1);
    const std::uint32_t column = slot / 2 - row * (columns - 1);
    const Vec3 near = sample(column, row);
    const Vec3 far = sample(column + 1, row + 1);
    return slot % 2 == 0 ? Triangle{near, sample(column, row + 1), far}
                         : Triangle{far, sample(column + 1, row), near};
  }
};

inline const SurfaceBlock& as_surface(const Block& block) {
  RETICK_ASSERT(is_surface(block.kind));
  return static_cast<const SurfaceBlock&>(block);  // NOLINT(*-static-cast-downcast): no RTTI
}

}  // namespace retick::detail
