// A Client as a page uses it: on the host's clock, with poses to draw.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client-wasm/client/client.hpp"
#include "client-wasm/module/pose_track.hpp"
#include "sim/match/abi/callback_rules.hpp"

namespace retick::abi {

/// ClientStats, with its durations as plain numbers.
struct MatchStats {
  double round_trip_ms = 0;
  std::uint32_t prediction_ticks = 0;
  std::uint64_t rollbacks = 0;
  std::uint32_t rollback_ticks = 0;
  double rollback_ms = 0;
  Tick confirmed_tick = 0;
  std::uint64_t confirmed_hash = 0;
  std::uint64_t confirmed_ticks = 0;
  std::uint32_t desyncs = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
};

struct Confirmation {
  Tick tick = 0;
  std::uint64_t hash = 0;
};

class PageClient {
 public:
  static Result<std::unique_ptr<PageClient>> create(const Game* game, Bytes join_data);

  Client& client() { return *client_; }

  void receive(ByteView message);
  void update();
  /// As of the last update.
  const Poses& poses();
  [[nodiscard]] MatchStats stats() const;
  /// The ticks whose hash has matched the room's since the last call.
  std::vector<Confirmation> take_confirmations();

 private:
  PoseTrack track_;
  std::vector<Confirmation> confirmations_;
  std::unique_ptr<Client> client_;
};

}  // namespace retick::abi
