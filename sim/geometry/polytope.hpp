// A view of a convex solid with flat faces: a hull, a box, or a triangle with its two sides.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/geometry/packed.hpp"

namespace retick::detail {

struct FacePlane {
  Vec3 normal;
  float offset = 0;

  [[nodiscard]] float height_of(const Vec3& point) const { return dot(normal, point) - offset; }
};

struct PolytopeEdge {
  std::array<std::uint8_t, 2> ends;
  std::array<std::uint8_t, 2> faces;
  /// A vertex of each face, well off the edge. No direction that the edge supports rises to one.
  std::array<std::uint8_t, 2> wings;
};

struct Polytope {
  std::span<const Vec3> vertices;
  std::span<const PackedPoints> packs;  ///< The vertices again, the last one repeated to fill up.
  std::span<const FacePlane> planes;
  std::span<const PolytopeEdge> edges;
  std::span<const std::uint16_t> face_starts;  ///< Into `corners`; one more than there are faces.
  std::span<const std::uint8_t> corners;       ///< Anticlockwise from outside.
  Vec3 centre;
  float inner_radius = 0;  ///< Of a ball about the centre that fits inside.
  float roughness = 0;     ///< How far a merged face's corner may lie below its plane.

  [[nodiscard]] std::span<const std::uint8_t> face(std::uint32_t index) const {
    return corners.subspan(face_starts[index], face_starts[index + 1] - face_starts[index]);
  }

  /// The greatest dot product of a vertex with `direction`.
  [[nodiscard]] float reach(const Vec3& direction) const {
    Packed best = packs[0].along(direction);
    for (const PackedPoints& pack : packs.subspan(1)) {
      best = greater(best, pack.along(direction));
    }
    return greatest(best)[0];
  }

  /// A vertex that has that dot product.
  [[nodiscard]] std::uint32_t support(const Vec3& direction) const {
    Packed best = packs[0].along(direction);
    PackedInt index{0, 1, 2, 3};
    PackedInt best_index = index;
    for (const PackedPoints& pack : packs.subspan(1)) {
      const Packed height = pack.along(direction);
      index += 4;
      best_index = choose(best < height, index, best_index);
      best = greater(best, height);
    }
    const std::uint32_t lane = first_lane(best == greatest(best));
    const auto found = static_cast<std::uint32_t>(best_index[lane]);
    return found < vertices.size() ? found : static_cast<std::uint32_t>(vertices.size() - 1);
  }
};

inline void pack_vertices(std::span<const Vec3> vertices, std::span<PackedPoints> packs) {
  const auto at = [&](std::size_t i) -> const Vec3& {
    return vertices[i < vertices.size() ? i : vertices.size() - 1];
  };
  for (std::size_t i = 0; i < packs.size(); ++i) {
    packs[i] = packed(at(4 * i), at(4 * i + 1), at(4 * i + 2), at(4 * i + 3));
  }
}

}  // namespace retick::detail
