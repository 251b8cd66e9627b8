// Shows a span's track in a World, so that whatever draws or queries a match can do so with it.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "replay/track_reader.hpp"

namespace retick::replay {

/// The world has the recorded bodies, shapes and components, and no joints or contacts. It is never
/// stepped. Between two moments, its bodies move in straight lines.
class TrackWorld {
 public:
  /// A component of `def` gets the values of the recorded one that has its name and layout.
  static Result<TrackWorld> create(WorldDef def, const ReplayHeader& header,
                                   std::vector<Moment> moments);

  /// `tick` is not before the last one shown.
  void show(Tick tick);
  [[nodiscard]] const World& world() const { return world_; }

 private:
  struct Glide {
    TrackMove from;
    TrackMove to;
  };

  explicit TrackWorld(World world) : world_(std::move(world)) {}

  void apply(const Moment& moment);
  void start_glides(const Moment& next);

  World world_;
  std::vector<std::optional<ComponentId>> components_;  ///< For each of the header's.
  std::vector<Moment> moments_;
  std::size_t applied_ = 0;
  std::vector<Glide> glides_;
};

}  // namespace retick::replay
