// The host's rooms: what gives each Room its sockets, its timer and its replay.
#include "server/host/rooms.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <optional>
#include <random>
#include <unordered_map>

#include "protocol/zlib.hpp"
#include "server/host/clock.hpp"
#include "server/host/log.hpp"
#include "server/room/room.hpp"

namespace retick::host {
namespace {

namespace asio = boost::asio;

Close shutting_down() { return {CloseCode::ShuttingDown, "the server is shutting down"}; }

std::uint64_t random_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

}  // namespace

/// Sockets have strands of their own, so a room's strand does no I/O.
class Rooms::Runner final : public RoomObserver, public std::enable_shared_from_this<Runner> {
 public:
  Runner(Rooms& rooms, std::string name)
      : rooms_(&rooms),
        services_(&rooms.services_),
        name_(std::move(name)),
        timer_(asio::make_strand(*services_->pool)) {}

  void enter(const std::shared_ptr<WebSocket>& socket) {
    asio::post(timer_.get_executor(), [self = shared_from_this(), socket] { self->admit(socket); });
  }

  void shut_down() {
    with_room([](Room& room) { room.close(shutting_down()); });
  }

 private:
  /// Runs `work` on the strand, unless the room has ended, and then does what the room asks for.
  void with_room(auto work) {
    asio::post(timer_.get_executor(), [self = shared_from_this(), work = std::move(work)] {
      if (const auto& room = self->room_) {
        work(*room);
        self->serve_room();
      }
    });
  }

  Status start() {
    const HostDef& def = *services_->def;
    Result<std::unique_ptr<Rules>> rules = def.make_rules();
    RETICK_TRY(rules);
    Result<Room> room = Room::create(
        *std::move(rules),
        {.match = {.seed = random_seed()}, .limits = def.limits, .observer = this}, now());
    RETICK_TRY(room);
    room_ = std::make_unique<Room>(std::move(*room));
    log_info(fmt::format("room {}: started", name_));
    if (!def.replays.empty()) {
      replay_.emplace(def.replays, name_, room_->match(), services_->disk);
    }
    await_tick();
    return {};
  }

  void admit(const std::shared_ptr<WebSocket>& socket) {
    if (ended_) {
      rooms_->enter(name_, socket);  // The room ended while this socket was on its way.
      return;
    }
    if (const Status started = room_ ? Status{} : start(); !started) {
      const Close reason{CloseCode::RoomFailed, started.error().message};
      socket->close(reason);
      end(reason);
      return;
    }
    const auto id = static_cast<ConnectionId>(++connections_made_);
    sockets_.emplace(id, socket);
    room_->connect(id, {}, now());
    socket->listen({
        .received = [self = shared_from_this(),
                     id](Bytes message) { self->on_message(id, std::move(message)); },
        .closed = [self = shared_from_this(),
                   id](Close reason) { self->on_closed(id, std::move(reason)); },
    });
    serve_room();
  }

  void on_message(ConnectionId id, Bytes message) {
    with_room([this, id, message = std::move(message)](Room& room) {
      room.receive(id, message, now());
      if (const auto socket = sockets_.find(id); socket != sockets_.end()) {
        socket->second->read_next();
      }
    });
  }

  void on_closed(ConnectionId id, Close reason) {
    with_room([this, id, reason = std::move(reason)](Room& room) {
      room.disconnect(id, reason.code, now());
      let_go(id, reason);
    });
  }

  void await_tick() {
    timer_.expires_at(time_point(room_->next_tick_at()));
    timer_.async_wait([self = shared_from_this()](boost::system::error_code /*error*/) {
      if (self->room_) {
        self->room_->advance_to(now());
        self->await_tick();
        self->serve_room();
      }
    });
  }

  void serve_room() {
    for (Outgoing& outgoing : room_->take_outgoing()) {
      if (const Close* reason = std::get_if<Close>(&outgoing.what)) {
        let_go(outgoing.to, *reason);
      } else if (const auto socket = sockets_.find(outgoing.to); socket != sockets_.end()) {
        socket->second->send(std::get<SharedBytes>(std::move(outgoing.what)));
      }
    }
    if (std::optional<Bytes> snapshot = room_->take_snapshot()) {
      services_->deflater([self = shared_from_this(), snapshot = std::move(*snapshot)] {
        self->with_room(
            [deflated = deflate_bytes(snapshot)](Room& room) { room.deflated(deflated, now()); });
      });
    }
    if (const std::optional<Close>& reason = room_->close_reason()) {
      end(*reason);
    }
  }

  void let_go(ConnectionId id, const Close& reason) {
    if (const auto socket = sockets_.extract(id)) {
      socket.mapped()->close(reason);
      const bool orderly = reason.code == CloseCode::Left || reason.code == CloseCode::ShuttingDown;
      (orderly ? log_info : log_warning)(fmt::format(
          "room {}: {} closed ({}){}{}", name_, socket.mapped()->peer(),
          static_cast<int>(reason.code), reason.reason.empty() ? "" : ": ", reason.reason));
    }
  }

  void end(const Close& reason) {
    (reason.code == CloseCode::RoomFailed ? log_error : log_info)(
        fmt::format("room {}: ended: {}", name_, reason.reason));
    if (replay_) {
      replay_->finish();
    }
    ended_ = true;
    room_.reset();
    timer_.cancel();
    rooms_->forget(name_);
  }

  // ---- RoomObserver

  void sealed(const Frame& frame, const Match& match) override {
    if (replay_) {
      replay_->record(frame, match);
    }
  }

  void joined(ConnectionId id, PlayerId player) override {
    log_info(fmt::format("room {}: {} joined as player {}", name_, sockets_.at(id)->peer(),
                         index_of(player)));
  }

  void mismatched(ConnectionId id, Tick tick) override {
    log_warning(fmt::format("room {}: {} reports a desync at tick {}", name_,
                            sockets_.at(id)->peer(), tick));
  }

  Rooms* rooms_;
  const Services* services_;
  std::string name_;
  asio::steady_timer timer_;  ///< Its executor is the room's strand.
  std::unique_ptr<Room> room_;
  std::optional<ReplayFile> replay_;
  std::unordered_map<ConnectionId, std::shared_ptr<WebSocket>> sockets_;
  std::uint64_t connections_made_ = 0;
  bool ended_ = false;
};

void Rooms::enter(const std::string& name, const std::shared_ptr<WebSocket>& socket) {
  const std::scoped_lock lock(mutex_);
  const std::size_t limit = services_.def->max_rooms;
  if (shutting_down_) {
    socket->close(shutting_down());
  } else if (!running_.contains(name) && running_.size() >= limit) {
    const std::string reason = fmt::format("the server has reached its limit of {} rooms", limit);
    log_warning(fmt::format("room {}: not started: {}", name, reason));
    socket->close({CloseCode::Full, reason});
  } else {
    std::shared_ptr<Runner>& runner = running_[name];
    if (!runner) {
      runner = std::make_shared<Runner>(*this, name);
    }
    runner->enter(socket);
  }
}

void Rooms::shut_down() {
  const std::scoped_lock lock(mutex_);
  shutting_down_ = true;
  for (const auto& [name, runner] : running_) {
    runner->shut_down();
  }
}

std::size_t Rooms::count() const {
  const std::scoped_lock lock(mutex_);
  return running_.size();
}

void Rooms::forget(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  running_.erase(name);
}

}  // namespace retick::host
