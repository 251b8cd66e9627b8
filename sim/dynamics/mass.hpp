// A body's mass from its shapes.
#pragma once

#include <span>

#include "sim/base/result.hpp"
#include "sim/dynamics/geometry_library.hpp"

namespace retick::detail {

/// Sets whatever `body` derives from its shapes, which are in index order: mass, inertia, centre,
/// extent and sweep distance. Refuses a dynamic body whose mass the solver could not hold.
Status weigh(Body& body, std::span<const Shape> shapes, const MassRecord& given,
             const GeometryLibrary& geometry);

/// The inertia tensor in the body's axes.
Mat3 inertia_tensor(const Body& body);

}  // namespace retick::detail
