// Credit starts at a player's ball or shot and travels with whatever that sets moving, so the
// player who topples a stack is paid for all of it.
#include "examples/arena/scoring.hpp"

#include <algorithm>

#include "examples/arena/level.hpp"
#include "examples/arena/players.hpp"

namespace retick::arena {
namespace {

constexpr double kLostBelow = -1.5;
constexpr double kOutOfSightBelow = -30;
constexpr float kCarriesCreditAbove = 1;  // m/s

/// The touch on `body`, if it is recent and its player has been here since.
std::optional<Touch> credit_for(const World& world, BodyId body) {
  const std::optional<Touch> touch = find<Touch>(world, body.value);
  if (!touch || world.tick() - touch->at > kCreditTicks) {
    return std::nullopt;
  }
  const std::optional<Player> player = find<Player>(world, touch->player);
  return player && player->joined_at <= touch->at ? touch : std::nullopt;
}

/// The touch that `body` gives to what it hits.
std::optional<Touch> credit_carried_by(const World& world, BodyId body, const BodyState& state) {
  if (body.spawner() != Spawner::World) {
    return Touch{static_cast<std::uint32_t>(body.spawner()) - 1, world.tick()};
  }
  const bool fast = length_squared(state.velocity) > kCarriesCreditAbove * kCarriesCreditAbove;
  return fast ? credit_for(world, body) : std::nullopt;
}

Status pass_credit(World& world, const Touch& touch, const std::vector<Contact>& contacts) {
  for (const Contact& contact : contacts) {
    const std::uint64_t other = contact.other.body.value;
    const std::optional<Ball> ball = find<Ball>(world, other);
    // Crates do not mark balls: brushing one would rob whoever did the shoving.
    const bool direct = contact.shape.body.spawner() != Spawner::World;
    const bool takes_credit =
        ball ? direct && ball->player != touch.player : find<Crate>(world, other).has_value();
    const std::optional<Touch> earlier = find<Touch>(world, other);
    if (takes_credit && (!earlier || earlier->at < touch.at)) {
      RETICK_TRY(put(world, other, touch));
    }
  }
  return {};
}

Status count_crate(Turn& turn, BodyId body, Crate crate, const Vec3& where, bool scoring) {
  World& world = turn.world();
  ++crate.falls;
  RETICK_TRY(put(world, body.value, crate));
  const std::optional<Touch> credit = credit_for(world, body);
  if (!credit || !scoring) {
    return {};
  }
  auto player = get<Player>(world, credit->player);
  player.score += crate.points;
  RETICK_TRY(put(world, credit->player, player));
  const std::uint64_t this_fall = std::uint64_t{crate.falls} << 16U | crate.home;
  return emit(turn, this_fall, Scored{credit->player, crate.points, where});
}

Status count_ball(Turn& turn, BodyId body, Ball ball, const Vec3& where) {
  World& world = turn.world();
  auto fallen = get<Player>(world, ball.player);
  fallen.score -= std::min(fallen.score, kFallPenalty);
  RETICK_TRY(put(world, ball.player, fallen));
  KnockedOut event{.player = ball.player, .position = where};
  if (const std::optional<Touch> credit = credit_for(world, body)) {
    auto shover = get<Player>(world, credit->player);
    shover.score += kKnockoutPoints;
    ++shover.knockouts;
    RETICK_TRY(put(world, credit->player, shover));
    event.by = credit->player;
    event.points = kKnockoutPoints;
  }
  return emit(turn, body.value, event);
}

/// A fall is counted just under the edge, and the body is left to drop out of sight.
Status follow_fall(Turn& turn, BodyId body, const Position& position, bool scoring) {
  World& world = turn.world();
  const std::optional<Crate> crate = find<Crate>(world, body.value);
  const std::optional<Ball> ball = find<Ball>(world, body.value);
  if (!crate && !ball) {
    return {};
  }
  if (!find<Lost>(world, body.value)) {
    RETICK_TRY(put(world, body.value, Lost{world.tick()}));
    if (crate) {
      return count_crate(turn, body, *crate, to_vec3(position), scoring);
    }
    return scoring ? count_ball(turn, body, *ball, to_vec3(position)) : Status{};
  }
  if (position.y > kOutOfSightBelow) {
    return {};
  }
  return ball ? bench(world, static_cast<PlayerId>(ball->player), world.tick() + kTickRate / 2)
              : drop_crate(world, body);
}

}  // namespace

Status follow_awake_bodies(Turn& turn, bool scoring) {
  World& world = turn.world();
  std::vector<BodyId> awake;
  std::vector<Contact> contacts;
  world.awake_bodies(awake);
  for (const BodyId body : awake) {
    const BodyState state = *world.body(body);
    if (state.position.y < kLostBelow) {
      RETICK_TRY(follow_fall(turn, body, state.position, scoring));
    } else if (const std::optional<Touch> touch = credit_carried_by(world, body, state)) {
      RETICK_TRY(world.contacts(body, contacts));
      RETICK_TRY(pass_credit(world, *touch, contacts));
    }
  }
  return {};
}

}  // namespace retick::arena
