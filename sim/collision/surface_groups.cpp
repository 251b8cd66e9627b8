// Groups patches by normal and material. Past the limit the most alike groups merge, so that a
// wall is never lost to four facets of a floor.
#include "sim/collision/surface_groups.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"
#include "sim/collision/patch.hpp"
#include "sim/collision/support_points.hpp"

namespace retick::detail {
namespace {

using Patch = SurfaceScratch::Patch;

constexpr std::uint32_t kMaxGroups = 16;
constexpr std::uint32_t kDropped = kMaxGroups;
/// Points cannot borrow a normal with a smaller cosine to their own.
constexpr float kMayMerge = 0.7F;

/// Led by its deepest patch.
struct Group {
  Vec3 normal;
  std::uint32_t slot = 0;
  std::uint8_t material = 0;
  bool alive = false;
};

struct Groups {
  std::array<Group, kMaxGroups> all;
  std::uint32_t count = 0;

  std::uint32_t join(const Group& leader, float alike) {
    std::uint32_t nearest = kDropped;
    float nearest_cosine = kMayMerge;
    for (std::uint32_t i = 0; i < count; ++i) {
      const float cosine = dot(all[i].normal, leader.normal);
      if (cosine > alike && all[i].material == leader.material) {
        return i;
      }
      if (cosine > nearest_cosine) {
        nearest_cosine = cosine;
        nearest = i;
      }
    }
    if (count == kMaxGroups) {
      return nearest;
    }
    all[count] = leader;
    return count++;
  }

  /// Merges the two most alike, or drops the shallowest if none are.
  void remove_one(std::span<Patch> patches) {
    std::uint32_t loser = 0;
    std::uint32_t winner = kDropped;
    float best = kMayMerge;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!all[i].alive) {
        continue;
      }
      loser = winner == kDropped ? i : loser;
      for (std::uint32_t j = 0; j < i; ++j) {
        const float cosine = dot(all[i].normal, all[j].normal);
        if (all[j].alive && cosine > best) {
          best = cosine;
          winner = j;
          loser = i;
        }
      }
    }
    all[loser].alive = false;
    for (Patch& patch : patches) {
      patch.group = patch.group == loser ? winner : patch.group;
    }
  }
};

/// The shape's own corners keep their ids as they slide from triangle to triangle. They come
/// first, so that the reduction prefers them.
void collect_points(std::uint32_t group, SurfaceScratch& scratch) {
  scratch.points.clear();
  for (const bool own : {true, false}) {
    for (const Patch& patch : scratch.patches) {
      for (std::uint32_t i = 0; patch.group == group && i < patch.manifold.count; ++i) {
        const auto& [position, separation, feature] = patch.manifold.points[i];
        if ((feature < kFeaturesOfA) == own) {
          const std::uint32_t slot = scratch.near[patch.near].slot;
          scratch.points.push_back(
              {position, separation, own ? feature : mixed_feature(slot, feature)});
        }
      }
    }
  }
}

/// One corner in a valley touches two groups. The deeper keeps the plain id.
void rename_repeats(const SurfaceContact& contact, SurfaceContact::Part& part) {
  for (ManifoldPoint& point : std::span(part.manifold.points).first(part.manifold.count)) {
    for (const SurfaceContact::Part& earlier : std::span(contact.parts).first(contact.count)) {
      const auto taken = std::span(earlier.manifold.points).first(earlier.manifold.count);
      if (std::ranges::find(taken, point.feature, &ManifoldPoint::feature) != taken.end()) {
        point.feature = mixed_feature(part.triangle, point.feature);
      }
    }
  }
  make_features_distinct(part.manifold);
}

}  // namespace

void group_patches(const SurfaceBlock& surface, const Convex& shape, float slop,
                   SurfaceScratch& scratch, SurfaceContact& contact) {
  contact.count = 0;
  if (scratch.patches.empty()) {
    return;
  }
  // Depths are compared in steps, so that rounding does not reorder the patches of a body at rest.
  const auto rank = [&](const Patch& patch) {
    return std::pair{std::floor(patch.separation / slop + 0.5F), patch.near};
  };
  sort_by_key(scratch.patches, rank);

  // Two points with one normal would be a flat spot on something that rolls.
  const float alike = shape.is_ball() ? 0.99995F : 0.999F;
  Groups groups;
  for (Patch& patch : scratch.patches) {
    const std::uint32_t slot = scratch.near[patch.near].slot;
    patch.group = groups.join({patch.manifold.normal, slot, surface.material(slot), true}, alike);
  }
  for (std::uint32_t alive = groups.count; alive > kMaxSurfaceManifolds; --alive) {
    groups.remove_one(scratch.patches);
  }

  for (std::uint32_t i = 0; i < groups.count; ++i) {
    const Group& group = groups.all[i];
    if (!group.alive) {
      continue;
    }
    collect_points(i, scratch);

    SurfaceContact::Part& part = contact.parts[contact.count];
    part.manifold.normal = group.normal;
    part.triangle = surface.name(group.slot);
    part.material = group.material;
    keep_supporting_points(scratch.points, shape.centre(), slop, part.manifold);
    rename_repeats(contact, part);
    ++contact.count;
  }
}

}  // namespace retick::detail
