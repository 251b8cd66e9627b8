// What the world refuses, it does without: a later release may be stricter than the one that
// recorded a shape, and the rest of the replay should still play.
#include "replay/track_world.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/math/nlerp.hpp"
#include "sim/world/staging.hpp"

namespace retick::replay {

Result<TrackWorld> TrackWorld::create(WorldDef def, const ReplayHeader& header,
                                      std::vector<Moment> moments) {
  // The track says when a value goes, and a body that is described again keeps its values.
  for (ComponentDef& component : def.components) {
    component.scope = ComponentScope::Free;
  }
  Result<World> world = World::create(def);
  RETICK_TRY(world);
  TrackWorld track(*std::move(world));
  for (const ComponentDef& recorded : header.components) {
    std::optional<ComponentId>& own = track.components_.emplace_back();
    for (std::size_t i = 0; i < def.components.size(); ++i) {
      if (def.components[i].name == recorded.name && def.components[i].layout == recorded.layout) {
        own = static_cast<ComponentId>(i);
      }
    }
  }
  track.moments_ = std::move(moments);
  return track;
}

void TrackWorld::show(Tick tick) {
  const std::size_t before = applied_;
  for (; applied_ < moments_.size() && moments_[applied_].tick <= tick; ++applied_) {
    apply(moments_[applied_]);
  }
  detail::stage_tick(world_, tick);
  if (applied_ == moments_.size()) {
    return;
  }
  const Moment& next = moments_[applied_];
  if (applied_ != before) {
    start_glides(next);
  }
  const Tick start = moments_[applied_ - 1].tick;
  const auto ticks = static_cast<float>(next.tick - start);
  const float t = static_cast<float>(tick - start) / ticks;
  const float seconds = ticks * world_.settings().time_step;
  for (const auto& [from, to] : glides_) {
    const Position way = to.position - from.position;
    detail::stage_pose(world_, to.body, from.position + way * t,
                       nlerp(from.rotation, to.rotation, t), to_vec3(way) * (1 / seconds));
  }
}

void TrackWorld::apply(const Moment& moment) {
  for (const BodyId body : moment.removed) {
    std::ignore = world_.destroy_body(body);
  }
  for (const TrackBody& body : moment.described) {
    std::ignore = world_.destroy_body(body.id);
    std::ignore = detail::stage_body(
        world_, body.id, {.type = body.type, .options = {.parked = body.parked}, .awake = false});
    for (const TrackShape& shape : body.shapes) {
      std::ignore = world_.add_shape(body.id, {.shape = shape.shape,
                                               .position = shape.position,
                                               .rotation = shape.rotation,
                                               .sensor = shape.sensor});
    }
    // Bodies that waited at the origin for their poses would all overlap there.
    const auto move = std::ranges::lower_bound(moment.moved, body.id, {}, &TrackMove::body);
    if (move != moment.moved.end()) {
      detail::stage_pose(world_, move->body, move->position, move->rotation);
    }
  }
  for (const TrackMove& move : moment.moved) {
    detail::stage_pose(world_, move.body, move.position, move.rotation);
  }
  for (const auto& [recorded, key, value] : moment.values) {
    if (const std::optional<ComponentId> component = components_[recorded]) {
      std::ignore = value ? world_.set_component(*component, key, *value)
                          : world_.remove_component(*component, key);
    }
  }
}

void TrackWorld::start_glides(const Moment& next) {
  glides_.clear();
  for (const TrackMove& to : next.moved) {
    if (!to.jumped && world_.contains(to.body)) {
      const BodyState from = *world_.body(to.body);
      glides_.push_back({{to.body, from.position, from.rotation}, to});
    }
  }
}

}  // namespace retick::replay
