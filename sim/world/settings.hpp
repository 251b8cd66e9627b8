// Settings in their three forms: as the user gives them, as a record, and as the solver reads them.
#pragma once

#include "sim/dynamics/kernel/batch.hpp"
#include "sim/world/records.hpp"

namespace retick::detail {

Status validate(const Settings& settings);
SettingsRecord to_record(const Settings& settings);
Settings to_settings(const SettingsRecord& record);
StepConstants step_constants(const SettingsRecord& record);

}  // namespace retick::detail
