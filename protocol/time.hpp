// Time, as Room and Client are given it. Neither reads a clock.
#pragma once

#include <chrono>

namespace retick {

using Duration = std::chrono::microseconds;

/// A reading of any steady clock. Only differences matter, so no two clocks need to agree.
using Time = std::chrono::microseconds;

}  // namespace retick
