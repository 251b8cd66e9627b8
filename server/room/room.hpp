// Room: the authority over one match. It does no I/O: bytes and a time go in, bytes come out.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/deflated.hpp"
#include "protocol/limits.hpp"
#include "server/room/outgoing.hpp"
#include "sim/match/match.hpp"

namespace retick {

/// Hears what happens in a room, for recording and logging. It must not call back into the room.
class RoomObserver {
 public:
  virtual ~RoomObserver() = default;

  /// `match` has just advanced by `frame`.
  virtual void sealed(const Frame& /*frame*/, const Match& /*match*/) {}
  virtual void joined(ConnectionId /*connection*/, PlayerId /*player*/) {}
  /// A client says that its hash of `tick` is not the room's.
  virtual void mismatched(ConnectionId /*connection*/, Tick /*tick*/) {}
};

struct RoomDef {
  MatchDef match;
  Limits limits;
  RoomObserver* observer = nullptr;  ///< Not owned.
};

/// Seals a frame every tick from whatever has arrived, and never waits for a client. One that sends
/// something malformed or passes a limit is closed with a reason, and the match plays on.
///
/// After any call, the owner sends take_outgoing() and deflates take_snapshot().
class Room {
 public:
  static Result<Room> create(std::unique_ptr<Rules> rules, const RoomDef& def, Time now);

  Room(Room&&) noexcept;
  Room& operator=(Room&&) noexcept;
  ~Room();

  void connect(ConnectionId connection, Time now);
  /// A connection that the room has closed is ignored, here and in disconnect().
  void receive(ConnectionId connection, ByteView message, Time now);
  void disconnect(ConnectionId connection);

  /// Seals one frame if it is due, so that rooms on one thread take turns. A room that falls behind
  /// slows its clock, and never skips a tick.
  void advance_to(Time now);
  [[nodiscard]] Time next_tick_at() const;

  [[nodiscard]] std::vector<Outgoing> take_outgoing();
  /// A snapshot for those who join. Deflate it, on any thread, and pass the result to deflated().
  [[nodiscard]] std::optional<Bytes> take_snapshot();
  void deflated(const Deflated& snapshot, Time now);

  /// Ends the match and closes every connection. The room does so itself when the rules fail or it
  /// has stood empty.
  void close(const Close& reason);
  /// Nothing while the match goes on.
  [[nodiscard]] const std::optional<Close>& close_reason() const;
  [[nodiscard]] const Match& match() const;

 private:
  class Impl;
  explicit Room(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace retick
