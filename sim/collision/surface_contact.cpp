// Collides a convex shape with each triangle near it, and removes the ghosts.
//
// A ghost is a contact with an edge or a corner that is exposed only because its triangle was taken
// alone. The test is exact and needs no links between triangles: at a true contact, nothing through
// the same point rises above the contact's plane. A ghost is replaced by its triangle's face.
#include "sim/collision/surface_contact.hpp"

#include <algorithm>
#include <tuple>

#include "sim/base/sort.hpp"
#include "sim/collision/contact_points.hpp"
#include "sim/collision/gjk.hpp"
#include "sim/collision/patch.hpp"
#include "sim/collision/surface_groups.hpp"
#include "sim/geometry/surface.hpp"

namespace retick::detail {
namespace {

using Near = SurfaceScratch::Near;
using Patch = SurfaceScratch::Patch;

/// The unit normal of the wall that stands on an edge, pointing away from the triangle.
Vec3 outward_of(const Near& near, Axis edge) {
  const Vec3 outward = cross(near.corners[next_axis(edge)] - near.corners[edge], near.normal);
  return outward * (1 / max(length(outward), 1e-20F));
}

/// All in the shape's frame, where the numbers are small.
class TriangleCollider {
 public:
  TriangleCollider(const Convex& shape, float margin, float slop, SurfaceScratch& scratch)
      : shape_(shape),
        margin_(margin),
        slop_(slop),
        level_(kGrazeSlops * slop),
        scratch_(scratch) {}

  void gather(const SurfaceBlock& surface, const LocalBounds& bounds, const Placement& placement) {
    scratch_.slots.clear();
    surface.tree.overlap(bounds, [&](std::uint32_t slot) {
      if (!surface.is_hole(slot) && bounds.overlaps(bounds_of(surface.triangle(slot)))) {
        scratch_.slots.push_back(slot);
      }
      return true;
    });
    sort_items(scratch_.slots);
    scratch_.near.clear();
    for (const std::uint32_t slot : scratch_.slots) {
      const Triangle t = surface.triangle(slot);
      Near near{{placement.unplace(t[0]), placement.unplace(t[1]), placement.unplace(t[2])},
                placement.unturn(normal_of(t)),
                0,
                slot};
      const bool behind = dot(near.normal, shape_.centre() - near.corners[0]) < 0;
      near.turned = behind;
      if (behind) {
        near.normal = -near.normal;
        std::swap(near.corners[1], near.corners[2]);
      }
      near.has_ridge = (surface.convex_edges[slot] & (behind ? kBackEdges : kFrontEdges)) != 0;
      near.has_ridge_behind =
          (surface.convex_edges[slot] & (behind ? kFrontEdges : kBackEdges)) != 0;
      near.plane_gap = gap_from(near.corners[0], near.normal);
      if (near.plane_gap < margin_ && !is_beside(near)) {
        scratch_.near.push_back(near);
      }
    }
  }

  void collide_all() {
    scratch_.patches.clear();
    scratch_.suspects.clear();
    for (std::uint32_t i = 0; i < scratch_.near.size(); ++i) {
      collide(i);
    }
    sort_by_key(scratch_.suspects,
                [](const Patch& p) { return std::tuple{!p.on_face, -p.separation, p.near}; });
    for (const Patch& suspect : scratch_.suspects) {
      if (!is_explained(suspect)) {
        scratch_.patches.push_back(suspect);
      }
    }
  }

 private:
  /// How far the shape lies beyond a plane.
  [[nodiscard]] float gap_from(const Vec3& point, const Vec3& normal) const {
    return -shape_.reach(-normal) - dot(normal, point);
  }

  [[nodiscard]] bool is_beside(const Near& near) const {
    for (Axis edge = 0; edge < 3; ++edge) {
      if (gap_from(near.corners[edge], outward_of(near, edge)) > max(margin_, 0.0F) + level_) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] Patch patch_along(const ConvexPair& pair, const ContactAxis& axis,
                                  std::uint32_t index) const {
    Patch patch{{}, margin_, index, 0, axis.from == ContactAxis::From::FaceOfA};
    make_patch(pair, axis, margin_, slop_, patch.manifold);
    if (patch.manifold.count > 0) {
      patch.separation = least_separation(patch.manifold);
    }
    return patch;
  }

  void keep(const Patch& patch) {
    if (patch.manifold.count > 0) {
      scratch_.patches.push_back(patch);
    }
  }

  void collide(std::uint32_t index) {
    const Near& near = scratch_.near[index];
    const TrianglePolytope solid(near.corners, near.normal);
    const Convex triangle(solid.polytope());
    const ConvexPair pair{triangle, shape_, {}};

    // What has not sunk past the plane can touch nothing but the face, unless it is round and
    // rolls over a ridge. This is nearly every triangle under a resting body.
    if (near.plane_gap > -level_) {
      const Patch face = patch_along(pair, {.normal = near.normal}, index);
      if (!shape_.is_round() || !near.has_ridge ||
          face.separation < near.plane_gap + 0.1F * slop_) {
        keep(face);
        return;
      }
    }

    if (const ContactAxis axis = find_contact_axis(pair, margin_, slop_); axis.gap < margin_) {
      collide_along(pair, axis, index);
    }
  }

  void collide_along(const ConvexPair& pair, const ContactAxis& axis, std::uint32_t index) {
    const Near& near = scratch_.near[index];
    // A plank on a hilltop has its centre behind the planes of the slopes that it lies on.
    const float facing = dot(axis.normal, near.normal);
    const bool has_ridge =
        (facing > -0.01F && near.has_ridge) || (facing < 0.01F && near.has_ridge_behind);
    const bool from_triangle = axis.from == ContactAxis::From::FaceOfA;
    const bool deep = axis.gap < -0.5F * shape_.inner_radius();
    const float side = deep ? side_of_sheet(near) : 0;
    const bool wrong_way = facing * side < -0.5F;
    const bool skims = axis.gap > 0 && abs(near.plane_gap) < level_;
    Patch direct{};
    if (!from_triangle && !skims && !wrong_way && (has_ridge || axis.gap < -level_)) {
      direct = patch_along(pair, axis, index);
      if (has_ridge && direct.manifold.count > 0 && is_exposed(direct)) {
        keep(direct);
        return;
      }
    }

    if (facing < -0.5F && !deep) {
      return;
    }

    const Patch face =
        patch_along(pair, {.face = side < 0 ? 1U : 0U, .normal = near.normal * sign(side)}, index);
    if (face.manifold.count > 0 && (facing * sign(side) > 0.9999F || face.separation > -level_)) {
      keep(face);
    } else if (face.manifold.count > 0 && axis.gap < 0) {
      scratch_.suspects.push_back(face);
    } else if (direct.manifold.count > 0 && axis.gap < -level_) {
      scratch_.suspects.push_back(direct);
    }
  }

  /// A bump that has poked more than halfway through a thin shape is quickest left the wrong way.
  /// So a triangle that is wound like the one nearest the shape's centre pushes as that one does:
  /// 1 along its normal, -1 against it. 0 for any other triangle.
  float side_of_sheet(const Near& near) {
    if (nearest_ == nullptr) {
      const Convex point(0.0F);
      nearest_ = &*std::ranges::min_element(scratch_.near, {}, [&](const Near& other) {
        const TrianglePolytope solid(other.corners, other.normal);
        return closest_points({Convex(solid.polytope()), point, {.origin = shape_.centre()}}, 1e30F)
            .distance;
      });
    }
    const float side = near.turned == nearest_->turned ? 1 : -1;
    return side * dot(near.normal, nearest_->normal) > 0.7F ? side : 0;
  }

  /// Whether the surface falls away all round one of the patch's deepest points.
  [[nodiscard]] bool is_exposed(const Patch& patch) const {
    const Vec3& normal = patch.manifold.normal;
    for (std::uint32_t i = 0; i < patch.manifold.count; ++i) {
      const ManifoldPoint& point = patch.manifold.points[i];
      const Vec3 spot = point.position - normal * (0.5F * point.separation);
      const auto covers = [&](const Near& other) { return rises_from(other, spot, normal); };
      if (point.separation < patch.separation + slop_ &&
          std::ranges::none_of(scratch_.near, covers)) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool rises_from(const Near& near, const Vec3& spot, const Vec3& normal) const {
    if (abs(dot(near.normal, spot - near.corners[0])) > level_ ||
        !bounds_of(near.corners).widened(level_).overlaps({spot, spot})) {
      return false;
    }
    bool rises = false;
    for (Axis i = 0; i < 3; ++i) {
      const Vec3 arm = near.corners[i] - spot;
      if (dot(outward_of(near, i), arm) < -level_) {
        return false;
      }
      rises = rises || dot(normal, arm) > 0.002F * length(arm) + slop_;
    }
    return rises;
  }

  /// A ghost's face can be far too deep, as a stair's tread is for a box that leans on the riser.
  /// It is dropped if a contact that is already kept frees the shape of that triangle too.
  [[nodiscard]] bool is_explained(const Patch& suspect) const {
    const Near& near = scratch_.near[suspect.near];
    return std::ranges::any_of(scratch_.patches, [&](const Patch& kept) {
      const Vec3& normal = kept.manifold.normal;
      const Vec3& top = *std::ranges::max_element(near.corners, {},
                                                  [&](const Vec3& c) { return dot(c, normal); });
      const float gap = gap_from(top, normal);
      return gap > min(kept.separation, 0.0F) - level_ &&
             (!suspect.on_face || gap > suspect.separation + level_);
    });
  }

  const Convex& shape_;
  float margin_;
  float slop_;
  float level_;
  SurfaceScratch& scratch_;
  const Near* nearest_ = nullptr;
};

}  // namespace

void collide_surface(const Collider& surface, const Collider& shape,
                     const Transform& shape_in_surface, float margin, SurfaceScratch& scratch,
                     SurfaceContact& contact) {
  const SurfaceBlock& block = as_surface(*surface.block);
  const Convex convex(shape, Convex::Rims::Rounded);
  const Placement placement = Placement::of(shape_in_surface);
  const float slop = contact_slop(convex.inner_radius());
  const LocalBounds turned = rotated_bounds(shape, shape_in_surface.rotation);
  const LocalBounds bounds{turned.low + placement.origin, turned.high + placement.origin};

  TriangleCollider collider(convex, margin, slop, scratch);
  collider.gather(block, bounds.widened(max(margin, 0.0F) + slop), placement);
  collider.collide_all();
  group_patches(block, convex, slop, scratch, contact);
  for (std::uint32_t i = 0; i < contact.count; ++i) {
    Manifold& manifold = contact.parts[i].manifold;
    manifold.normal = placement.axes * manifold.normal;
    for (std::uint32_t j = 0; j < manifold.count; ++j) {
      manifold.points[j].position = placement.place(manifold.points[j].position);
    }
  }
}

}  // namespace retick::detail
