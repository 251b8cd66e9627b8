// Runner: gives one Room its strand, its sockets, its timer and its replay.
#include "server/host/runner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "protocol/zlib.hpp"
#include "server/host/clock.hpp"
#include "server/host/crypto.hpp"
#include "server/host/paths.hpp"
#include "server/host/room_json.hpp"

namespace retick::host {
namespace {

constexpr Duration kPublishInterval = std::chrono::milliseconds(250);
/// Each costs disk and up to 5 s of simulation, and any client can claim one.
constexpr unsigned kMostDesyncsKept = 8;

}  // namespace

Runner::Runner(Services& services, RunnerDef def, std::function<void(const Runner&)> ended)
    : services_(&services),
      def_(std::move(def)),
      ended_(std::move(ended)),
      strand_(services.network->make_strand()) {}

void Runner::start(std::function<void(const Status&)> started) {
  services_->builder.run([self = shared_from_this(), started = std::move(started)] {
    self->strand_->post([self, started, built = self->build()] {
      self->begin(built);
      started(built);
    });
  });
}

Status Runner::build() {
  const HostDef& host = services_->def;
  Result<std::unique_ptr<Rules>> rules = def_.game->make_rules();
  RETICK_TRY(rules);
  std::array<std::uint8_t, sizeof(std::uint64_t)> seed{};
  fill_randomly(seed);
  RoomDef def{.match = {.seed = std::bit_cast<std::uint64_t>(seed),
                        .options = def_.options,
                        .executor = &services_->steppers},
              .limits = host.limits,
              .observer = this,
              .first_wait = def_.first_wait};
  fill_randomly(def.secret);
  Result<Room> room = Room::create(*std::move(rules), def, now());
  RETICK_TRY(room);
  room_ = std::make_unique<Room>(std::move(*room));
  if (!host.replays.empty()) {
    const std::string game = host.games.size() > 1 ? encode_name(def_.game->name) + "." : "";
    const ReplayHeader header = replay::header_of(room_->match().rules(), def_.name, unix_ms(),
                                                  {{def.match.seed, def.match.options}});
    replay_.emplace(host.replays / (game + encode_name(def_.name)), header, room_->match(),
                    services_->disk, services_->metrics.recordings_stopped);
  }
  return {};
}

void Runner::begin(const Status& built) {
  if (!built) {
    end({CloseCode::RoomFailed, built.error().message});
    return;
  }
  running_ = true;
  ++services_->metrics.rooms_started;
  note(LogLevel::Info, "room started");
  room_->start_clock(now());
  publish();
  for (Entrant& entrant : std::exchange(waiting_, {})) {
    admit(std::move(entrant));
  }
  if (close_reason_) {
    room_->close(*close_reason_);
  }
  tick();
}

void Runner::enter(Entrant entrant) {
  strand_->dispatch([self = shared_from_this(), entrant = std::move(entrant)]() mutable {
    self->admit(std::move(entrant));
  });
}

void Runner::admit(Entrant entrant) {
  if (!running_ && close_reason_) {
    // A room that stood empty a moment too long is not the client's fault, so it may try again.
    const bool emptied = close_reason_->code == CloseCode::Left;
    entrant.socket->close(emptied ? Close{CloseCode::TimedOut, "the room has just closed"}
                                  : *close_reason_);
    return;
  }
  if (!running_) {
    waiting_.push_back(std::move(entrant));
    return;
  }
  const auto id = static_cast<ConnectionId>(++connections_made_);
  const std::shared_ptr<WebSocket> socket = entrant.socket;
  room_->connect(id, entrant.admission, now());
  entrants_.emplace(id, std::move(entrant));
  socket->listen({
      .received =
          [self = shared_from_this(), id, reader = socket.get()](const Bytes& message) {
            if (self->running_) {
              self->room_->receive(id, message, now());
              self->serve_room();
            }
            reader->read_next();
          },
      .closed =
          [self = shared_from_this(), id](const Close& reason) {
            if (self->running_) {
              self->room_->disconnect(id, reason.code, now());
              self->let_go(id, reason);
            }
          },
  });
  serve_room();
}

void Runner::close(Close reason) {
  strand_->post([self = shared_from_this(), reason = std::move(reason)] {
    if (self->running_) {
      self->room_->close(reason);
      self->serve_room();
    } else if (!self->close_reason_) {
      self->close_reason_ = reason;
    }
  });
}

void Runner::tick() {
  if (!running_) {
    return;
  }
  const Time began = now();
  const Duration lateness = began - room_->next_tick_at();
  room_->advance_to(began);
  serve_room();
  if (!running_) {
    return;
  }
  if (lateness >= Duration{}) {
    const Duration took = now() - began;
    services_->metrics.tick_time.observe(took);
    services_->metrics.tick_lateness.observe(lateness);
    tick_time_ += took;
    ++ticks_timed_;
    next_view_.worst_tick_time = std::max(next_view_.worst_tick_time, took);
    next_view_.worst_lateness = std::max(next_view_.worst_lateness, lateness);
  }
  if (began - published_at_ >= kPublishInterval) {
    publish();
  }
  strand_->post_at(room_->next_tick_at(), [self = shared_from_this()] { self->tick(); });
}

void Runner::serve_room() {
  for (Outgoing& outgoing : room_->take_outgoing()) {
    if (const Close* reason = std::get_if<Close>(&outgoing.what)) {
      let_go(outgoing.to, *reason);
    } else if (const auto to = entrants_.find(outgoing.to); to != entrants_.end()) {
      to->second.socket->send(std::get<SharedBytes>(std::move(outgoing.what)));
    }
  }
  if (std::optional<Bytes> snapshot = room_->take_snapshot()) {
    services_->deflater.run([self = shared_from_this(), snapshot = std::move(*snapshot)] {
      self->strand_->post([self, deflated = deflate_bytes(snapshot)] {
        if (self->running_) {
          self->room_->deflated(deflated, now());
          self->serve_room();
        }
      });
    });
  }
  if (const std::optional<Close>& reason = room_->close_reason()) {
    end(Close(*reason));
  }
}

void Runner::let_go(ConnectionId id, const Close& reason) {
  const auto entrant = entrants_.extract(id);
  if (!entrant) {
    return;
  }
  entrant.mapped().socket->close(reason);
  services_->metrics.slow_clients += reason.code == CloseCode::TooSlow ? 1 : 0;
  const bool orderly = reason.code == CloseCode::Left || reason.code == CloseCode::ShuttingDown ||
                       reason.code == CloseCode::Finished;
  note(orderly ? LogLevel::Info : LogLevel::Warning, "disconnected",
       {{"peer", entrant.mapped().peer},
        {"code", static_cast<int>(reason.code)},
        {"reason", reason.reason}});
}

void Runner::end(const Close& reason) {
  const bool failed = reason.code == CloseCode::RoomFailed;
  services_->metrics.rooms_failed += failed ? 1 : 0;
  note(failed ? LogLevel::Error : LogLevel::Info, "room ended", {{"reason", reason.reason}});
  if (room_) {
    publish();
  }
  if (replay_) {
    replay_->finish(room_->match());
  }
  running_ = false;
  close_reason_ = reason;
  replay_.reset();
  room_.reset();
  for (const Entrant& entrant : std::exchange(waiting_, {})) {
    entrant.socket->close(reason);
  }
  ended_(*this);
}

void Runner::publish() {
  published_at_ = now();
  std::vector<BodyId> awake;
  room_->match().world().awake_bodies(awake);
  RoomView view = std::exchange(next_view_, {});
  view.info = room_->info();
  view.started = true;
  view.awake_bodies = awake.size();
  view.mean_tick_time =
      std::exchange(tick_time_, {}) / std::max(std::exchange(ticks_timed_, 0U), 1U);
  const std::scoped_lock lock(mutex_);
  services_->metrics.add(view.info.counters, view_.info.counters);
  view_ = std::move(view);
}

RoomView Runner::view() const {
  const std::scoped_lock lock(mutex_);
  return view_;
}

void Runner::note(LogLevel level, std::string_view message, const LogFields& more) const {
  LogFields fields{{"game", def_.game->name}, {"room", def_.name}};
  fields.insert(fields.end(), more.begin(), more.end());
  log(level, message, fields);
}

std::string Runner::peer_of(ConnectionId id) const {
  const auto entrant = entrants_.find(id);
  return entrant == entrants_.end() ? "" : entrant->second.peer;
}

// ---- RoomObserver

void Runner::sealed(const Frame& frame, const Match& match) {
  for (const PlayerId player : frame.leaves) {
    names_.erase(player);
    note(LogLevel::Info, "left", {{"player", index_of(player)}});
  }
  if (replay_) {
    replay_->record(frame, match);
  }
}

void Runner::joined(ConnectionId id, PlayerId player) {
  const auto entrant = entrants_.find(id);
  names_[player] = entrant == entrants_.end() ? "" : entrant->second.admission.player;
  note(LogLevel::Info, "joined",
       {{"player", index_of(player)}, {"name", names_[player]}, {"peer", peer_of(id)}});
}

void Runner::reconnected(ConnectionId id, PlayerId player) {
  note(LogLevel::Info, "reconnected", {{"player", index_of(player)}, {"peer", peer_of(id)}});
}

void Runner::mismatched(ConnectionId id, Tick tick) {
  note(LogLevel::Warning, "desync", {{"peer", peer_of(id)}, {"tick", tick}});
}

void Runner::desynced(const Desync& desync) {
  if (desyncs_kept_++ >= kMostDesyncsKept) {
    return;
  }
  if (replay_ && !desync.snapshot.empty()) {
    replay_->keep_beside(desync.tick, desync.snapshot);
  }
  services_->builder.run([self = shared_from_this(), desync] {
    Result<std::unique_ptr<Rules>> rules = self->def_.game->make_rules();
    const std::string line =
        rules ? report(desync, *std::move(rules), self->def_.options) : rules.error().message;
    self->note(LogLevel::Warning, "desync report",
               {{"player", desync.player ? index_of(*desync.player) : -1}, {"report", line}});
  });
}

void Runner::finished(std::string_view result) {
  note(LogLevel::Info, "match finished", {{"result", result}});
  services_->webhook.send(result_json(def_, room_->match().tick(), names_, result));
}

}  // namespace retick::host
