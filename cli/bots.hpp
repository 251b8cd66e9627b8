// Bots that play in a room with the real Client, over real sockets.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/game.hpp"
#include "client-wasm/client/client.hpp"

namespace retick::cli {

struct BotsDef {
  std::string url;  ///< ws://HOST:PORT/rooms/NAME
  unsigned players = 1;
  Duration duration{};     ///< Zero for no end.
  std::uint64_t seed = 1;  ///< Of the first bot; the others count up from it.
  unsigned threads = 0;    ///< 0 for one on each core.
};

struct BotReport {
  ClientStats stats;
  bool joined = false;
  std::optional<std::string> disconnect;  ///< Why it could not connect, or ended early.
};

/// Returns when the time is up, on SIGTERM or SIGINT, or once every bot is disconnected.
Result<std::vector<BotReport>> run_bots(const Game& game, const BotsDef& def);

}  // namespace retick::cli
