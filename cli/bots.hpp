// Bots that play in rooms over real sockets.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/game.hpp"
#include "client-wasm/client/status.hpp"

namespace retick::cli {

struct BotsDef {
  std::string url;       ///< ws://HOST:PORT/rooms/NAME
  unsigned rooms = 1;    ///< With more than one, they are NAME-1, NAME-2 and so on.
  unsigned players = 1;  ///< In each.
  /// A light bot presses things at random and simulates nothing, so it checks no hash.
  bool light = false;
  unsigned effort_percent =
      100;                 ///< How far a light bot pushes its sticks, and how often it presses.
  Duration duration{};     ///< Zero for no end.
  Duration ramp{};         ///< The rooms' bots connect evenly over this time.
  std::uint64_t seed = 1;  ///< Of the first bot; the others count up from it.
  unsigned threads = 0;    ///< For bots that simulate; 0 for one on each core.

  /// When, from the start, the trouble below begins.
  Duration trouble_at{};
  unsigned stall_percent = 0;  ///< So many keep their sockets open and stop reading.
  bool reconnect = false;      ///< All the others drop their sockets at once.
};

struct BotReport {
  ClientStats stats;
  bool joined = false;
  bool stalled = false;
  Duration join_time{};                   ///< From dialling to playing,
  Duration rejoin_time{};                 ///< and the longest from a break to playing again.
  std::optional<std::string> disconnect;  ///< Why it could not connect, or ended early.
};

/// Returns when the time is up, on SIGTERM or SIGINT, or once every bot is disconnected.
Result<std::vector<BotReport>> run_bots(const Game& game, const BotsDef& def);

}  // namespace retick::cli
