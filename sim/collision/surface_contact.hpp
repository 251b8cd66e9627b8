// Where a convex shape touches a mesh or a height field.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/collision/manifold.hpp"

namespace retick::detail {

inline constexpr std::uint32_t kMaxSurfaceManifolds = 4;

/// In the surface's frame, with normals from the surface to the shape. A point keeps its feature
/// id when it passes from one manifold to another, so look for it in all of the old ones.
struct SurfaceContact {
  struct Part {
    Manifold manifold;
    std::uint32_t triangle = 0;  ///< The deepest of those that it stands for.
    std::uint8_t material = 0;
  };

  std::uint32_t count = 0;
  std::array<Part, kMaxSurfaceManifolds> parts;  ///< The deepest first.
};

/// Working memory, one for each thread. It only grows, and holds nothing between calls.
struct SurfaceScratch {
  /// In the shape's frame, and wound to face its centre.
  struct Near {
    std::array<Vec3, 3> corners;
    Vec3 normal;
    float plane_gap;
    std::uint32_t slot;
    bool has_ridge;  ///< One of its edges is convex on this side.
    bool has_ridge_behind;
    bool turned;  ///< The centre is behind the triangle as it was given.
  };

  /// One triangle's manifold.
  struct Patch {
    Manifold manifold;
    float separation;
    std::uint32_t near;
    std::uint32_t group;
    bool on_face;
  };

  std::vector<std::uint32_t> slots;
  std::vector<Near> near;
  std::vector<Patch> patches;
  std::vector<Patch> suspects;
  std::vector<ManifoldPoint> points;
};

/// A triangle's face pushes the shape towards the side that its centre of mass is on.
void collide_surface(const Collider& surface, const Collider& shape,
                     const Transform& shape_in_surface, float margin, SurfaceScratch& scratch,
                     SurfaceContact& contact);

}  // namespace retick::detail
