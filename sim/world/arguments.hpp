// Checks on what callers and snapshots give a world. Each error names the value and the cause.
#pragma once

#include <string>

#include "sim/dynamics/records.hpp"
#include "sim/world/defs.hpp"

namespace retick::detail {

// Far beyond any game, and near enough that no product of them overflows.
inline constexpr float kSpeedLimit = 1e6F;
inline constexpr float kForceLimit = 1e18F;
inline constexpr float kDampingLimit = 1e6F;

Status check(const char* name, float value, float low, float high);
/// Each component must be within `limit` of zero.
Status check(const char* name, const Vec3& value, float limit);
Status check(const char* name, const Position& value);
Status check_velocity(const Vec3& linear, const Vec3& angular);
Status check_gravity_scale(float scale);
Status check_damping(float linear, float angular);

/// A rotation that is a unit already is kept bit for bit, so that a pose can be read and set again.
Result<Quat> unit_rotation(const Quat& rotation);
[[nodiscard]] bool is_unit(const Quat& rotation);

Result<Shape> to_shape(const ShapeDef& def);
/// All but its geometry.
Status validate(const Shape& shape);
/// Whether a body of that type can have the shape.
Status check_fit(const Shape& shape, BodyType type);
Surface to_surface(const Material& material);
Status validate(const Surface& surface);
Result<MassRecord> to_record(const MassOverride& mass);
Status validate(const MassRecord& mass);

Error dead(BodyId body);
std::string to_string(BodyId body);
/// A record's key as the ids that it is made of.
std::string format_key(const std::string& table, const Key& key);

}  // namespace retick::detail
