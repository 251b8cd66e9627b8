// Client: one player's side of a match. It does no I/O: bytes and a time go in, bytes come out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "protocol/close.hpp"
#include "protocol/deflated.hpp"
#include "protocol/time.hpp"
#include "sim/match/match.hpp"

namespace retick {

struct ClientDef {
  Bytes join_data;  ///< Handed to Rules::join. At most 1 KiB.
  /// The client predicts no further past the last confirmed tick than either limit allows.
  HistoryLimits prediction{.ticks = 64};
  std::uint32_t lanes = 0;
  /// Called in update() just before the step that reaches the newest tick. Keep the poses, and draw
  /// between them and those of match() by tick_fraction(). An update that steps calls it once.
  std::function<void(const Match&)> before_last_step;
  /// Called in update() once a rollback has run again up to the tick that was shown before it. What
  /// differs from the poses that were shown then is the correction.
  std::function<void(const Match&)> on_corrected;
  /// Read only to fill in ClientStats::rollback_time.
  std::function<Time()> clock;
  /// Called in update() once for each tick that matched the room's, with this client's own hash.
  std::function<void(Tick, std::uint64_t hash)> on_confirmed;
};

/// The numbers are part of the C ABI.
enum class ClientStatus : std::uint8_t {
  Connecting = 0,  ///< Waiting for the room's answer.
  Syncing = 1,     ///< Loading a snapshot and catching up, on joining or after a mismatch.
  Playing = 2,
  Closed = 3,
};

struct ClientStats {
  Duration round_trip{};               ///< Smoothed.
  std::uint32_t prediction_depth = 0;  ///< Ticks from the last confirmed one to the one shown.
  std::uint64_t rollbacks = 0;         ///< Updates that ran ticks again because a guess was wrong.
  std::uint32_t rollback_ticks = 0;    ///< How far the last rollback went back,
  Duration rollback_time{};            ///< and how long it took by ClientDef::clock.
  Tick confirmed_tick = 0;             ///< The last tick whose hash matched the room's,
  std::uint64_t confirmed_hash = 0;    ///< and that hash, as this client worked it out.
  std::uint64_t confirmed_ticks = 0;   ///< Ticks whose hash matched the room's.
  std::uint32_t desyncs = 0;           ///< Ticks whose hash did not. Each leads to a new snapshot.
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
};

/// The numbers are part of the C ABI.
enum class EventStage : std::uint8_t { Predicted = 0, Confirmed = 1, Cancelled = 2 };

/// Every event is heard once as predicted, even if it first shows in a confirmed tick, and then
/// once as confirmed or cancelled. Its type and subject say which event it is.
struct HeardEvent {
  EventStage stage = EventStage::Predicted;
  Tick tick = 0;
  Event event;
};

/// Joins a room, runs ahead of it on guessed inputs, and rolls back when the guesses were wrong.
///
/// The owner opens a WebSocket, passes each binary message to receive(), calls update() once per
/// drawn frame, and after either sends each of take_outgoing() as a binary message and inflates
/// take_deflated(). Once status() is Closed, it closes the socket with close_reason().
class Client {
 public:
  /// The greeting is in take_outgoing() at once; send it when the socket opens.
  static Result<Client> create(std::unique_ptr<Rules> rules, ClientDef def = {});

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  // ---- The connection

  /// Only checks and queues. A malformed message closes the client with a reason.
  void receive(ByteView message, Time now);
  [[nodiscard]] std::vector<Bytes> take_outgoing();
  /// A snapshot that has arrived. Inflate it, now or later, and pass the result to inflated().
  [[nodiscard]] std::optional<Deflated> take_deflated();
  /// Pass no bytes if inflating failed.
  void inflated(ByteView snapshot);
  /// Leaves, or notes that the socket has closed. The first reason is kept.
  void close(Close reason = {});

  // ---- Playing

  /// The input from now on, in GameDef::input's layout. A button that is pressed and released
  /// between two ticks still counts in the next.
  Status set_input(ByteView input);
  /// Reaches Rules::command once, in the order sent. Refused past 1 KiB or 256 unconfirmed.
  Status send_command(ByteView data);
  /// Confirms the frames that have arrived, rolls back at most once, and predicts up to `now`.
  void update(Time now);
  [[nodiscard]] std::vector<HeardEvent> take_events();

  // ---- What to draw

  /// The predicted match. Until the first snapshot arrives it holds the game's bare setup.
  [[nodiscard]] const Match& match() const;
  /// How far the last update's time lay between the tick before match()'s (0) and match()'s (1).
  [[nodiscard]] float tick_fraction() const;
  /// The bodies that the last rollback solved again, in id order.
  [[nodiscard]] std::span<const BodyId> resolved_bodies() const;

  [[nodiscard]] ClientStatus status() const;
  /// Nothing until the client is closed.
  [[nodiscard]] const std::optional<Close>& close_reason() const;
  /// Nothing until this player's join is confirmed.
  [[nodiscard]] std::optional<PlayerId> player() const;
  [[nodiscard]] ClientStats stats() const;

 private:
  class Impl;
  explicit Client(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace retick
