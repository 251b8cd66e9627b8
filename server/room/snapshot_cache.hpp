// The snapshot that a room hands to whoever joins or resyncs, with the frames since.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/deflated.hpp"
#include "server/room/outbox.hpp"
#include "sim/match/match.hpp"

namespace retick::detail {

/// A snapshot is taken only when somebody needs one, and serves everybody for the next 5 seconds.
class SnapshotCache {
 public:
  [[nodiscard]] bool ready() const { return !parts_.empty(); }
  /// Takes a snapshot unless there is one, ready or with the room's owner. A refusal is cached too.
  Status request(const Match& match, const Limits& limits);
  std::optional<Bytes> take_to_deflate();
  void deflated(const Deflated& snapshot);

  /// Called with each encoded frame.
  void sealed(const SharedBytes& frame, std::uint32_t tick_rate);
  void send(Outbox& outbox, Time now) const;

 private:
  bool taken_ = false;
  Status refusal_;
  Tick tick_ = 0;
  std::uint64_t hash_ = 0;
  std::optional<Bytes> to_deflate_;
  std::vector<SharedBytes> parts_;
  std::vector<SharedBytes> frames_;
};

}  // namespace retick::detail
