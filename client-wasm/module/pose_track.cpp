// Interpolation and smoothing. They are for the eye only, and nothing here feeds back into a match.
#include "client-wasm/module/pose_track.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/math/nlerp.hpp"

namespace retick::abi {
namespace {

/// True if the body went further in one step than its speed explains.
bool was_placed(const BodyState& from, const BodyState& to, float time_step) {
  // Room for being pushed out of an overlap, and for turning about an offset centre of mass.
  constexpr float kSlack = 0.5F;
  const float speed = max(length(from.velocity), length(to.velocity));
  return length(to.position - from.position) > 2 * speed * time_step + kSlack;
}

}  // namespace

void PoseTrack::remember(const World& world) {
  remembered_tick_ = world.tick();
  remembered_.clear();
  // A sleeper that the next step wakes has hardly moved, so only these need an earlier pose.
  world.awake_bodies(ids_);
  for (const BodyId id : ids_) {
    remembered_.push_back({id, *world.body(id)});
  }
}

void PoseTrack::correct(const World& world) {
  // Further than this, a slide through the scenery would look worse than a jump.
  constexpr double kFurthest = 3;
  if (world.tick() != blended_tick_) {
    return;
  }
  for (Track& track : tracks_) {
    if (!world.contains(track.id)) {
      continue;
    }
    const BodyState now = *world.body(track.id);
    const Pose before = std::exchange(track.at_tick, {now.position, now.rotation});
    if (before.position != now.position || before.rotation != now.rotation) {
      track.offset = track.offset + (before.position - now.position);
      track.twist = normalized(track.twist * before.rotation * conjugate(now.rotation));
      track.easing = length(track.offset) < kFurthest;
    }
  }
}

void PoseTrack::follow_ids(const World& world) {
  world.bodies(ids_);
  if (std::ranges::equal(ids_, tracks_, {}, {}, &Track::id)) {
    return;
  }
  const std::vector<Track> earlier = std::exchange(tracks_, {});
  poses_.ids.clear();
  auto known = earlier.begin();
  for (const BodyId id : ids_) {
    known = std::find_if(known, earlier.end(), [&](const Track& track) { return track.id >= id; });
    tracks_.push_back(known != earlier.end() && known->id == id ? *known : Track{id});
    poses_.ids.push_back(static_cast<double>(id.value));
  }
  poses_.positions.resize(3 * ids_.size());
  poses_.rotations.resize(4 * ids_.size());
  poses_.solved_again.resize(ids_.size());
  ++poses_.version;
}

PoseTrack::Pose PoseTrack::next_pose(Track& track, const BodyState& now, float fraction,
                                     float time_step, float kept) {
  Pose pose = track.at_tick = {now.position, now.rotation};
  const auto before = std::ranges::lower_bound(remembered_, track.id, {}, &Remembered::id);
  if (before != remembered_.end() && before->id == track.id) {
    if (was_placed(before->state, now, time_step)) {
      track.easing = false;
    } else {
      pose = {before->state.position + (now.position - before->state.position) * fraction,
              nlerp(before->state.rotation, now.rotation, fraction)};
    }
  }
  if (track.easing) {
    track.offset = track.offset * kept;
    track.twist = nlerp(Quat{}, track.twist, kept);
    track.easing = length(track.offset) > 1e-4 || abs(track.twist.w) < 1 - 1e-7F;
  }
  if (!track.easing) {
    track.offset = {};
    track.twist = {};
    return pose;
  }
  return {pose.position + track.offset, track.twist * pose.rotation};
}

const Poses& PoseTrack::blend(const World& world, float fraction,
                              std::span<const BodyId> solved_again, float kept) {
  if (world.tick() != remembered_tick_ + 1) {
    remembered_.clear();  // A snapshot was loaded since.
  }
  blended_tick_ = world.tick();
  follow_ids(world);
  const float time_step = world.settings().time_step;
  poses_.moved.clear();
  for (std::size_t i = 0; i < tracks_.size(); ++i) {
    Track& track = tracks_[i];
    const auto [p, q] = next_pose(track, *world.body(track.id), fraction, time_step, kept);
    if (std::exchange(track.fresh, false) || p != track.drawn.position ||
        q != track.drawn.rotation) {
      poses_.moved.push_back(static_cast<std::uint32_t>(i));
    }
    track.drawn = {p, q};
    std::ranges::copy(std::array{p.x, p.y, p.z}, &poses_.positions[3 * i]);
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, &poses_.rotations[4 * i]);
    poses_.solved_again[i] = std::ranges::binary_search(solved_again, track.id) ? 1 : 0;
  }
  return poses_;
}

}  // namespace retick::abi
