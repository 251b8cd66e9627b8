// Between a joint as callers describe it and as its records hold it.
#pragma once

#include "sim/dynamics/joint_records.hpp"
#include "sim/world/arguments.hpp"

namespace retick::detail {

/// Checks the settings. Each error names the value and the cause.
Result<JointAxes> to_axes(const JointType& type);
JointType to_type(JointKind kind, const JointAxes& axes);

/// The axes that a joint with no record of them has.
JointAxes plain_axes(JointKind kind);

Status validate(const Joint& joint);
const char* name_of(JointKind kind);

}  // namespace retick::detail
