// A room's recent past, from which a desync's report works out the room's side.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "protocol/time.hpp"
#include "server/room/desync.hpp"
#include "sim/match/match.hpp"

namespace retick::detail {

/// Two snapshots, 5 s apart, each with the frames that follow it.
class Checkpoints {
 public:
  /// Called before each frame is sealed,
  void sealing(const Match& match) {
    const auto span = ticks_in(std::chrono::seconds(5), match.rules().def().tick_rate);
    Kept& newer = kept_[1];
    if (!newer.from.snapshot || std::ssize(newer.from.frames) >= span) {
      kept_[0] =
          std::exchange(newer, {match.tick(), {std::make_shared<const Bytes>(match.save())}});
    }
  }

  /// and with that frame, encoded.
  void sealed(const SharedBytes& frame) { kept_[1].from.frames.push_back(frame); }

  /// Empty if `tick` is too long ago.
  [[nodiscard]] Checkpoint leading_to(Tick tick) const {
    for (const auto& [first, from] : kept_) {
      if (tick > first && tick - first <= from.frames.size()) {
        Checkpoint checkpoint = from;
        checkpoint.frames.resize(tick - first);
        return checkpoint;
      }
    }
    return {};
  }

  [[nodiscard]] std::size_t snapshot_bytes() const {
    return kept_[1].from.snapshot ? kept_[1].from.snapshot->size() : 0;
  }

 private:
  struct Kept {
    Tick tick = 0;
    Checkpoint from;
  };

  std::array<Kept, 2> kept_;
};

}  // namespace retick::detail
