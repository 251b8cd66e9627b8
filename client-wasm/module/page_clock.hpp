// The clock of the page or the Node program that runs the module.
#pragma once

#include <chrono>

#include "protocol/time.hpp"

namespace retick::abi {

inline Time now() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

inline double in_ms(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

inline Duration from_ms(double ms) { return Duration(static_cast<Duration::rep>(ms * 1000)); }

}  // namespace retick::abi
