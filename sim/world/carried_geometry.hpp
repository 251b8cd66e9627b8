// The geometry that a snapshot carries: whatever its shapes use that is not part of the level.
#pragma once

#include "sim/dynamics/tables.hpp"
#include "sim/state/snapshot.hpp"

namespace retick::detail {

/// It travels as a table of this name, keyed by (hash, piece).
inline constexpr const char* kGeometryTable = "$geometry";

void attach_geometry(const Tables& tables, Image& image);
Status load_geometry(const TableImage& table, GeometryLibrary& library);

bool is_carried(const Tables& tables, const Shape& shape);
/// The hashes of the blocks that a snapshot would carry now, in order.
std::vector<std::uint64_t> carried_blocks(const Tables& tables);

}  // namespace retick::detail
