// A replay as a page uses it: read, verified or played, with poses to draw.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client-wasm/client/client.hpp"
#include "client-wasm/module/page_source.hpp"
#include "client-wasm/module/pose_track.hpp"
#include "replay/playback.hpp"
#include "replay/verify.hpp"
#include "sim/match/abi/callback_rules.hpp"
#include "sim/world/inspect.hpp"

namespace retick::abi {

enum class MarkType : std::uint8_t { Join = 0, Leave = 1, Event = 2 };

struct Mark {
  Tick tick = 0;
  MarkType type{};
  std::uint16_t index = 0;  ///< A slot, or an event's place in the header.
};

struct Marks {
  std::vector<Mark> marks;
  bool more = false;
};

struct Progress {
  Tick tick = 0;
  std::uint64_t hash = 0;
  bool done = false;
};

/// A call that gives false or nothing is waiting for source().wanted(). Supply it, and call again.
class PageReplay {
 public:
  static std::unique_ptr<PageReplay> create(std::uint64_t size);
  explicit PageReplay(std::uint64_t size) : source_(size) {}

  PageSource& source() { return source_; }
  /// The rest is for after this has given true.
  Result<bool> open();
  [[nodiscard]] const replay::ReplayReader& reader() const { return reader_; }
  /// The joins, leaves and events of one span.
  Result<std::optional<Marks>> marks(std::uint32_t span);

  /// One span a call.
  Result<std::optional<Progress>> verify(const Game* game, bool any_rules);

  /// Without this, it plays the track.
  Status use_game(const Game* game);
  Result<bool> prepare(Tick tick);
  /// The rest is for after this has given true.
  Result<bool> seek(Tick tick);
  /// Goes forward a tick at a time, and keeps the events.
  Result<bool> play_to(Tick tick);
  /// With the game's types. Those that it does not have are left out.
  std::vector<HeardEvent> take_events();

  replay::Playback& playback();
  const Poses& poses(float fraction) { return track_.blend(playback().world(), fraction, {}); }
  ByteView input(PlayerId player);

 private:
  PageSource source_;
  replay::ReplayReader reader_{source_};
  replay::Span marked_;
  std::unique_ptr<replay::Verifier> verifier_;
  std::unique_ptr<replay::Playback> playback_;
  std::optional<std::vector<EventDef>> game_events_;
  std::vector<HeardEvent> events_;
  PoseTrack track_;
};

}  // namespace retick::abi
