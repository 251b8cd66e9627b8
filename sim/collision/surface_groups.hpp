// Gathers the patches of many triangles into a few manifolds.
#pragma once

#include "sim/collision/convex.hpp"
#include "sim/collision/surface_contact.hpp"
#include "sim/geometry/surface.hpp"

namespace retick::detail {

/// Fills `contact` from the scratch's patches, in their frame.
void group_patches(const SurfaceBlock& surface, const Convex& shape, float slop,
                   SurfaceScratch& scratch, SurfaceContact& contact);

}  // namespace retick::detail
