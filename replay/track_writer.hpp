// Writes the track: the shapes, rounded poses and components with which any release can play a
// replay without simulating it.
#pragma once

#include <cstdint>
#include <vector>

#include "replay/binary.hpp"
#include "replay/track_pose.hpp"
#include "sim/world/survey.hpp"

namespace retick::replay {

class TrackWriter {
 public:
  /// In the order of the header's components.
  explicit TrackWriter(const std::vector<ComponentId>& components);

  /// The next moment starts from nothing, so that playing can start there.
  void restart();
  /// Whatever has changed since the last moment. The blocks that it names are appended to `blocks`.
  void write_moment(Writer out, const World& world, std::vector<GeometryBlock>& blocks);

 private:
  struct KnownBody {
    detail::SurveyedBody seen;
    PoseGuess guess;
  };

  struct KnownComponent {
    ComponentId id{};
    std::uint64_t hash = 0;
    std::vector<detail::SurveyedValue> values;
  };

  void write_bodies(Writer& out, const World& world, std::vector<GeometryBlock>& blocks);
  void write_component(Writer& out, const World& world, KnownComponent& component);

  std::uint32_t moment_ = 0;
  std::vector<KnownBody> bodies_;  ///< In id order.
  std::vector<KnownComponent> components_;
  // Scratch.
  std::vector<KnownBody> before_;
  std::vector<detail::SurveyedBody> survey_;
  std::vector<detail::SurveyedValue> values_;
  std::vector<RoundedPose> misses_;
};

}  // namespace retick::replay
