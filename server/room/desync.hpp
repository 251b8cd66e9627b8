// What a room knows about a client that fell out of step, and the report that is made from it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/room/outgoing.hpp"
#include "sim/match/rules.hpp"

namespace retick {

/// A snapshot of a room, and the encoded frames that follow it.
struct Checkpoint {
  SharedBytes snapshot;
  std::vector<SharedBytes> frames;
};

struct Desync {
  ConnectionId connection{};       ///< It may have closed since.
  std::optional<PlayerId> player;  ///< Nothing for a spectator.
  Tick tick = 0;                   ///< The first tick whose hash differed.
  Bytes snapshot;                  ///< The client's, of that tick. Empty if it never arrived.
  Checkpoint room;                 ///< Leads to that tick. Empty if the room no longer had it.
};

/// One line that names the tick, the record and the field, or says why it cannot. It runs up to
/// 5 s of the match again with fresh `rules`, so call it away from the room's thread. `options` are
/// the match's. Names in the line come from the client: show it as text.
std::string report(const Desync& desync, std::unique_ptr<Rules> rules,
                   const std::string& options = {});

}  // namespace retick
