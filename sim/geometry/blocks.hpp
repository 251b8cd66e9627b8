// Hulls, meshes and height fields: geometry that is built once, never changes and is shared.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"
#include "sim/math/vec.hpp"

namespace retick {
namespace detail {
struct Block;
}

/// Shares ownership of one block of geometry, so a copy costs a reference count.
class GeometryBlock {
 public:
  /// The portable form, which `from_bytes` reads. The same input gives the same bytes everywhere.
  [[nodiscard]] ByteView bytes() const;
  /// XXH3 of the bytes: the name by which snapshots refer to the block.
  [[nodiscard]] std::uint64_t hash() const;

  /// For the library's own use.
  explicit GeometryBlock(std::shared_ptr<const detail::Block> block) : block_(std::move(block)) {}
  [[nodiscard]] const detail::Block& block() const { return *block_; }

 private:
  std::shared_ptr<const detail::Block> block_;
};

inline constexpr std::uint32_t kMaxHullVertices = 128;

struct HullOptions {
  /// From 4 up. A hull that needs more keeps the points that stand out most.
  std::uint32_t max_vertices = kMaxHullVertices;
};

/// A convex solid. It stays where its points were, and is most accurate near its origin.
class Hull : public GeometryBlock {
 public:
  using GeometryBlock::GeometryBlock;

  /// Faces that are level to 1/10,000 of the cloud's size are merged. A cloud that is a point, a
  /// line or flat (thinner than about 0.2 mm, or 1/100,000 of its size) is refused.
  static Result<Hull> from_points(std::span<const Vec3> points, const HullOptions& options = {});
  static Result<Hull> from_bytes(ByteView bytes);

  /// Each is one of the points given.
  [[nodiscard]] std::span<const Vec3> vertices() const;
  [[nodiscard]] std::uint32_t face_count() const;
  /// Indices of vertices, anticlockwise from outside.
  [[nodiscard]] std::span<const std::uint8_t> face(std::uint32_t index) const;
  /// How far the farthest of the points given lies outside a face's plane.
  [[nodiscard]] float tolerance() const;
};

inline constexpr std::uint32_t kMaxMeshTriangles = 1U << 22U;

struct MeshDef {
  std::span<const Vec3> vertices;
  /// Three for each triangle. With none, each three vertices are a triangle.
  std::span<const std::uint32_t> indices;
  /// One for each triangle. With none, all are 0.
  std::span<const std::uint8_t> materials;
  /// Vertices this close become one.
  float weld_distance = 1e-4F;
};

/// Triangles for a static or kinematic body. Both sides collide, so winding does not matter, and a
/// closed mesh is a shell with nothing inside. Hits name a triangle by its place in the MeshDef.
class Mesh : public GeometryBlock {
 public:
  using GeometryBlock::GeometryBlock;

  static Result<Mesh> from_triangles(const MeshDef& def);
  static Result<Mesh> from_bytes(ByteView bytes);

  /// After welding.
  [[nodiscard]] std::span<const Vec3> vertices() const;
  [[nodiscard]] std::uint32_t triangle_count() const;
  /// How many of the triangles given had no area.
  [[nodiscard]] std::uint32_t dropped_triangles() const;
};

inline constexpr std::uint32_t kMaxHeightFieldCells = 1U << 22U;
/// The material of a height field's cell that is left out.
inline constexpr std::uint8_t kHole = 255;

struct HeightFieldDef {
  std::uint32_t columns = 0;  ///< Samples along x.
  std::uint32_t rows = 0;     ///< Samples along z.
  float spacing_x = 1;
  float spacing_z = 1;
  /// Row by row. Sample (column, row) is at (column * spacing_x, height, row * spacing_z).
  std::span<const float> heights;
  /// One for each of the (columns - 1) * (rows - 1) cells, row by row. With none, all are 0.
  std::span<const std::uint8_t> materials;
};

/// Terrain for a static or kinematic body, two-sided like a Mesh. Cell n is cut from its lowest x
/// and z to its highest, into triangle 2n (towards +z) and triangle 2n + 1 (towards +x).
class HeightField : public GeometryBlock {
 public:
  using GeometryBlock::GeometryBlock;

  static Result<HeightField> from_heights(const HeightFieldDef& def);
  static Result<HeightField> from_bytes(ByteView bytes);

  /// Its spans last as long as the block.
  [[nodiscard]] HeightFieldDef def() const;
};

}  // namespace retick
