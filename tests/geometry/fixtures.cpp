// Builds the shapes that several tests use.
#include "tests/geometry/fixtures.hpp"

namespace retick::test {

std::filesystem::path shared_data(const char* name) {
  const std::filesystem::path parent = std::filesystem::path(RETICK_SOURCE_DIR).parent_path();
  const std::filesystem::path beside = parent / "shared/data" / name;
  return exists(beside) ? beside : parent.parent_path() / "shared/data" / name;
}

Hull box_hull(const Vec3& half) {
  std::vector<Vec3> points;
  for (const Position& corner : solid_of({detail::ShapeKind::Box, half}).vertices) {
    points.push_back(to_vec3(corner));
  }
  return *Hull::from_points(points);
}

Mesh mesh_of(const std::vector<Corners>& triangles, ByteView materials) {
  std::vector<Vec3> vertices;
  for (const Corners& corners : triangles) {
    vertices.insert(vertices.end(), corners.begin(), corners.end());
  }
  return *Mesh::from_triangles({.vertices = vertices, .materials = materials});
}

Terrain::Terrain(std::uint32_t cells, float spacing, float bumps, Dice& dice)
    : side(cells + 1), spacing(spacing), heights(side * side) {
  for (float& height : heights) {
    height = dice.between(-bumps, bumps);
  }
  const auto at = [&](std::uint32_t x, std::uint32_t z) {
    return Vec3{static_cast<float>(x) * spacing, heights[z * side + x],
                static_cast<float>(z) * spacing};
  };
  for (std::uint32_t z = 0; z < cells; ++z) {
    for (std::uint32_t x = 0; x < cells; ++x) {
      triangles.push_back({at(x, z), at(x, z + 1), at(x + 1, z + 1)});
      triangles.push_back({at(x, z), at(x + 1, z + 1), at(x + 1, z)});
    }
  }
}

HeightField Terrain::field(ByteView materials) const {
  return *HeightField::from_heights({side, side, spacing, spacing, heights, materials});
}

}  // namespace retick::test
