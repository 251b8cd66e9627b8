// The replay of a match that is stepped by hand.
#pragma once

#include <limits>
#include <optional>
#include <utility>

#include "replay/clip.hpp"

namespace retick::abi {

/// Every call is given the same match.
class Recording {
 public:
  /// The match has just been made from `def`.
  static Recording create(const Match* match, const MatchDef& def) {
    Recording recording;
    recording.restart(match);
    recording.setup_ = {def.seed, def.options};
    return recording;
  }

  void restart(const Match* match) {
    recorder_.restart(*match);
    setup_.reset();
  }

  void add(const Frame& frame, const Match* match) { recorder_.record(frame, *match); }

  [[nodiscard]] Result<Bytes> file(const Match* match, Bytes bundle) const {
    ReplayHeader header = replay::header_of(match->rules(), {}, 0, setup_);
    header.bundle = std::move(bundle);
    return recorder_.clip(*match, std::move(header), 0);
  }

 private:
  replay::ClipRecorder recorder_{std::numeric_limits<Tick>::max()};
  std::optional<ReplaySetup> setup_;
};

}  // namespace retick::abi
