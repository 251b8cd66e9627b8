// Peer: its connections, and the troubles that come to it one at a time.
#include <algorithm>

#include "cli/netsim/peer.hpp"

namespace retick::netsim {

using namespace std::chrono_literals;

void Peer::dial() {
  hang_up({CloseCode::TimedOut, "reconnecting"});
  trace("dials");
  opens_at_ = kNever;
  syn_at_ = stage_->now;
  syn_wait_ = 1s;
}

// As TCP does, it tries again after 1 s, 2 s, 4 s. The WebSocket's handshake is a second round
// trip.
void Peer::try_dial() {
  syn_at_ = link_down() ? stage_->now + std::exchange(syn_wait_, 2 * syn_wait_) : kNever;
  opens_at_ = link_down() ? kNever : stage_->now + 2 * link_.round_trip + link_.jitter;
}

void Peer::open_wire() {
  opens_at_ = kNever;
  if (link_down()) {
    syn_at_ = stage_->now;
    return;
  }
  const auto id = static_cast<ConnectionId>(++stage_->connections_made);
  // By now the room has heard the last of these, or has timed them out.
  while (wires_.size() > 8) {
    stage_->owners.erase(wires_.front().id);
    wires_.pop_front();
  }
  wires_.push_back({id});
  stage_->owners[id] = number_;
  stage_->room.connect(id, {}, stage_->now);
}

void Peer::hang_up(const Close& reason) {
  if (!wires_.empty() && std::exchange(wires_.back().heard, false) && !wires_.back().dead) {
    send(wires_.back().up, reason, stage_->now);
  }
}

// A link that is stalled by a loss has not healed, so that time does not count against the client.
void Peer::send(Pipe& pipe, Pipe::Packet packet, Time at) {
  const Duration stall = pipe.push(std::move(packet), at, link_, stage_->dice);
  if (in_step_by_) {
    *in_step_by_ += stall;
  }
}

bool Peer::take(Outgoing& outgoing) {
  const auto wire = std::ranges::find(wires_, outgoing.to, &Wire::id);
  if (wire != wires_.end() && wire->heard && !wire->dead) {
    send(wire->down, std::move(outgoing.what), stage_->now);
  }
  return wire != wires_.end();
}

void Peer::deliver(Wire& wire) {
  const Time now = stage_->now;
  while (!link_down() && wire.up.next_at() <= now) {
    const Pipe::Packet packet = wire.up.pop();
    if (const auto* message = std::get_if<SharedBytes>(&packet)) {
      stage_->room.receive(wire.id, **message, now);
    } else {
      stage_->room.disconnect(wire.id, std::get<Close>(packet).code, now);
    }
  }
  while (!link_down() && busy_until_ <= now && wire.down.next_at() <= now) {
    const Pipe::Packet packet = wire.down.pop();
    const auto* message = std::get_if<SharedBytes>(&packet);
    if (wire.heard && message != nullptr) {
      client_.receive(**message, own_time());
    } else if (std::exchange(wire.heard, false)) {
      client_.disconnected(std::get<Close>(packet));
    }
  }
}

void Peer::begin_trouble() {
  Dice& dice = stage_->dice;
  const Time now = stage_->now;
  trouble_changes_at_ = kNever;
  if (now > calm_at_) {
    return;
  }
  Tally& tally = stage_->outcome.tally;
  if (dice.chance(0.15) && now - glitched_at_ > 1min) {
    glitched_at_ = now;
    machine_.glitch_at = stage_->speakers.at(number_).glitch_at = client_.match().tick() + 1;
    trace("is about to flip a bit");
    ++tally.desyncs_injected;
    expect_recovery();
    return;
  }
  trouble_ = dice.pick({Trouble::Freeze, Trouble::Cut, Trouble::Hidden});
  trouble_changes_at_ = now + dice.pick<Duration>({300ms, 2s, 10s, dice.between(0s, 10s)});
  trace(std::string(trouble_ == Trouble::Freeze ? "freezes"
                    : trouble_ == Trouble::Cut  ? "is cut off"
                                                : "is hidden") +
        " for " + seconds_text(trouble_changes_at_ - now));
  ++(trouble_ == Trouble::Freeze ? tally.freezes
     : trouble_ == Trouble::Cut  ? tally.cuts
                                 : tally.hidden_tabs);
  if (trouble_ == Trouble::Hidden) {
    client_.set_away(true);
  } else if (trouble_ == Trouble::Cut) {
    // Either end may or may not be told.
    Wire& wire = wires_.back();
    wire = {.id = wire.id, .heard = wire.heard, .dead = true};
    if (dice.chance(0.5)) {
      stage_->room.disconnect(wire.id, CloseCode::Lost, now);
    }
    if (dice.chance(0.5) && std::exchange(wire.heard, false)) {
      client_.disconnected({CloseCode::Lost, "cut"});
    }
  }
}

void Peer::end_trouble() {
  trace("is out of trouble");
  if (std::exchange(trouble_, Trouble::None) == Trouble::Hidden) {
    client_.set_away(false);
    next_frame_at_ = stage_->now;
  } else {
    for (Wire& wire : wires_) {
      wire.up.hold_until(stage_->now, link_);
      wire.down.hold_until(stage_->now, link_);
    }
  }
  expect_recovery();
}

void Peer::expect_recovery() {
  trouble_changes_at_ = kNever;
  healed_at_tick_ = stage_->room.match().tick();
  in_step_by_ = stage_->now + 3s + 5 * (link_.round_trip + link_.jitter);
}

}  // namespace retick::netsim
