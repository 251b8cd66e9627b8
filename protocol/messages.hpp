// The messages between a client and a room, and their checked decoding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "protocol/close.hpp"
#include "protocol/limits.hpp"
#include "sim/match/rules.hpp"

namespace retick::protocol {

/// Rises whenever either side would misread the other. Hello keeps its first field for ever.
inline constexpr std::uint32_t kVersion = 1;

/// A client acknowledges at least this often, and a room runs this far ahead of it at most.
inline constexpr std::size_t kAckBytes = 64 * Limits::kKiB;
inline constexpr std::size_t kWindowBytes = 8 * kAckBytes;

// ---- From a client

struct Hello {
  std::uint32_t protocol_version = kVersion;
  std::uint32_t simulation_version = kSimulationVersion;
  std::uint64_t content_hash = 0;
  Bytes join_data;
};

/// One input for each of `count` frames in a row.
struct Inputs {
  Tick first_tick = 0;
  std::uint16_t count = 0;
  Bytes values;
};

struct NumberedCommand {
  std::uint32_t number = 0;  ///< Counts from 0 for each player.
  Tick tick = 0;             ///< The frame that the client predicts it in. It comes no sooner.
  Bytes data;
};

/// The client has caught up and asks to join.
struct Ready {};

struct Ping {};

struct Ack {
  std::uint64_t bytes = 0;  ///< Of all the messages received on this connection.
};

/// The client's hash of `tick` is not the room's. Asks for a snapshot.
struct Mismatch {
  Tick tick = 0;
};

using ClientMessage = std::variant<Hello, Inputs, NumberedCommand, Ready, Ping, Ack, Mismatch>;

// ---- From a room

struct SnapshotPart {
  Tick tick = 0;
  std::uint64_t hash = 0;
  std::uint32_t size = 0;
  std::uint32_t deflated_size = 0;
  std::uint32_t offset = 0;
  Bytes bytes;
};

/// The next frame, and the hash of the tick that it reaches.
struct Sealed {
  Frame frame;
  std::uint64_t hash = 0;
};

/// The next frame holds this client's join.
struct Seated {
  PlayerId player{};
};

/// How long before its frame was due an input arrived. Negative for a late one.
struct Earliness {
  Tick tick = 0;
  Duration time{};
};

struct Pong {
  std::optional<Earliness> earliness;  ///< Of the least early input since the last Pong.
};

using RoomMessage = std::variant<SnapshotPart, Sealed, Seated, Pong>;

Bytes encode(const ClientMessage& message);
Bytes encode(const RoomMessage& message);

// Decoding checks the structure, then all that the message can be judged on by itself.
Result<ClientMessage> decode_from_client(ByteView bytes, const GameDef& game, const Limits& limits);
Result<RoomMessage> decode_from_room(ByteView bytes, const GameDef& game, const Limits& limits);

/// An error for a message that makes no sense, or none at this point.
Error malformed(const std::string& cause);
/// How a connection ends after an error in what it sent.
Close close_for(const Error& error);

}  // namespace retick::protocol
