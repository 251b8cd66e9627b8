// A Client as a page uses it: on the host's clock, with poses to draw.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client-wasm/client/client.hpp"
#include "client-wasm/module/pose_track.hpp"
#include "replay/clip.hpp"
#include "sim/match/abi/callback_rules.hpp"
#include "sim/world/feed.hpp"

namespace retick::abi {

/// ClientStats, with its durations as plain numbers.
struct MatchStats {
  double round_trip_ms = 0;
  double input_delay_ms = 0;
  double room_speed = 1;
  std::uint32_t prediction_ticks = 0;
  std::uint64_t rollbacks = 0;
  std::uint32_t rollback_ticks = 0;
  double rollback_ms = 0;
  Tick confirmed_tick = 0;
  std::uint64_t confirmed_hash = 0;
  std::uint64_t confirmed_ticks = 0;
  std::uint32_t desyncs = 0;
  std::uint32_t reconnects = 0;
  std::uint32_t resets = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
};

struct Confirmation {
  Tick tick = 0;
  std::uint64_t hash = 0;
};

/// The parts of ClientDef that a page can set.
struct PageClientDef {
  Bytes join_data;
  Bytes token;
  bool spectate = false;
  double prediction_budget_ms = 8;
  double least_input_delay_ms = 0;
  double most_input_delay_ms = 100;
  double smoothing_ms = 60;  ///< The time in which a correction falls to about a third.
  double clip_seconds = 0;
};

class PageClient {
 public:
  static Result<std::unique_ptr<PageClient>> create(const Game* game, PageClientDef page_def);

  Client& client() { return *client_; }

  void receive(ByteView message);
  void update();
  /// As of the last update.
  const Poses& poses();
  [[nodiscard]] MatchStats stats() const;
  /// The ticks whose hash has matched the room's since the last call.
  std::vector<Confirmation> take_confirmations();
  /// Of the world since the last call, for a ShownWorld.
  Bytes changes() { return feed_.changes(client_->match().world()); }
  /// A replay of the last confirmed ticks. `unix_ms` is now.
  [[nodiscard]] Result<Bytes> clip(Bytes bundle, std::uint64_t unix_ms) const;

 private:
  PoseTrack track_;
  detail::Feed feed_;
  double smoothing_ms_ = 0;
  Time blended_at_{};
  std::vector<Confirmation> confirmations_;
  std::unique_ptr<replay::ClipRecorder> clips_;
  std::unique_ptr<Client> client_;
};

}  // namespace retick::abi
