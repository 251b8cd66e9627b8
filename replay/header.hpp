// What a replay says about itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/match/rules.hpp"

namespace retick {

/// What Match::create was given.
struct ReplaySetup {
  std::uint64_t seed = 0;
  std::string options;
};

struct ReplayHeader {
  std::string game;
  std::uint32_t game_version = 0;
  std::uint64_t content_hash = 0;
  std::uint32_t simulation_version = 0;
  std::uint32_t tick_rate = 0;
  std::string room;
  std::int64_t started_unix_ms = 0;
  // These let a release that no longer has the game read its inputs, events and state.
  std::uint16_t max_players = 0;
  Layout input;
  std::vector<EventDef> events;
  std::vector<ComponentDef> components;  ///< The game's, then the match's players and result.
  std::optional<ReplaySetup> setup;      ///< If the first keyframe is what the rules' setup made.
  Bytes bundle;  ///< Of a game in TypeScript, so that the replay needs no other file.
};

}  // namespace retick
