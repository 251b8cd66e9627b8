// Refusing a loaded state that no world could have reached.
#pragma once

#include "sim/world/engine.hpp"

namespace retick::detail {

/// Reads the records alone: the caches have not seen them yet.
Status check_state(const Engine& engine);

}  // namespace retick::detail
