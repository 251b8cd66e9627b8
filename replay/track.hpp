// The track: shapes, rounded poses and events, with which any release can play a replay without
// simulating it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "replay/chunks.hpp"
#include "sim/match/match.hpp"
#include "sim/world/survey.hpp"

namespace retick::replay {

/// A position in 1/1024 m, then a quaternion in 1/2048.
using RoundedPose = std::array<std::int64_t, 7>;

class TrackWriter {
 public:
  /// The next chunk starts from nothing, so that playing can start there.
  void restart();
  /// Adds the tick's events, and with `poses` whatever has changed about the bodies.
  void record(const Match& match, bool poses);
  /// Everything since the last call, as a chunk that starts at the first tick recorded.
  Chunk take_chunk();
  [[nodiscard]] bool empty() const { return chunk_.payload.empty(); }

 private:
  struct Known {
    detail::SurveyedBody seen;
    RoundedPose pose{};
  };

  void write_bodies(const World& world);

  Chunk chunk_;
  bool restarted_ = true;
  std::vector<Known> known_;  ///< In id order.
  std::vector<Known> before_;
  std::vector<detail::SurveyedBody> survey_;
  std::vector<ShapeId> shapes_;
  std::vector<Event> events_;
  std::set<std::uint64_t> blocks_;  ///< Those written so far. A restart does not repeat them.
};

struct TrackShape {
  Geometry shape;  ///< No shape, for a kind that this release does not know or a block that it has
                   ///< not met.
  Vec3 position;
  Quat rotation;
};

struct TrackBody {
  BodyType type{};
  std::vector<TrackShape> shapes;
  Position position;
  Quat rotation;  ///< Within rounding of unit length.
};

struct TrackMoment {
  Tick tick = 0;
  bool has_poses = false;  ///< If not, `bodies` is as it was at the last moment that had them.
  std::map<BodyId, TrackBody> bodies;
  std::vector<Event> events;
};

using TrackBlocks = std::map<std::uint64_t, Geometry>;

class TrackReader {
 public:
  /// Calls `show` for each tick that has poses or events. Give it the track's chunks in order, from
  /// the first or from one that follows a keyframe.
  Status play(const Chunk& chunk, const std::function<void(const TrackMoment&)>& show);

 private:
  TrackMoment moment_;
  TrackBlocks blocks_;
};

}  // namespace retick::replay
