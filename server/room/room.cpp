// Room: its connections, what each may send when, and the tick.
#include "server/room/room.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <utility>

#include "protocol/messages.hpp"
#include "server/room/flow.hpp"
#include "server/room/seats.hpp"
#include "server/room/snapshot_cache.hpp"

namespace retick {
namespace {

using protocol::malformed;

constexpr double kBurstSeconds = 4;

/// When each frame is due.
class TickClock {
 public:
  TickClock(std::uint32_t tick_rate, Time now) : tick_rate_(tick_rate), start_(now) {}

  [[nodiscard]] Time due(Tick frame) const {
    return start_ + Duration(std::chrono::seconds(std::int64_t{frame} + 1)) / tick_rate_;
  }

  /// A short delay is made up for. Time beyond that is given up, and clients follow, because their
  /// inputs then arrive early.
  void forgive_delay(Tick frame, Time now) {
    constexpr Duration kMadeUp = std::chrono::milliseconds(100);
    start_ += std::max(Duration{}, now - due(frame) - kMadeUp);
  }

 private:
  std::uint32_t tick_rate_;
  Time start_;
};

struct Connection {
  ConnectionId id;
  detail::Outbox outbox;
  detail::RateLimit messages;
  detail::RateLimit bytes;
  Time opened_at;
  Time heard_at;
  std::optional<PlayerId> slot;  ///< From its Hello on.
  bool wants_snapshot = false;
  bool gets_frames = false;  ///< From its first snapshot on.
  std::optional<protocol::Earliness> least_early;
  std::deque<Time> resyncs;  ///< Those of the last minute.
};

detail::RateLimit rate_limit(std::size_t per_second, Time now) {
  const auto rate = static_cast<double>(per_second);
  return {rate, rate * kBurstSeconds, now};
}

SharedBytes share(const protocol::RoomMessage& message) {
  return std::make_shared<const Bytes>(protocol::encode(message));
}

}  // namespace

class Room::Impl {
 public:
  Impl(Match match, const RoomDef& def, Time now)
      : match_(std::move(match)),
        game_(match_.rules().def()),
        limits_(def.limits),
        observer_(def.observer != nullptr ? def.observer : &nobody_),
        seats_(game_, limits_),
        clock_(game_.tick_rate, now),
        occupied_at_(now) {}

  void connect(ConnectionId id, Time now) {
    if (close_reason_) {
      outgoing_.emplace_back(id, *close_reason_);
    } else if (connections_.size() >= limits_.connections) {
      outgoing_.emplace_back(
          id, Close{CloseCode::Full, "the room has reached its limit of " +
                                         std::to_string(limits_.connections) + " connections"});
    } else {
      connections_.emplace(id, Connection{.id = id,
                                          .outbox = {id, outgoing_},
                                          .messages = rate_limit(limits_.messages_per_second, now),
                                          .bytes = rate_limit(limits_.bytes_per_second, now),
                                          .opened_at = now,
                                          .heard_at = now});
    }
  }

  void receive(ConnectionId id, ByteView message, Time now) {
    const auto found = connections_.find(id);
    if (found == connections_.end()) {
      return;
    }
    Connection& from = found->second;
    from.heard_at = now;
    if (const Status handled = handle(from, message, now); !handled) {
      drop(id, protocol::close_for(handled.error()));
    } else if (!from.slot) {
      drop(id, {CloseCode::Full,
                "the room is full: the game has " + std::to_string(game_.max_players) + " slots"});
    }
  }

  void disconnect(ConnectionId id) {
    const auto connection = connections_.extract(id);
    if (const auto slot = connection ? connection.mapped().slot : std::nullopt) {
      seats_.release(*slot);
    }
  }

  void advance_to(Time now) {
    if (close_reason_ || now < next_tick_at()) {
      return;
    }
    clock_.forgive_delay(match_.tick(), now);
    drop_overdue(now);
    if (!connections_.empty()) {
      occupied_at_ = now;
    }
    if (now - occupied_at_ > limits_.empty_room) {
      close({CloseCode::Left, "the room stood empty"});
    } else {
      seal(now);
    }
  }

  void deflated(const Deflated& snapshot, Time now) {
    snapshots_.deflated(snapshot);
    for (auto& [id, connection] : connections_) {
      send_snapshot_if_wanted(connection, now);
    }
  }

  void close(const Close& reason) {
    while (!connections_.empty()) {
      drop(connections_.begin()->first, reason);
    }
    if (!close_reason_) {
      close_reason_ = reason;
    }
  }

  [[nodiscard]] Time next_tick_at() const { return clock_.due(match_.tick()); }
  std::vector<Outgoing> take_outgoing() { return std::exchange(outgoing_, {}); }
  std::optional<Bytes> take_snapshot() { return snapshots_.take_to_deflate(); }
  [[nodiscard]] const std::optional<Close>& close_reason() const { return close_reason_; }
  [[nodiscard]] const Match& match() const { return match_; }

  [[nodiscard]] RoomInfo info() const {
    RoomInfo info{.tick = match_.tick(), .free_seats = game_.max_players};
    for (const auto& [id, connection] : connections_) {
      ++info.connections;
      if (const std::optional<PlayerId> slot = connection.slot) {
        const bool joined = seats_.has_joined(*slot);
        info.players.push_back({*slot, {}, joined ? Presence::Connected : Presence::Joining, id});
        --info.free_seats;
      }
    }
    return info;
  }

 private:
  // ---- Messages

  Status handle(Connection& from, ByteView bytes, Time now) {
    RETICK_TRY(check_rate(from, bytes.size(), now));
    Result<protocol::ClientMessage> message = protocol::decode_from_client(bytes, game_, limits_);
    RETICK_TRY(message);
    if (std::holds_alternative<protocol::Hello>(*message) == from.slot.has_value()) {
      return malformed(from.slot ? "a second Hello" : "the first message must be a Hello");
    }
    return std::visit([&](auto& m) { return on(from, std::move(m), now); }, *message);
  }

  [[nodiscard]] Status check_rate(Connection& from, std::size_t size, Time now) const {
    if (!from.messages.allows(1, now)) {
      return Error{
          ErrorCode::LimitReached,
          "more than " + std::to_string(limits_.messages_per_second) + " messages a second"};
    }
    if (!from.bytes.allows(static_cast<double>(size), now)) {
      return Error{ErrorCode::LimitReached,
                   "more than " + std::to_string(limits_.bytes_per_second) + " bytes a second"};
    }
    return {};
  }

  static PlayerId slot_of(const Connection& connection) {
    RETICK_CHECK(connection.slot.has_value());
    return connection.slot.value_or(PlayerId{});
  }

  Status on(Connection& from, protocol::Hello hello, Time now) {
    from.slot = seats_.reserve(std::move(hello.join_data));
    return from.slot ? start_sync(from, now) : Status{};
  }

  Status on(Connection& from, protocol::Ready /*ready*/, Time /*now*/) {
    return from.gets_frames ? seats_.join(slot_of(from)) : malformed("Ready before the snapshot");
  }

  Status on(Connection& from, const protocol::Inputs& inputs, Time now) {
    RETICK_TRY(seats_.receive(slot_of(from), inputs, match_.tick()));
    const Duration earliness = clock_.due(inputs.first_tick) - now;
    if (!from.least_early || earliness < from.least_early->time) {
      from.least_early = {.tick = inputs.first_tick, .time = earliness};
    }
    return {};
  }

  Status on(Connection& from, protocol::NumberedCommand command, Time /*now*/) {
    return seats_.receive(slot_of(from), std::move(command), match_.tick());
  }

  static Status on(Connection& from, protocol::Ping /*ping*/, Time /*now*/) {
    from.outbox.send_now(share(protocol::Pong{std::exchange(from.least_early, {})}));
    return {};
  }

  static Status on(Connection& from, protocol::Ack ack, Time now) {
    return from.outbox.acknowledge(ack.bytes, now);
  }

  Status on(Connection& from, protocol::Mismatch mismatch, Time now) {
    if (from.wants_snapshot || mismatch.tick > match_.tick()) {
      return malformed("a Mismatch at a tick that was not sent");
    }
    observer_->mismatched(from.id, mismatch.tick);
    std::erase_if(from.resyncs, [&](Time at) { return now - at >= std::chrono::minutes(1); });
    if (from.resyncs.size() >= limits_.resyncs_per_minute) {
      return Error{ErrorCode::LimitReached,
                   "out of step at tick " + std::to_string(mismatch.tick) + ": more than " +
                       std::to_string(limits_.resyncs_per_minute) + " resyncs in a minute"};
    }
    from.resyncs.push_back(now);
    return start_sync(from, now);
  }

  // ---- Snapshots

  Status start_sync(Connection& connection, Time now) {
    RETICK_TRY(snapshots_.request(match_, limits_));
    connection.wants_snapshot = true;
    send_snapshot_if_wanted(connection, now);
    return {};
  }

  void send_snapshot_if_wanted(Connection& connection, Time now) {
    if (connection.wants_snapshot && snapshots_.ready()) {
      snapshots_.send(connection.outbox, now);
      connection.wants_snapshot = false;
      connection.gets_frames = true;
    }
  }

  // ---- The tick

  void seal(Time now) {
    const Frame frame = seats_.seal(match_.tick());
    if (const Status advanced = match_.advance(frame); !advanced) {
      close({CloseCode::RoomFailed, advanced.error().message});
      return;
    }
    const SharedBytes message = share(protocol::Sealed{frame, match_.hash()});
    snapshots_.sealed(message, game_.tick_rate);
    for (auto& [id, connection] : connections_) {
      if (!connection.gets_frames) {
        continue;
      }
      const PlayerId player = slot_of(connection);
      if (std::ranges::count(frame.joins, player, &Join::player) > 0) {
        connection.outbox.queue(share(protocol::Seated{player}), now);
        observer_->joined(id, player);
      }
      connection.outbox.queue(message, now);
    }
    observer_->sealed(frame, match_);
  }

  [[nodiscard]] std::optional<Close> overdue(const Connection& connection, Time now) const {
    const Duration age = now - connection.opened_at;
    if (!connection.slot && age > limits_.handshake) {
      return Close{CloseCode::TimedOut, "no Hello within " + seconds_text(limits_.handshake)};
    }
    if (now - connection.heard_at > limits_.idle) {
      return Close{CloseCode::TimedOut, "nothing heard for " + seconds_text(limits_.idle)};
    }
    if (connection.slot && !seats_.has_joined(*connection.slot) && age > limits_.catch_up) {
      return Close{CloseCode::TooSlow,
                   "too slow: not caught up within " + seconds_text(limits_.catch_up)};
    }
    return connection.outbox.overflow(limits_, now);
  }

  void drop_overdue(Time now) {
    for (auto next = connections_.begin(); next != connections_.end();) {
      const Connection& connection = (next++)->second;
      if (const std::optional<Close> reason = overdue(connection, now)) {
        drop(connection.id, *reason);
      }
    }
  }

  void drop(ConnectionId id, const Close& reason) {
    outgoing_.emplace_back(id, reason);
    disconnect(id);
  }

  Match match_;
  const GameDef& game_;
  Limits limits_;
  RoomObserver nobody_;
  RoomObserver* observer_;
  detail::Seats seats_;
  detail::SnapshotCache snapshots_;
  TickClock clock_;
  std::vector<Outgoing> outgoing_;
  std::map<ConnectionId, Connection> connections_;
  Time occupied_at_;
  std::optional<Close> close_reason_;
};

Result<Room> Room::create(std::unique_ptr<Rules> rules, const RoomDef& def, Time now) {
  Result<Match> match = Match::create(std::move(rules), def.match);
  RETICK_TRY(match);
  return Room(std::make_unique<Impl>(std::move(*match), def, now));
}

Room::Room(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Room::Room(Room&&) noexcept = default;
Room& Room::operator=(Room&&) noexcept = default;
Room::~Room() = default;

void Room::connect(ConnectionId connection, Admission /*admission*/, Time now) {
  impl_->connect(connection, now);
}

void Room::receive(ConnectionId connection, ByteView message, Time now) {
  impl_->receive(connection, message, now);
}

void Room::disconnect(ConnectionId connection, CloseCode /*code*/, Time /*now*/) {
  impl_->disconnect(connection);
}

void Room::advance_to(Time now) { impl_->advance_to(now); }
Time Room::next_tick_at() const { return impl_->next_tick_at(); }
std::vector<Outgoing> Room::take_outgoing() { return impl_->take_outgoing(); }
std::optional<Bytes> Room::take_snapshot() { return impl_->take_snapshot(); }
void Room::deflated(const Deflated& snapshot, Time now) { impl_->deflated(snapshot, now); }
void Room::close(const Close& reason) { impl_->close(reason); }
const std::optional<Close>& Room::close_reason() const { return impl_->close_reason(); }
const Match& Room::match() const { return impl_->match(); }
RoomInfo Room::info() const { return impl_->info(); }

}  // namespace retick
