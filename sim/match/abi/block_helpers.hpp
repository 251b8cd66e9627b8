// Geometry blocks across the C ABI. A shape names its block by hash, so it stays plain data, and a
// name that has outlived its block is an error and not a dangling pointer.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "sim/geometry/shapes.hpp"

namespace retick::abi {

/// Lets find_block find it for as long as anything else keeps it alive. Returns its hash.
std::uint64_t publish_block(const GeometryBlock& block);
/// std::monostate if there is none.
Geometry find_block(std::uint64_t hash);

template <class Kind>
struct BlockName {
  std::uint64_t hash = 0;

  static BlockName of(const Kind& block) { return {publish_block(block)}; }

  [[nodiscard]] Result<Geometry> resolve() const {
    Geometry geometry = find_block(hash);
    if (!std::holds_alternative<Kind>(geometry)) {
      return Error{ErrorCode::InvalidArgument,
                   "names no block of its kind: it was disposed of, or made by another engine"};
    }
    return geometry;
  }
};

/// A MeshDef with three numbers for each vertex.
struct FlatMeshDef {
  std::span<const float> vertices;
  std::span<const std::uint32_t> indices;
  ByteView materials;
  float weld_distance = MeshDef{}.weld_distance;
};

struct BlockInfo {
  std::uint32_t face_count = 0;
  float tolerance = 0;
  std::uint32_t triangle_count = 0;
  std::uint32_t dropped_triangles = 0;
};

/// The caller's share in a block.
class HeldBlock {
 public:
  static Result<HeldBlock> hull(std::span<const float> points, const HullOptions& options);
  static Result<HeldBlock> mesh(const FlatMeshDef& def);
  static Result<HeldBlock> height_field(const HeightFieldDef& def);
  static Result<HeldBlock> load(ByteView bytes);
  /// For drawing. Empty for a shape that is no block.
  static std::vector<float> triangles(const Geometry& shape);

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] ByteView bytes() const;
  [[nodiscard]] BlockInfo info() const;
  [[nodiscard]] std::vector<float> vertices() const;
  [[nodiscard]] Result<ByteView> face(std::uint32_t index) const;

 private:
  explicit HeldBlock(Geometry geometry);

  template <class Kind>
  static Result<HeldBlock> hold(Result<Kind> built) {
    RETICK_TRY(built);
    return HeldBlock(std::move(*built));
  }

  Geometry geometry_;
};

}  // namespace retick::abi
