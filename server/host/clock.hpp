// The real clocks, in the form that Room and Client take.
#pragma once

#include <chrono>
#include <cstdint>

#include "protocol/time.hpp"

namespace retick::host {

inline Time now() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

inline std::chrono::steady_clock::time_point time_point(Time time) {
  return std::chrono::steady_clock::time_point(time);
}

inline std::int64_t unix_ms() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

inline std::int64_t unix_seconds() { return unix_ms() / 1000; }

inline double in_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace retick::host
