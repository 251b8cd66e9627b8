// Who touched what, and what they get when it falls.
#pragma once

#include "examples/arena/schema.hpp"

namespace retick::arena {

inline constexpr std::uint32_t kKnockoutPoints = 10;
inline constexpr std::uint32_t kFallPenalty = 5;
/// A touch older than this earns nothing.
inline constexpr Tick kCreditTicks = 6 * kTickRate;

/// Passes credit along contacts, counts what has fallen and brings it back. It looks at awake
/// bodies only. With `scoring` off, falls change no score.
Status follow_awake_bodies(Turn& turn, bool scoring);

}  // namespace retick::arena
