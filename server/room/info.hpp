// A room as its operator sees it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/time.hpp"
#include "server/room/outgoing.hpp"
#include "sim/match/rules.hpp"

namespace retick {

enum class Presence : std::uint8_t {
  Joining,  ///< Has a seat, and is catching up.
  Connected,
  Away,          ///< In a hidden tab.
  Disconnected,  ///< The seat is kept for Limits::reconnect_grace.
};

struct PlayerInfo {
  PlayerId slot{};
  std::string name;  ///< Admission::player.
  Presence presence = Presence::Joining;
  std::optional<ConnectionId> connection;
  Duration round_trip{};  ///< The latest that the room measured.
};

/// Since the room was made. They only rise.
struct RoomCounters {
  std::uint64_t messages_received = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t messages_sent = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t late_inputs = 0;  ///< That came after their frame was sealed.
  std::uint64_t commands = 0;
  std::uint64_t joins = 0;
  std::uint64_t reconnects = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t snapshots = 0;  ///< Taken for those who join or resync.
  Duration time_lost{};         ///< By overrunning.
};

struct RoomInfo {
  Tick tick = 0;
  std::vector<PlayerInfo> players;  ///< In slot order.
  std::uint32_t spectators = 0;
  std::uint32_t connections = 0;
  std::uint32_t free_seats = 0;
  std::size_t unsent_bytes = 0;  ///< The most that waits for any one client.
  float speed = 1;               ///< Of the room's clock: below 1 while it overruns.
  RoomCounters counters;
};

}  // namespace retick
