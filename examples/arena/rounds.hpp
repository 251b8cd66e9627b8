// The clock: a round, a short break that names its winner, and a fresh start.
#pragma once

#include "examples/arena/schema.hpp"

namespace retick::arena {

inline constexpr Tick kRoundTicks = 120 * kTickRate;
inline constexpr Tick kBreakTicks = 5 * kTickRate;

/// Ends or starts a round when that is due. The first starts when somebody joins.
Status run_rounds(Turn& turn);
[[nodiscard]] bool round_is_on(const World& world);

}  // namespace retick::arena
