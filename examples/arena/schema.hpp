// The arena's input, components and events. Each struct is one layout in game_def().
#pragma once

#include <array>
#include <cstdint>

#include "sim/match/rules.hpp"

namespace retick::arena {

inline constexpr std::uint32_t kTickRate = 60;
inline constexpr std::uint16_t kMaxPlayers = 8;
/// In a field that holds a player's slot.
inline constexpr std::uint32_t kNobody = 0xFFFF;

const GameDef& game_def();

/// Directions are (x, z) in the world.
struct Input {
  std::array<std::int8_t, 2> move{};
  std::array<std::int8_t, 2> aim{};  ///< Zero throws the way that the ball was last steered.
  std::uint8_t dash = 0;
  std::uint8_t fire = 0;
};

/// The one value, at key 0.
struct Round {
  static constexpr ComponentId kId{0};
  std::uint32_t number = 0;  ///< 0 until somebody joins.
  Tick ends_at = 0;          ///< A short break follows, in which nothing scores.
  std::uint32_t winner = kNobody;
};

/// Keyed by slot.
struct Player {
  static constexpr ComponentId kId{1};
  BodyId ball;  ///< None between a fall and `respawn_at`.
  std::array<float, 2> facing{};
  Tick joined_at = 0;
  Tick respawn_at = 0;
  Tick dash_ready_at = 0;
  Tick fire_ready_at = 0;
  std::uint32_t dashes = 0;
  std::uint32_t score = 0;
  std::uint32_t knockouts = 0;
  std::uint32_t wins = 0;

  bool operator==(const Player&) const = default;
};

/// Keyed by slot.
struct Name {
  static constexpr ComponentId kId{2};
  std::array<std::uint8_t, 24> text{};  ///< Padded with zeros.
};

struct Crate {
  static constexpr ComponentId kId{3};
  std::uint32_t home = 0;  ///< Its place in crate_homes().
  std::uint32_t points = 0;
  std::uint32_t falls = 0;
};

struct Ball {
  static constexpr ComponentId kId{4};
  std::uint32_t player = 0;
};

struct Shot {
  static constexpr ComponentId kId{5};
  std::uint32_t player = 0;
  Tick expires_at = 0;
};

/// On a crate or a ball: who is credited if it falls.
struct Touch {
  static constexpr ComponentId kId{6};
  std::uint32_t player = 0;
  Tick at = 0;
};

/// On a crate or a ball that is past saving and has been counted.
struct Lost {
  static constexpr ComponentId kId{7};
  Tick at = 0;
};

struct Fired {
  static constexpr EventId kId{0};
  std::uint32_t player = 0;
};

struct Dashed {
  static constexpr EventId kId{1};
  std::uint32_t player = 0;
};

struct Scored {
  static constexpr EventId kId{2};
  std::uint32_t player = 0;
  std::uint32_t points = 0;
  Vec3 position;
};

struct KnockedOut {
  static constexpr EventId kId{3};
  std::uint32_t player = 0;
  std::uint32_t by = kNobody;
  std::uint32_t points = 0;  ///< What `by` gained.
  Vec3 position;
};

struct RoundOver {
  static constexpr EventId kId{4};
  std::uint32_t winner = kNobody;
};

template <class T>
std::optional<T> find(const World& world, std::uint64_t key) {
  return world.get<T>(T::kId, key);
}

/// For a value that the rules know to be there.
template <class T>
T get(const World& world, std::uint64_t key) {
  const std::optional<T> value = find<T>(world, key);
  if (!value) {
    detail::check_failed("a component that the arena relies on is missing", __FILE__, __LINE__);
  }
  return *value;
}

template <class T>
Status put(World& world, std::uint64_t key, const T& value) {
  return world.set(T::kId, key, value);
}

template <class T>
ByteView bytes_of(const T& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof(T)};
}

template <class T>
Status emit(Turn& turn, std::uint64_t subject, const T& event) {
  return turn.emit(T::kId, subject, bytes_of(event));
}

}  // namespace retick::arena
