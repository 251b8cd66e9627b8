// The replay of a match that is stepped by hand.
#pragma once

#include <limits>
#include <utility>

#include "replay/clip.hpp"

namespace retick::abi {

/// Every call is given the same match.
class Recording {
 public:
  static Recording create(const Match* match) {
    Recording recording;
    recording.restart(match);
    return recording;
  }

  void restart(const Match* match) { recorder_.restart(*match); }
  void add(const Frame& frame, const Match* match) { recorder_.record(frame, *match); }

  [[nodiscard]] Result<Bytes> file(const Match* match, Bytes bundle) const {
    ReplayHeader header = replay::header_of(match->rules(), {}, 0);
    header.bundle = std::move(bundle);
    return recorder_.clip(std::move(header), 0);
  }

 private:
  replay::ClipRecorder recorder_{std::numeric_limits<Tick>::max()};
};

}  // namespace retick::abi
