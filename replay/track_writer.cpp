// Writes the track. docs/replay-format.md describes it byte for byte.
#include "replay/track_writer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "replay/track_shapes.hpp"

namespace retick::replay {
namespace {

std::int64_t rounded(double value, double steps) {
  constexpr auto kMost = static_cast<double>(kMostSteps);
  return static_cast<std::int64_t>(std::floor(std::clamp(value * steps, -kMost, kMost) + 0.5));
}

RoundedPose rounded(const Position& p, const Quat& q, const PoseSteps& steps) {
  return {rounded(p.x, steps.position), rounded(p.y, steps.position), rounded(p.z, steps.position),
          rounded(q.x, steps.rotation), rounded(q.y, steps.rotation), rounded(q.z, steps.rotation),
          rounded(q.w, steps.rotation)};
}

/// A list whose length is known only at its end. Its keys are written as steps from the one before.
class KeyedList {
 public:
  Writer add(std::uint64_t key) {
    Writer out(bytes_);
    out.varint(key - std::exchange(last_, key));
    ++count_;
    return out;
  }

  void write_to(Writer& out) const {
    out.varint(count_);
    out.raw(bytes_);
  }

 private:
  Bytes bytes_;
  std::uint64_t last_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

TrackWriter::TrackWriter(const std::vector<ComponentId>& components) {
  for (const ComponentId id : components) {
    components_.push_back({id});
  }
}

void TrackWriter::restart() {
  bodies_.clear();
  for (KnownComponent& component : components_) {
    component = {component.id};
  }
}

void TrackWriter::write_moment(Writer out, const World& world, std::vector<GeometryBlock>& blocks) {
  ++moment_;
  write_bodies(out, world, blocks);
  KeyedList changed;
  for (std::size_t i = 0; i < components_.size(); ++i) {
    KnownComponent& component = components_[i];
    const std::uint64_t hash = detail::component_hash(world, component.id);
    if (std::exchange(component.hash, hash) != hash) {
      Writer changes = changed.add(i);
      write_component(changes, world, component);
    }
  }
  changed.write_to(out);
}

// Looks at every body, because the rules can move one that is static or asleep.
void TrackWriter::write_bodies(Writer& out, const World& world,
                               std::vector<GeometryBlock>& blocks) {
  KeyedList removed;
  KeyedList described;
  KeyedList moved;
  detail::survey_bodies(world, survey_);
  std::swap(before_, bodies_);
  bodies_.clear();
  misses_.clear();
  auto old = before_.begin();
  for (const detail::SurveyedBody& seen : survey_) {
    const BodyId id = seen.id;
    for (; old != before_.end() && old->seen.id < id; ++old) {
      removed.add(old->seen.id.value);
    }
    const bool is_new = old == before_.end() || old->seen.id != id;
    KnownBody& body = bodies_.emplace_back(is_new ? KnownBody{} : *old++);
    const bool rebuilt = is_new || body.seen.build != seen.build;
    if (!rebuilt && body.seen.motion == seen.motion) {
      continue;
    }
    body.seen = seen;
    const BodyState state = *world.body(id);
    if (rebuilt) {
      body.guess = {PoseSteps::of(state.type)};
      write_body(described.add(id.value), world, id, blocks);
    }
    if (const RoundedPose pose = rounded(state.position, state.rotation, body.guess.steps);
        pose != body.guess.pose) {
      moved.add(id.value);
      RoundedPose& miss = misses_.emplace_back();
      for (std::size_t i = 0; i < kPoseNumbers; ++i) {
        miss[i] = pose[i] - body.guess.at(moment_, i);
      }
      body.guess.moved(moment_, pose);
    }
  }
  for (; old != before_.end(); ++old) {
    removed.add(old->seen.id.value);
  }
  for (const KeyedList* list : {&removed, &described, &moved}) {
    list->write_to(out);
  }
  // Like numbers side by side deflate better.
  for (std::size_t i = 0; i < kPoseNumbers; ++i) {
    for (const RoundedPose& miss : misses_) {
      out.signed_varint(miss[i]);
    }
  }
}

void TrackWriter::write_component(Writer& out, const World& world, KnownComponent& component) {
  KeyedList removed;
  KeyedList written;
  detail::survey_component(world, component.id, values_);
  auto old = component.values.begin();
  for (const detail::SurveyedValue& seen : values_) {
    for (; old != component.values.end() && old->key < seen.key; ++old) {
      removed.add(old->key);
    }
    const bool is_new = old == component.values.end() || old->key != seen.key;
    if (is_new || (old++)->hash != seen.hash) {
      written.add(seen.key).raw(world.component(component.id, seen.key).value_or(ByteView{}));
    }
  }
  for (; old != component.values.end(); ++old) {
    removed.add(old->key);
  }
  std::swap(component.values, values_);
  removed.write_to(out);
  written.write_to(out);
}

}  // namespace retick::replay
