// The steps that World's calls on bodies and shapes share.
#pragma once

#include <vector>

#include "sim/world/engine.hpp"

namespace retick::detail {

/// Checks a definition and lets the world know its geometry, which changes no record.
Result<Shape> admit_shape(Engine& engine, const ShapeDef& def, BodyType type);
/// Writes a shape that admit_shape accepted, in place of any with that id.
void write_shape(Engine& engine, ShapeId id, const Shape& shape,
                 std::span<const Material> materials);
void erase_shape(Engine& engine, Slot shape);

/// The body's shapes in index order. `replacement` stands in for the shape in slot `changed`, or is
/// added if that is kNoSlot; without one, `changed` is left out.
std::vector<Shape> shapes_of(const Engine& engine, Slot body, Slot changed = kNoSlot,
                             const Shape* replacement = nullptr);
/// All zeros for a body with no override.
MassRecord mass_override(const Engine& engine, Slot body);

/// Replaces a body's record while its shapes stay where they are and move as they did, and wakes
/// it.
void write_body(Engine& engine, Slot slot, const Body& body);
/// Erases the contacts of one of the body's shapes, or of all of them.
void erase_contacts(Engine& engine, Slot body, Slot shape = kNoSlot);

}  // namespace retick::detail
