// Stage: what the room and every peer of a run share. It sees the room's side of each promise.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "cli/netsim/dice.hpp"
#include "cli/netsim/game.hpp"
#include "cli/netsim/netsim.hpp"
#include "server/room/room.hpp"

namespace retick::netsim {

class Stage final : public RoomObserver {
 public:
  explicit Stage(const RunDef& def);

  /// Keeps the first.
  void fail(const std::string& what);
  void trace(const std::string& what);
  [[nodiscard]] std::unique_ptr<Rules> rules_for(Machine& machine) const;

  [[nodiscard]] bool had_hash(Tick tick, std::uint64_t hash) const;
  [[nodiscard]] bool had_event(Tick tick, const Event& event) const;

  struct Speaker {
    std::uint32_t applied = 0;
    std::optional<Tick> glitch_at;
  };

  Dice dice;
  const std::uint32_t tick_rate;
  Time now{};
  Outcome outcome;
  std::map<std::uint32_t, Speaker> speakers;  ///< By each peer's number.
  std::map<ConnectionId, std::uint32_t> owners;
  std::uint64_t connections_made = 0;

 private:
  struct Sealed {
    std::uint64_t hash;
    std::vector<Event> events;
  };

  void sealed(const Frame& frame, const Match& match) override;
  void mismatched(ConnectionId connection, Tick tick) override;
  void desynced(const Desync& desync) override;
  [[nodiscard]] const Sealed* sealed_at(Tick tick) const;

  bool traced_;
  std::uint32_t ballast_kib_;
  Machine machine_;
  std::deque<Sealed> recent_;
  Tick newest_ = 0;

 public:
  Room room;  ///< Last, because it is made from the rest.
};

}  // namespace retick::netsim
