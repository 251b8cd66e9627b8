// Peer: the device, what its player does, and the promises that its Client must keep.
#include "cli/netsim/peer.hpp"

#include <cstring>

#include "protocol/messages.hpp"
#include "protocol/zlib.hpp"

namespace retick::netsim {
namespace {

using namespace std::chrono_literals;

LinkDef random_link(Dice& dice) {
  const Duration longest = dice.pick({0ms, 40ms, 120ms, 120ms, 300ms, 1000ms});
  return {.round_trip = dice.between(longest / 3, longest),
          .jitter = dice.pick({0ms, 2ms, 10ms, 40ms}),
          .loss = dice.pick({0.0, 0.0, 0.002, 0.02}),
          .bytes_per_second = dice.pick({64e3, 250e3, 1250e3, 12'500e3})};
}

}  // namespace

Peer::Peer(Stage& stage, std::uint32_t number, bool spectator, Time calm_at)
    : stage_(&stage),
      number_(number),
      spectator_(spectator),
      calm_at_(calm_at),
      link_(random_link(stage.dice)),
      drift_(stage.dice.pick({-500e-6, 0.0, 500e-6})),
      clock_offset_(stage.dice.between(0h, 1000h)),
      frame_time_(
          stage.dice.pick<Duration>({6944us, 16'667us, 16'667us, 16'667us, 33'333us, 125ms})),
      analog_(stage.dice.chance(0.3)),
      machine_{.tick_cost = stage.dice.pick<Duration>({20us, 200us, 200us, 3ms})},
      client_(*Client::create(stage.rules_for(machine_),
                              {.spectate = spectator,
                               .clock = [this] { return own_time() + machine_.worked; },
                               .on_confirmed =
                                   [this](Tick tick, std::uint64_t hash) {
                                     if (!stage_->had_hash(tick, hash)) {
                                       fail("confirmed a hash that the room did not have");
                                     }
                                   }})),
      next_frame_at_(stage.now),
      trouble_changes_at_(kNever) {
  stage.speakers[number];
  ++(spectator ? stage.outcome.tally.spectators : stage.outcome.tally.players);
  trace("comes: round trip " + seconds_text(link_.round_trip) + ", jitter " +
        seconds_text(link_.jitter) + ", loss " + std::to_string(link_.loss) + ", " +
        std::to_string(link_.bytes_per_second) + " B/s, frames of " + seconds_text(frame_time_) +
        ", ticks of " + std::to_string(machine_.tick_cost.count()) + " us" +
        (spectator ? ", to watch" : ""));
  dial();
  expect_recovery();
}

Time Peer::own_time() const {
  const Time now = stage_->now;
  return clock_offset_ + now +
         Duration(static_cast<Duration::rep>(static_cast<double>(now.count()) * drift_));
}

Time Peer::next_at() const {
  Time next = std::min({next_frame_at_, syn_at_, opens_at_, trouble_changes_at_});
  for (const Wire& wire : wires_) {
    if (!link_down()) {
      next = std::min({next, wire.up.next_at(), std::max(wire.down.next_at(), busy_until_)});
    }
  }
  return std::max(next, stage_->now);
}

void Peer::act() {
  const Time now = stage_->now;
  if (now >= trouble_changes_at_) {
    trouble_ == Trouble::None ? begin_trouble() : end_trouble();
  }
  if (now >= syn_at_) {
    try_dial();
  }
  if (now >= opens_at_) {
    open_wire();
  }
  for (Wire& wire : wires_) {
    deliver(wire);
  }
  if (now >= next_frame_at_) {
    draw_frame();
  }
  serve_client();
}

void Peer::draw_frame() {
  // A hidden tab has no frames, and a timer once a second.
  const bool hidden = trouble_ == Trouble::Hidden;
  if (!hidden && !spectator_) {
    play();
  }
  machine_.worked = {};
  client_.update(own_time());
  busy_until_ = stage_->now + machine_.worked;
  next_frame_at_ = std::max(stage_->now + (hidden ? 1s : frame_time_), busy_until_);
  check_step();
}

void Peer::play() {
  Dice& dice = stage_->dice;
  const double seconds = std::chrono::duration<double>(frame_time_).count();
  const bool calm = stage_->now > calm_at_;
  if (analog_ || dice.chance(3 * seconds)) {
    input_[0] = static_cast<std::uint8_t>(dice.bits() % 201 - 100);
    input_[1] = static_cast<std::uint8_t>(dice.bits() % 201 - 100);
  }
  input_[2] = dice.chance(2 * seconds) ? 1 : 0;
  input_[3] = dice.chance((input_[3] != 0 ? 4 : 0.3) * seconds) ? 1 - input_[3] : input_[3];
  client_.set_input(input_).expect();

  const int sayings = calm || !dice.chance(2 * seconds) ? 0 : dice.chance(0.03) ? 40 : 1;
  for (int i = 0; i < sayings; ++i) {
    Bytes data(dice.chance(0.1) ? 1024 : sizeof(Saying));
    const Saying saying{number_, said_};
    std::memcpy(data.data(), &saying, sizeof(saying));
    said_ += client_.send_command(data) ? 1 : 0;
  }
}

void Peer::serve_client() {
  if (const std::optional<Deflated> snapshot = client_.take_deflated()) {
    client_.inflated(inflate_bytes(*snapshot));
  }
  if (client_.take_dial()) {
    dial();
  }
  if (!wires_.empty() && wires_.back().heard) {
    Wire& wire = wires_.back();
    for (Bytes& message : client_.take_outgoing()) {
      if (!wire.dead) {
        send(wire.up, std::make_shared<const Bytes>(std::move(message)),
             std::max(stage_->now, busy_until_));
      }
    }
    if (wire.up.bytes() > protocol::kWindowBytes ||
        wire.down.bytes() > 2 * protocol::kWindowBytes + 1'000'000) {
      fail("has a link whose queue grows without bound");
    }
  }
  check_events();
  if (client_.close_reason() && !has_left()) {
    fail("was closed: " + client_.close_reason()->reason);
  }
}

void Peer::check_events() {
  Tally& tally = stage_->outcome.tally;
  for (const HeardEvent& heard : client_.take_events()) {
    const std::pair key{heard.event.type, heard.event.subject};
    const int open = open_events_[key] += heard.stage == EventStage::Predicted ? 1 : -1;
    if (open < 0 || open > 1) {
      fail(open < 0 ? "heard the end of an event that was not open" : "heard one event twice");
    }
    if (open == 0) {
      open_events_.erase(key);
    }
    tally.events_cancelled += heard.stage == EventStage::Cancelled ? 1 : 0;
    if (heard.stage != EventStage::Confirmed) {
      continue;
    }
    ++tally.events_confirmed;
    if (!stage_->had_event(heard.tick, heard.event) ||
        !confirmed_events_.emplace(heard.tick, key).second) {
      fail("had an event confirmed twice, or one that never happened");
    }
    if (confirmed_events_.size() > 2000) {
      confirmed_events_.erase(confirmed_events_.begin());
    }
  }
  if (open_events_.size() > 1000) {
    fail("has events that are never confirmed or cancelled");
  }
}

bool Peer::in_step() const {
  // A spectator stays a little behind on purpose.
  const Duration lag =
      link_.round_trip / 2 + link_.jitter + frame_time_ + (spectator_ ? 400ms : 100ms);
  return client_.status() == ClientStatus::Playing &&
         client_.stats().confirmed_tick + ticks_in(lag, stage_->tick_rate) + 1 >=
             stage_->room.match().tick();
}

void Peer::check_step() {
  const ClientStats stats = client_.stats();
  Tally& tally = stage_->outcome.tally;
  tally.rollbacks += stats.rollbacks - counted_.rollbacks;
  tally.reconnects += stats.reconnects - counted_.reconnects;
  if (stats.desyncs > counted_.desyncs) {
    machine_.glitch_at.reset();
    expect_recovery();
  }
  counted_ = stats;
  if (stats.resets > 0 || stats.prediction_depth > 64 ||
      stats.queued_frames > 20 * stage_->tick_rate) {
    fail("lost its seat, or let a queue grow");
  }
  if (!in_step_by_) {
    return;
  }
  if (in_step() && !machine_.glitch_at && stats.confirmed_tick > healed_at_tick_) {
    trace("is in step, " + seconds_text(*in_step_by_ - stage_->now) + " before its deadline");
    ++tally.recoveries;
    in_step_by_.reset();
    trouble_changes_at_ = stage_->now + stage_->dice.between(1s, 12s);
  } else if (stage_->now > *in_step_by_) {
    fail("is not back in step within 3 s and five round trips");
  }
}

bool Peer::settled() const {
  return has_left() || (trouble_ == Trouble::None && !in_step_by_ && in_step() &&
                        stage_->speakers.at(number_).applied == said_);
}

void Peer::leave(bool politely) {
  trace(std::string(politely ? "leaves" : "vanishes") + (in_step() ? "" : ", out of step") +
        ", with " + std::to_string(said_ - stage_->speakers.at(number_).applied) +
        " commands not yet applied");
  left_at_ = stage_->now;
  client_.close();
  serve_client();
  if (!open_events_.empty()) {
    fail("left with an event that was neither confirmed nor cancelled");
  }
  if (politely) {
    hang_up({});
  }
  for (Wire& wire : wires_) {
    wire.heard = false;
  }
  trouble_ = Trouble::None;
  next_frame_at_ = syn_at_ = opens_at_ = trouble_changes_at_ = kNever;
}

bool Peer::forgotten() const {
  const Limits limits;
  return has_left() && stage_->now - *left_at_ > limits.idle + limits.reconnect_grace + 20s;
}

void Peer::fail(const std::string& what) {
  stage_->fail("peer " + std::to_string(number_) + " " + what);
}
void Peer::trace(const std::string& what) {
  stage_->trace("peer " + std::to_string(number_) + " " + what);
}

}  // namespace retick::netsim
