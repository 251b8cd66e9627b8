// Chooses the shape of a mesh's tree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/geometry/local_bounds.hpp"

namespace retick::detail {

struct TreePlan {
  std::vector<std::uint32_t> order;  ///< The triangle in each slot.
  Bytes outline;                     ///< The nodes, as a mesh's block stores them.
};

TreePlan plan_tree(std::span<const LocalBounds> triangles);

}  // namespace retick::detail
