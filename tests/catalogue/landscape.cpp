// Builds shared geometry from seeds, with the same bits everywhere.
#include "tests/catalogue/landscape.hpp"

#include "tests/catalogue/dice.hpp"

namespace retick::catalogue {

Hull rock(std::uint64_t seed, float radius) {
  Dice dice(seed);
  const Vec3 radii = Vec3{dice.real(0.7F, 1), dice.real(0.7F, 1), dice.real(0.7F, 1)} * radius;
  std::vector<Vec3> points;
  for (int i = 0; i < 6; ++i) {
    // A point near each end of each axis keeps the origin inside.
    const Vec3 axis{i % 3 == 0 ? 1.0F : 0, i % 3 == 1 ? 1.0F : 0, i % 3 == 2 ? 1.0F : 0};
    points.push_back(scale(normalized(dice.vector(0.3F) + (i < 3 ? axis : -axis)), radii));
    points.push_back(scale(normalized(dice.vector(1)), radii));
  }
  return *Hull::from_points(points);
}

Geometry any_convex(std::uint32_t n, float radius) {
  switch (n % 5) {
    case 0:
      return rock(n, radius);
    case 1:
      return Cylinder{0.7F * radius, 0.6F * radius};
    case 2:
      return Box{Vec3{0.6F, 0.45F, 0.55F} * radius};
    case 3:
      return Capsule{0.5F * radius, 0.5F * radius};
    default:
      return Sphere{0.8F * radius};
  }
}

Landscape::Landscape(std::uint32_t cells, float spacing, float bumps)
    : cells(cells), spacing(spacing), materials(std::size_t{cells} * cells) {
  Dice dice(cells);
  for (std::uint32_t z = 0; z <= cells; ++z) {
    for (std::uint32_t x = 0; x <= cells; ++x) {
      vertices.push_back(
          {static_cast<float>(x) * spacing, dice.real(0, bumps), static_cast<float>(z) * spacing});
      const std::uint32_t near = z * (cells + 1) + x;
      const std::uint32_t far = near + cells + 2;
      if (x < cells && z < cells) {
        indices.insert(indices.end(), {near, far - 1, far, near, far, near + 1});
      }
    }
  }
}

Mesh Landscape::mesh() const {
  Bytes by_triangle;
  for (const std::uint8_t material : materials) {
    by_triangle.insert(by_triangle.end(), 2, material);
  }
  return *Mesh::from_triangles({vertices, indices, by_triangle});
}

HeightField Landscape::field() const {
  std::vector<float> heights;
  heights.reserve(vertices.size());
  for (const Vec3& vertex : vertices) {
    heights.push_back(vertex.y);
  }
  return *HeightField::from_heights({cells + 1, cells + 1, spacing, spacing, heights, materials});
}

BodyDef Landscape::body(const Geometry& shape, const Position& middle) const {
  const double half = 0.5 * cells * spacing;
  return {.type = BodyType::Static, .position = middle - Position{half, 0, half}, .shape = shape};
}

}  // namespace retick::catalogue
