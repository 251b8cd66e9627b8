// Client: the conversation with the room. Timeline runs the match and InputClock keeps the pace.
#include "client-wasm/client/client.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "client-wasm/client/input_clock.hpp"
#include "client-wasm/client/own_moves.hpp"
#include "client-wasm/client/timeline.hpp"
#include "protocol/messages.hpp"

namespace retick {
namespace {

using protocol::malformed;

constexpr Limits kLimits;
constexpr Duration kPingInterval = std::chrono::milliseconds(250);

/// Where the snapshot that the frames start from has got to.
enum class Sync : std::uint8_t { Awaited, Arriving, Inflating, Loaded };

struct Seat {
  PlayerId player;
  Tick joined_at;  ///< The frame that holds the join.
};

}  // namespace

class Client::Impl {
 public:
  Impl(Match match, ClientDef def)
      : def_(std::move(def)),
        game_(match.rules().def()),
        own_(game_, kLimits),
        timeline_(std::move(match), def_, own_, stats_),
        clock_(game_.tick_rate, kLimits.input_lead) {
    send(protocol::Hello{.content_hash = content_hash(game_), .join_data = def_.join_data});
  }

  void receive(ByteView bytes, Time now) {
    if (close_reason_) {
      return;
    }
    heard_at_ = now;
    stats_.bytes_received += bytes.size();
    Result<protocol::RoomMessage> message = protocol::decode_from_room(bytes, game_, kLimits);
    close_unless(message ? std::visit([&](auto& m) { return on(std::move(m), now); }, *message)
                         : message.error());
    if (stats_.bytes_received - acknowledged_bytes_ >= protocol::kAckBytes) {
      acknowledged_bytes_ = stats_.bytes_received;
      send(protocol::Ack{acknowledged_bytes_});
    }
  }

  std::optional<Deflated> take_deflated() {
    if (sync_ != Sync::Inflating || snapshot_.bytes.empty()) {
      return std::nullopt;
    }
    return Deflated{.bytes = std::exchange(snapshot_.bytes, {}), .size = snapshot_.size};
  }

  void inflated(ByteView snapshot) {
    if (close_reason_ || sync_ != Sync::Inflating) {
      return;
    }
    sync_ = Sync::Loaded;
    close_unless(snapshot.size() == snapshot_.size
                     ? timeline_.load(snapshot, snapshot_.tick, snapshot_.hash)
                     : malformed("the snapshot does not inflate"));
  }

  void update(Time now) {
    if (!heard_at_) {
      heard_at_ = now;
    }
    if (now - *heard_at_ > kLimits.idle) {
      close({CloseCode::TimedOut, "nothing heard for " + seconds_text(kLimits.idle)});
    }
    if (close_reason_ || status_ == ClientStatus::Connecting) {
      return;
    }
    if (!ping_open_ && (!pinged_at_ || now - *pinged_at_ >= kPingInterval)) {
      send(protocol::Ping{});
      ping_open_ = true;
      pinged_at_ = now;
    }
    if (sync_ == Sync::Loaded) {
      play(now);
    }
  }

  void close(Close reason) {
    if (!close_reason_) {
      close_reason_ = std::move(reason);
      status_ = ClientStatus::Closed;
      timeline_.events().cancel_all();
    }
  }

  [[nodiscard]] ClientStats stats() const {
    ClientStats stats = stats_;
    stats.round_trip = clock_.round_trip();
    return stats;
  }

  [[nodiscard]] std::optional<PlayerId> player() const {
    if (!seat_ || stats_.confirmed_tick <= seat_->joined_at) {
      return std::nullopt;
    }
    return seat_->player;
  }

  [[nodiscard]] float tick_fraction() const {
    const bool on_time =
        status_ == ClientStatus::Playing && timeline_.match().tick() == clock_.tick();
    return on_time ? clock_.fraction() : 1;
  }

  std::vector<Bytes> take_outgoing() { return std::exchange(outgoing_, {}); }
  detail::OwnMoves& own() { return own_; }
  detail::Timeline& timeline() { return timeline_; }
  [[nodiscard]] ClientStatus status() const { return status_; }
  [[nodiscard]] const std::optional<Close>& close_reason() const { return close_reason_; }

 private:
  // ---- Messages

  Status on(protocol::SnapshotPart part, Time /*now*/) {
    if (sync_ == Sync::Awaited && part.offset == 0) {
      snapshot_ = std::move(part);
    } else if (sync_ == Sync::Arriving && part.offset == snapshot_.bytes.size() &&
               part.deflated_size == snapshot_.deflated_size) {
      snapshot_.bytes.insert(snapshot_.bytes.end(), part.bytes.begin(), part.bytes.end());
    } else {
      return malformed("a part of a snapshot out of turn");
    }
    sync_ = snapshot_.bytes.size() == snapshot_.deflated_size ? Sync::Inflating : Sync::Arriving;
    status_ = ClientStatus::Syncing;
    next_frame_ = snapshot_.tick;
    newest_tick_ = std::max(newest_tick_, next_frame_);
    return {};
  }

  Status on(protocol::Sealed sealed, Time /*now*/) {
    if (status_ == ClientStatus::Connecting || sync_ == Sync::Arriving) {
      return malformed("a frame before the snapshot");
    }
    // After a resync, frames come a second time.
    if (next_frame_++ == newest_tick_) {
      if (seat_) {
        own_.sealed(newest_tick_, static_cast<std::size_t>(std::ranges::count(
                                      sealed.frame.commands, seat_->player, &Command::player)));
      }
      ++newest_tick_;
    }
    if (sync_ != Sync::Awaited) {
      timeline_.queue(std::move(sealed));
    }
    if (std::cmp_greater(timeline_.queued(), ticks_in(kLimits.catch_up, game_.tick_rate))) {
      close({CloseCode::TooSlow,
             "too slow: more than " + seconds_text(kLimits.catch_up) + " behind the room"});
    }
    return {};
  }

  Status on(protocol::Seated seated, Time /*now*/) {
    if (!ready_ || seat_) {
      return malformed("a seat that was not asked for");
    }
    seat_ = {seated.player, next_frame_};
    return {};
  }

  Status on(const protocol::Pong& pong, Time now) {
    if (!std::exchange(ping_open_, false)) {
      return malformed("a Pong without a Ping");
    }
    clock_.answered(now - pinged_at_.value_or(now), pong.earliness);
    return {};
  }

  // ---- Playing

  void play(Time now) {
    std::optional<detail::Timeline::Goal> goal;
    if (seat_ && newest_tick_ > seat_->joined_at) {
      send_moves(now);
      goal = {seat_->player, clock_.tick()};
    }
    const Result<detail::Timeline::Outcome> outcome = timeline_.update(goal);
    if (!outcome) {
      close_unless(outcome.error());
    } else if (const std::optional<Tick> tick = outcome->mismatch) {
      resync(*tick);
    } else if (timeline_.confirmed() == newest_tick_) {
      if (!std::exchange(ready_, true)) {
        send(protocol::Ready{});
      }
      if (goal) {
        status_ = ClientStatus::Playing;
      }
    }
  }

  void send_moves(Time now) {
    clock_.advance_to(now, newest_tick_);
    for (const protocol::ClientMessage& message : own_.take_for(newest_tick_, clock_.tick())) {
      if (const auto* inputs = std::get_if<protocol::Inputs>(&message)) {
        clock_.sent(inputs->first_tick);
      }
      send(message);
    }
  }

  void resync(Tick tick) {
    ++stats_.desyncs;
    sync_ = Sync::Awaited;
    status_ = ClientStatus::Syncing;
    send(protocol::Mismatch{tick});
  }

  void send(const protocol::ClientMessage& message) {
    if (!close_reason_) {
      outgoing_.push_back(protocol::encode(message));
      stats_.bytes_sent += outgoing_.back().size();
    }
  }

  void close_unless(const Status& status) {
    if (!status) {
      close(protocol::close_for(status.error()));
    }
  }

  ClientDef def_;
  const GameDef& game_;
  ClientStats stats_;
  detail::OwnMoves own_;
  detail::Timeline timeline_;
  detail::InputClock clock_;

  ClientStatus status_ = ClientStatus::Connecting;
  std::optional<Close> close_reason_;
  std::vector<Bytes> outgoing_;
  std::uint64_t acknowledged_bytes_ = 0;
  std::optional<Time> heard_at_;
  std::optional<Time> pinged_at_;
  bool ping_open_ = false;  ///< One at a time, so that a stalled link does not pile up reports.

  Sync sync_ = Sync::Awaited;
  protocol::SnapshotPart snapshot_;  ///< With the bytes of every part so far.
  Tick next_frame_ = 0;              ///< Sealed carries no tick: frames are counted.
  Tick newest_tick_ = 0;
  bool ready_ = false;
  std::optional<Seat> seat_;
};

Result<Client> Client::create(std::unique_ptr<Rules> rules, ClientDef def) {
  if (def.join_data.size() > kLimits.join_bytes) {
    return Error{ErrorCode::LimitReached, "join data of " + std::to_string(def.join_data.size()) +
                                              " bytes passes the limit of " +
                                              std::to_string(kLimits.join_bytes)};
  }
  HistoryLimits history = def.prediction;
  history.ticks = std::max<std::uint32_t>(history.ticks, 1);
  Result<Match> match = Match::create(std::move(rules), {.history = history, .lanes = def.lanes});
  RETICK_TRY(match);
  return Client(std::make_unique<Impl>(std::move(*match), std::move(def)));
}

Client::Client(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::receive(ByteView message, Time now) { impl_->receive(message, now); }
std::vector<Bytes> Client::take_outgoing() { return impl_->take_outgoing(); }
std::optional<Deflated> Client::take_deflated() { return impl_->take_deflated(); }
void Client::inflated(ByteView snapshot) { impl_->inflated(snapshot); }
void Client::close(Close reason) { impl_->close(std::move(reason)); }

Status Client::set_input(ByteView input) { return impl_->own().set_input(input); }
Status Client::send_command(ByteView data) { return impl_->own().add_command(data); }
void Client::update(Time now) { impl_->update(now); }
std::vector<HeardEvent> Client::take_events() { return impl_->timeline().events().take(); }

const Match& Client::match() const { return impl_->timeline().match(); }
float Client::tick_fraction() const { return impl_->tick_fraction(); }

std::span<const BodyId> Client::resolved_bodies() const {
  return impl_->timeline().resolved_bodies();
}

ClientStatus Client::status() const { return impl_->status(); }
const std::optional<Close>& Client::close_reason() const { return impl_->close_reason(); }
std::optional<PlayerId> Client::player() const { return impl_->player(); }
ClientStats Client::stats() const { return impl_->stats(); }

}  // namespace retick
