// A small game for testing matches: each player rolls a marble among crates and fires pellets.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sim/match/match.hpp"

namespace retick::test {

struct Marble {
  static constexpr ComponentId kId{0};
  BodyId body;
  BodyId pellet;               ///< The one last fired.
  std::uint32_t commands = 0;  ///< How many have been applied.
  std::uint32_t firing = 0;
};

inline constexpr EventId kShot{0};  ///< Its subject is the pellet.
inline constexpr EventId kSaid{1};  ///< One for each command: the player, and its first byte.
inline constexpr std::uint8_t kPoison = 0xFF;  ///< A command that starts with this fails the rules.
inline constexpr std::uint8_t kFinish = 0xFE;  ///< One that starts with this ends the match.

struct MarblesInput {
  std::int8_t x = 0;
  std::int8_t z = 0;
  bool fire = false;  ///< A press fires one pellet at 30 m/s,
  bool jam = false;   ///< unless anybody holds this.

  [[nodiscard]] Bytes bytes() const;
};

/// What a test may change or read while the rules run. It breaks the contract of Rules on purpose.
struct Backdoor {
  /// Flips the lowest bit of player 0's position in this frame.
  std::optional<Tick> glitch_at;
  std::optional<Tick> fail_at;
  std::uint64_t ticks_run = 0;
};

struct MarblesDef {
  std::uint32_t version = 1;
  std::uint16_t max_players = 8;
  std::uint32_t crates = 6;
  std::uint32_t noise_kib = 0;  ///< State that does not compress, for a large snapshot.
  std::optional<float> focus_radius;
  Backdoor* backdoor = nullptr;
};

std::unique_ptr<Rules> make_marbles(const MarblesDef& def = {});

Marble marble_of(const Match& match, PlayerId player);

}  // namespace retick::test
