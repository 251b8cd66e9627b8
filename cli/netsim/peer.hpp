// Peer: one person's device, its Client, its link, and the troubles that come to them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "cli/netsim/link.hpp"
#include "cli/netsim/stage.hpp"
#include "client-wasm/client/client.hpp"

namespace retick::netsim {

class Peer {
 public:
  /// No trouble starts after `calm_at`.
  Peer(Stage& stage, std::uint32_t number, bool spectator, Time calm_at);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  /// When act() next has something to do.
  [[nodiscard]] Time next_at() const;
  void act();
  /// False unless the connection is this peer's.
  bool take(Outgoing& outgoing);

  /// Says goodbye, or else just vanishes.
  void leave(bool politely);
  [[nodiscard]] bool has_left() const { return left_at_.has_value(); }
  /// Whether all that it sent has long since arrived or been lost.
  [[nodiscard]] bool forgotten() const;
  /// Whether it is in step, with every command applied.
  [[nodiscard]] bool settled() const;
  [[nodiscard]] bool spectator() const { return spectator_; }
  [[nodiscard]] std::uint32_t number() const { return number_; }

 private:
  enum class Trouble : std::uint8_t { None, Freeze, Cut, Hidden };

  struct Wire {
    ConnectionId id;
    Pipe up;
    Pipe down;
    bool heard = true;  ///< The client has not given it up.
    bool dead = false;  ///< Nothing crosses it, and the room has not been told.
  };

  // ---- The device

  [[nodiscard]] Time own_time() const;
  void draw_frame();
  void play();
  void serve_client();
  void check_events();
  void check_step();
  [[nodiscard]] bool in_step() const;
  void fail(const std::string& what);
  void trace(const std::string& what);

  // ---- The link

  void dial();
  void try_dial();
  void open_wire();
  void hang_up(const Close& reason);
  void send(Pipe& pipe, Pipe::Packet packet, Time at);
  void deliver(Wire& wire);

  // ---- Trouble

  void begin_trouble();
  void end_trouble();
  void expect_recovery();
  [[nodiscard]] bool link_down() const {
    return trouble_ == Trouble::Freeze || trouble_ == Trouble::Cut;
  }

  Stage* stage_;
  std::uint32_t number_;
  bool spectator_;
  Time calm_at_;
  LinkDef link_;
  double drift_;
  Duration clock_offset_;
  Duration frame_time_;
  bool analog_;
  Machine machine_;
  Client client_;

  Time next_frame_at_{};
  Time busy_until_{};
  std::deque<Wire> wires_;
  Time syn_at_ = kNever;    ///< When a dial next tries to get through,
  Duration syn_wait_{};     ///< how long it then waits if it cannot,
  Time opens_at_ = kNever;  ///< and when its handshakes are done.

  Trouble trouble_ = Trouble::None;
  Time trouble_changes_at_;
  std::optional<Time> in_step_by_;
  Tick healed_at_tick_ = 0;
  std::optional<Time> left_at_;
  Time glitched_at_ = -std::chrono::hours(1);

  Bytes input_ = Bytes(4);
  std::uint32_t said_ = 0;
  std::map<std::pair<EventId, std::uint64_t>, int> open_events_;
  std::set<std::pair<Tick, std::pair<EventId, std::uint64_t>>> confirmed_events_;  ///< Recent ones.
  ClientStats counted_;
};

}  // namespace retick::netsim
