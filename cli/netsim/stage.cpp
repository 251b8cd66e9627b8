// Stage: checks what can be checked at the room.
#include "cli/netsim/stage.hpp"

#include <algorithm>
#include <cstring>

namespace retick::netsim {
namespace {

constexpr Duration kRemembered = std::chrono::seconds(90);

}  // namespace

Stage::Stage(const RunDef& def)
    : dice(def.seed),
      tick_rate(dice.pick({20U, 30U, 60U, 60U})),
      traced_(def.trace),
      ballast_kib_(dice.pick({0U, 0U, 4U, 40U})),
      room(*Room::create(rules_for(machine_),
                         {.match = {.seed = def.seed},
                          .limits = {.empty_room = def.length + std::chrono::minutes(1)},
                          .observer = this},
                         now)) {
  trace(std::to_string(tick_rate) + " ticks a second, " + std::to_string(ballast_kib_) +
        " KiB of ballast");
}

std::unique_ptr<Rules> Stage::rules_for(Machine& machine) const {
  return make_game(tick_rate, ballast_kib_, machine);
}

void Stage::fail(const std::string& what) {
  if (outcome.failure.empty()) {
    outcome.failure = "at " + seconds_text(now) + ", " + what;
  }
}

void Stage::trace(const std::string& what) {
  if (traced_) {
    outcome.trace.push_back(seconds_text(now) + ": " + what);
  }
}

const Stage::Sealed* Stage::sealed_at(Tick tick) const {
  return tick <= newest_ && newest_ - tick < recent_.size()
             ? &recent_[recent_.size() - 1 - (newest_ - tick)]
             : nullptr;
}

bool Stage::had_hash(Tick tick, std::uint64_t hash) const {
  const Sealed* sealed = sealed_at(tick);
  return sealed != nullptr && sealed->hash == hash;
}

bool Stage::had_event(Tick tick, const Event& event) const {
  const Sealed* sealed = sealed_at(tick);
  return sealed != nullptr && std::ranges::count(sealed->events, event) == 1;
}

void Stage::sealed(const Frame& frame, const Match& match) {
  newest_ = match.tick();
  if (now != Duration(std::chrono::seconds(newest_)) / tick_rate) {
    fail("tick " + std::to_string(newest_) + " was not sealed on time");
  }
  match.events(recent_.emplace_back(Sealed{match.hash()}).events);
  if (std::ssize(recent_) > ticks_in(kRemembered, tick_rate)) {
    recent_.pop_front();
  }
  for (const Command& command : frame.commands) {
    Saying saying;
    std::memcpy(&saying, command.data.data(), sizeof(saying));
    const auto speaker = speakers.find(saying.speaker);
    if (speaker != speakers.end() && saying.number != speaker->second.applied++) {
      fail("command " + std::to_string(saying.number) + " of peer " +
           std::to_string(saying.speaker) + " was applied out of turn");
    }
    ++outcome.tally.commands;
  }
}

void Stage::mismatched(ConnectionId connection, Tick tick) {
  const std::uint32_t peer = owners.at(connection);
  trace("peer " + std::to_string(peer) + " reports a desync");
  if (speakers.at(peer).glitch_at != tick - 1) {
    fail("peer " + std::to_string(peer) + " reported a false desync at tick " +
         std::to_string(tick));
  }
}

void Stage::desynced(const Desync& desync) {
  if (desync.snapshot.empty() || !desync.room.snapshot) {
    return;
  }
  Machine sound;
  const std::string line = report(desync, rules_for(sound));
  if (!line.starts_with("tick " + std::to_string(desync.tick) + ": record puck")) {
    fail("a desync was reported as: " + line);
  }
}

}  // namespace retick::netsim
