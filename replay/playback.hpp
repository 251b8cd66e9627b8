// Playback: a replay's world at any tick.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replay/reader.hpp"
#include "replay/track_world.hpp"

namespace retick::replay {

/// It simulates where this release and these rules give the recorded hashes, and otherwise shows
/// the track. Any call can be made again after ErrorCode::Io; see Source.
class Playback {
 public:
  /// The reader is open, and must outlive the playback. `rules` may be null. Seek before all else.
  Playback(ReplayReader& reader, std::unique_ptr<Rules> rules);

  /// Reads what seek(tick) needs, and changes nothing that is shown.
  Status prepare(Tick tick);
  /// To `tick`, or the nearest that the replay has. It simulates 300 ticks at most.
  Status seek(Tick tick);

  [[nodiscard]] Tick tick() const { return tick_; }
  /// The reference lasts until the next seek.
  [[nodiscard]] const World& world() const;
  /// Null while the track is shown.
  [[nodiscard]] const Match* match() const;
  /// The match's own hash, or with the track the recorded one.
  [[nodiscard]] std::uint64_t hash() const;
  /// The frame that reached this tick. An empty one at the first.
  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Of that frame, with the header's types.
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  [[nodiscard]] std::vector<PlayerId> players() const;
  /// See Match::result.
  [[nodiscard]] std::optional<std::string> result() const;

  /// Why the track is shown. Empty while the replay is simulated.
  [[nodiscard]] const std::string& cause() const { return cause_; }
  /// How many ticks it has simulated.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  /// One that the world does not have, if there is none.
  [[nodiscard]] ComponentId component_named(std::string_view name) const;
  Result<const Span*> span_for(Tick tick);
  Status simulate(Match& match, const Span& span, Tick tick);
  Status show_track(const Span& span, Tick tick);

  ReplayReader* reader_;
  WorldDef track_def_;
  std::deque<Span> spans_;  ///< The few that were last asked for.
  std::optional<Match> match_;
  bool match_loaded_ = false;
  std::optional<TrackWorld> track_;
  std::size_t track_span_ = 0;
  std::string cause_;
  std::uint64_t steps_ = 0;

  Tick tick_ = 0;
  std::uint64_t recorded_hash_ = 0;
  Frame frame_;
  std::vector<Event> events_;
};

}  // namespace retick::replay
