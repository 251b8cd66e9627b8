// The limits on a room and its clients. Past one comes a refusal that names it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "protocol/time.hpp"

namespace retick {

/// A Client keeps within the defaults.
struct Limits {
  static constexpr std::size_t kKiB = 1024;

  std::size_t message_bytes = 64 * kKiB;
  /// A client may send four seconds' worth of either rate at once.
  std::uint32_t messages_per_second = 500;
  std::size_t bytes_per_second = 256 * kKiB;

  std::size_t join_bytes = kKiB;
  std::size_t command_bytes = kKiB;
  std::size_t queued_commands = 256;  ///< Of one player.
  /// Commands past these two wait for a later tick.
  std::uint32_t commands_per_player_tick = 64;
  std::size_t command_bytes_per_tick = 32 * kKiB;

  Duration input_lead = std::chrono::seconds(2);
  std::uint32_t resyncs_per_minute = 3;
  std::size_t connections = 256;
  std::size_t snapshot_bytes = 64 * kKiB * kKiB;

  /// What may wait to be sent to one client, apart from a snapshot and its frames, and for how
  /// long.
  std::size_t unsent_bytes = 4 * kKiB * kKiB;
  Duration unsent_time = std::chrono::seconds(10);

  Duration handshake = std::chrono::seconds(10);
  Duration idle = std::chrono::seconds(30);
  Duration reconnect_grace = std::chrono::seconds(60);
  Duration catch_up = std::chrono::seconds(60);    ///< How far a client may lag or take to join.
  Duration empty_room = std::chrono::seconds(10);  ///< A room ends once empty for this long.
};

}  // namespace retick
