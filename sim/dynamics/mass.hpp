// A body's mass from its shapes.
#pragma once

#include <span>

#include "sim/base/result.hpp"
#include "sim/dynamics/records.hpp"

namespace retick::detail {

/// Sets the mass, inertia, centre and extent of `body` from its shapes, which are in index order.
/// Refuses a dynamic body whose mass the solver could not hold.
Status weigh(Body& body, std::span<const Shape> shapes);

/// The inertia tensor in the body's axes.
Mat3 inertia_tensor(const Body& body);

}  // namespace retick::detail
