// The hulls, meshes and height fields that scenes and tests share.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/world/defs.hpp"

namespace retick::catalogue {

/// Twelve points on an ellipsoid about the origin.
Hull rock(std::uint64_t seed, float radius = 0.5F);

/// One of the five convex kinds in turn, no farther than `radius` from its origin.
Geometry any_convex(std::uint32_t n, float radius = 0.5F);

/// Square cells from the origin along +x and +z, with random heights from 0 to `bumps`.
struct Landscape {
  Landscape(std::uint32_t cells, float spacing, float bumps = 0);

  /// The two have the same triangles, in the same order.
  [[nodiscard]] Mesh mesh() const;
  [[nodiscard]] HeightField field() const;
  /// A static body whose middle is at `middle`.
  [[nodiscard]] BodyDef body(const Geometry& shape, const Position& middle = {}) const;

  std::uint32_t cells;
  float spacing;
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> indices;
  Bytes materials;  ///< By cell.
};

}  // namespace retick::catalogue
