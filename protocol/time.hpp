// Time, as Room and Client are given it. Neither reads a clock.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace retick {

using Duration = std::chrono::microseconds;

/// A reading of any steady clock. Only differences matter, so no two clocks need to agree.
using Time = std::chrono::microseconds;

/// The whole ticks in a duration.
constexpr std::int64_t ticks_in(Duration duration, std::uint32_t tick_rate) {
  return duration * tick_rate / std::chrono::seconds(1);
}

/// Such as "10 s", for a message that names a limit.
inline std::string seconds_text(Duration duration) {
  const auto ms = duration / std::chrono::milliseconds(1);
  return ms % 1000 == 0 ? std::to_string(ms / 1000) + " s" : std::to_string(ms) + " ms";
}

}  // namespace retick
