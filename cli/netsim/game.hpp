// The simulator's game: each player pushes a puck, and can flash a light or say something.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "protocol/time.hpp"
#include "sim/match/rules.hpp"

namespace retick::netsim {

inline constexpr std::uint16_t kMaxPlayers = 6;

/// The device that runs a copy of the rules. It breaks the contract of Rules on purpose.
struct Machine {
  Duration tick_cost{};
  Duration worked{};              ///< Rises by the cost with every tick that is run.
  std::optional<Tick> glitch_at;  ///< This frame goes wrong here, as if by a bad bit.
};

/// A command starts with this, and is then padded.
struct Saying {
  std::uint32_t speaker = 0;
  std::uint32_t number = 0;
};

/// The input is two axes, a button that flashes, and one that keeps everybody from flashing. No two
/// events of a match have the same type and subject. `ballast` makes its snapshots larger.
std::unique_ptr<Rules> make_game(std::uint32_t tick_rate, std::uint32_t ballast_kib,
                                 Machine& machine);

}  // namespace retick::netsim
