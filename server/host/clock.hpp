// The real clock, in the form that Room and Client take.
#pragma once

#include <chrono>

#include "protocol/time.hpp"

namespace retick::host {

inline Time now() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

inline std::chrono::steady_clock::time_point time_point(Time time) {
  return std::chrono::steady_clock::time_point(time);
}

}  // namespace retick::host
