// What one room's script may use.
#pragma once

#include <chrono>
#include <cstddef>

namespace retick {

struct ScriptLimits {
  std::size_t memory_bytes = std::size_t{64} << 20U;
  /// Of CPU time, for one hook. Loading the script and `setup` get ten times as much.
  std::chrono::milliseconds hook_deadline{1000};
};

}  // namespace retick
