// Interpolation. It is for the eye only, and nothing here feeds back into a match.
#include "client-wasm/module/pose_track.hpp"

#include <algorithm>

namespace retick::abi {
namespace {

/// True if the body went further in one step than its speed explains.
bool was_placed(const BodyState& from, const BodyState& to, float time_step) {
  // Room for being pushed out of an overlap, and for turning about an offset centre of mass.
  constexpr float kSlack = 0.5F;
  const float speed = max(length(from.velocity), length(to.velocity));
  return length(to.position - from.position) > 2 * speed * time_step + kSlack;
}

/// The shorter way round. A tick's turn is small, so a normalised straight line is close enough.
Quat mix(const Quat& a, const Quat& b, float t) {
  const float s = (1 - t) * sign(dot(a, b));
  return normalized(
      Quat{a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t});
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

const Poses& PoseTrack::blend(const World& world, float fraction,
                              std::span<const BodyId> solved_again) {
  if (world.tick() != remembered_tick_ + 1) {
    remembered_.clear();  // A snapshot was loaded since.
  }
  const float time_step = world.settings().time_step;
  poses_.ids.clear();
  poses_.positions.clear();
  poses_.rotations.clear();
  poses_.solved_again.clear();
  world.bodies(ids_);
  for (const BodyId id : ids_) {
    const BodyState now = *world.body(id);
    Position p = now.position;
    Quat q = now.rotation;
    const auto before = std::ranges::lower_bound(remembered_, id, {}, &Remembered::id);
    if (before != remembered_.end() && before->id == id &&
        !was_placed(before->state, now, time_step)) {
      p = before->state.position + (p - before->state.position) * fraction;
      q = mix(before->state.rotation, q, fraction);
    }
    poses_.ids.push_back(static_cast<double>(id.value));
    poses_.positions.insert(poses_.positions.end(), {p.x, p.y, p.z});
    poses_.rotations.insert(poses_.rotations.end(), {q.x, q.y, q.z, q.w});
    poses_.solved_again.push_back(std::ranges::binary_search(solved_again, id) ? 1 : 0);
  }
  return poses_;
}

}  // namespace retick::abi
